#include "page/html/tokenizer.h"

const char *Tokenizer_tag_end(Slice attributes, bool *self_closing) {
    Attribute last = {0};
    while (Attributes_next(&attributes, &last))
        continue;
    *self_closing = attributes.start[-1] == '/' && attributes.start != last.value.end;
    return attributes.start;
}

static bool ends_with(Slice text, const char *suffix) {
    size_t length = strlen(suffix);
    return Slice_length(text) >= length && memcmp(text.end - length, suffix, length) == 0;
}

static bool drop_suffix(Slice *text, const char *suffix) {
    bool found = ends_with(*text, suffix);
    if (found)
        text->end -= strlen(suffix);
    return found;
}

// The readers below take what follows a token's opening, and return what follows the token.

static const char *read_until(Slice source, const char *closing, Token *token) {
    const char *found = memmem(source.start, Slice_length(source), closing, strlen(closing));
    token->text = (Slice){source.start, found ? found : source.end};
    return found ? found + strlen(closing) : source.end;
}

static const char *read_comment(Slice source, Token *token) {
    Slice *text = &token->text;
    if (Slice_starts_with(source, ">") || Slice_starts_with(source, "->")) {
        *text = (Slice){source.start, source.start};
        return Slice_find(source, '>') + 1;
    }
    for (Slice rest = source;; rest.start++) {
        rest.start = Slice_find(rest, '>');
        *text = (Slice){source.start, rest.start};
        bool closed = drop_suffix(text, "--") || drop_suffix(text, "--!");
        if (rest.start == source.end) {
            if (!closed)
                drop_suffix(text, "-");
            return source.end;
        }
        if (closed)
            return rest.start + 1;
    }
}

static bool take_prefix(Slice *source, const char *prefix) {
    bool found = Slice_starts_with(*source, prefix);
    if (found)
        source->start += strlen(prefix);
    return found;
}

const char *Tokenizer_declaration(Slice source, bool foreign, Token *token) {
    static const char cdata[] = "<![CDATA[";
    *token = (Token){.type = TOKEN_COMMENT, .kind = TEXT_RAW};
    if (take_prefix(&source, "<!--"))
        return read_comment(source, token);
    if (foreign && Slice_length(source) >= strlen(cdata) &&
        memcmp(source.start, cdata, strlen(cdata)) == 0) {
        *token = (Token){.type = TOKEN_TEXT, .kind = TEXT_CDATA};
        source.start += strlen(cdata);
        return read_until(source, "]]>", token);
    }
    if (take_prefix(&source, "<!doctype"))
        token->type = TOKEN_DOCTYPE;
    else // a bogus comment, which keeps a question mark
        source.start += source.start[1] == '?' ? 1 : 2;
    return read_until(source, ">", token);
}

// Whether the source starts with `opening`, the tag's name, and a byte that ends a name.
static bool at_tag(Slice source, const char *opening, Tag tag) {
    return take_prefix(&source, opening) && take_prefix(&source, tag_infos[tag].name) &&
           source.start < source.end &&
           (Byte_is_space(*source.start) || *source.start == '/' || *source.start == '>');
}

ALWAYS_INLINE Matches are_angle_brackets(Bytes bytes) {
    return (bytes == '<') | (bytes == '>');
}

// The script data states: within <!-- and -->, a <script> makes the next </script> mere text.
static const char *find_script_end(Slice source) {
    enum { PLAIN, ESCAPED, DOUBLE_ESCAPED } state = PLAIN;
    for (;; source.start++) {
        source.start = state == PLAIN ? Slice_find(source, '<')
                                      : Bytes_find(source.start, source.end, are_angle_brackets);
        if (source.start == source.end)
            return source.end;
        if (*source.start == '>') {
            if (source.start[-1] == '-' && source.start[-2] == '-')
                state = PLAIN;
        } else if (at_tag(source, "</", TAG_SCRIPT)) {
            if (state != DOUBLE_ESCAPED)
                return source.start;
            state = ESCAPED;
        } else if (state == PLAIN && Slice_starts_with(source, "<!--")) {
            state = ESCAPED;
        } else if (state == ESCAPED && at_tag(source, "<", TAG_SCRIPT)) {
            state = DOUBLE_ESCAPED;
        }
    }
}

static const char *find_end_tag(Slice source, Tag tag) {
    if (tag == TAG_PLAINTEXT)
        return source.end;
    if (tag == TAG_SCRIPT)
        return find_script_end(source);
    for (;; source.start++) {
        source.start = Slice_find(source, '<');
        if (source.start == source.end || at_tag(source, "</", tag))
            return source.start;
    }
}

Token Tokenizer_raw_text(Slice *source, Tag tag) {
    Token text = {.type = TOKEN_TEXT,
                  .kind = tag == TAG_TITLE || tag == TAG_TEXTAREA ? TEXT_RCDATA : TEXT_RAW,
                  .text = {source->start, find_end_tag(*source, tag)}};
    source->start = text.text.end;
    Token end_tag;
    Tokenizer_tag(source, &end_tag);
    return text;
}
