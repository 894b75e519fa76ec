// The standard's tokenizer, over a whole page. Its state is the unread source: each call reads a
// token to its end, in bulk. What runs for every tag is inline here. Any thread.
//
// `foreign` says that the current node is SVG or MathML, where CDATA sections exist.
#pragma once

#include "page/html/token.h"

// The unread source, for the functions below.
static inline Slice Tokenizer_start(const char *text, size_t length) {
    Tags_prepare();
    return length ? (Slice){text, text + length} : Slice_of("");
}

// After the start tag of an IS_RAW element: reads its text, and its end tag.
Token Tokenizer_raw_text(Slice *source, Tag tag);

// The rare paths of what follows. The first reads a comment, a DOCTYPE or a CDATA section. The
// second finds a tag's ">" from between two attributes.
const char *Tokenizer_declaration(Slice source, bool foreign, Token *token);
const char *Tokenizer_tag_end(Slice attributes, bool *self_closing);

ALWAYS_INLINE Matches Bytes_open_markup(Bytes bytes) {
    return bytes == '<';
}

ALWAYS_INLINE Matches Bytes_are_quotes(Bytes bytes) {
    return bytes == '"';
}

ALWAYS_INLINE Matches Bytes_end_tag_or_begin_value(Bytes bytes) {
    return (bytes == '>') | (bytes == '=');
}

// Finds the ">" of a tag by leaping over each name="value", until it meets anything else.
ALWAYS_INLINE const char *Tokenizer_skip_attributes(Slice rest, bool *self_closing) {
    while (rest.start < rest.end && *rest.start != '>') {
        const char *at = Bytes_find(rest.start, rest.end, Bytes_end_tag_or_begin_value);
        if (at < rest.end && *at == '>') {
            *self_closing = at[-1] == '/';
            return at;
        }
        if (G_UNLIKELY(rest.end - at < 2 || at[1] != '"' || at[-1] < '0'))
            return Tokenizer_tag_end(rest, self_closing);
        at = Bytes_find(at + 2, rest.end, Bytes_are_quotes);
        rest.start = at + (at < rest.end);
    }
    return rest.start;
}

// Reads the tag that the source starts with, if it starts with one after its "<".
ALWAYS_INLINE bool Tokenizer_tag(Slice *source, Token *token) {
    const char *end = source->end;
    if (G_UNLIKELY(end - source->start < 3)) {
        if (end - source->start < 2 || !Byte_is_letter(source->start[1]))
            return false;
    }
    bool closes = source->start[1] == '/';
    const char *name = source->start + 1 + closes;
    if (G_UNLIKELY(!Byte_is_letter(*name)))
        return false;
    Slice rest = {Bytes_find(name, end, Bytes_end_tag_name), end};
    size_t length = (size_t)(rest.start - name);
    token->type = closes ? TOKEN_END : TOKEN_START;
    token->tag = Tag_find(Bytes_key(Bytes_load(name, end), length), length);
    token->text = (Slice){name, rest.start};
    token->source_end = end;
    token->self_closing = false;
    source->start = Tokenizer_skip_attributes(rest, &token->self_closing);
    if (G_LIKELY(source->start < end))
        source->start++;
    else
        *token = (Token){.type = TOKEN_EOF};
    return true;
}

// Whether the "<" that the source starts with is more than text.
ALWAYS_INLINE bool Tokenizer_at_markup(Slice source) {
    if (Slice_length(source) < 2)
        return false;
    char next = source.start[1];
    if (next == '/')
        return Slice_length(source) > 2 && source.start[2] != '>';
    return Byte_is_letter(next) || next == '!' || next == '?';
}

// The data state: a run of text, however many stray "<" it holds.
ALWAYS_INLINE void Tokenizer_text(Slice *source, Token *token) {
    const char *start = source->start;
    bool escaped = false;
    for (;; source->start++, escaped = true) {
        source->start = Slice_find_noting_escapes(*source, '<', &escaped);
        if (source->start == source->end || Tokenizer_at_markup(*source))
            break;
    }
    token->type = TOKEN_TEXT;
    token->tag = TAG_OTHER;
    token->kind = escaped ? TEXT_DATA : TEXT_PLAIN;
    token->text = (Slice){start, source->start};
}

ALWAYS_INLINE void Tokenizer_next(Slice *source, bool foreign, Token *token) {
    if (source->start == source->end)
        *token = (Token){.type = TOKEN_EOF};
    else if (*source->start == '<' && Tokenizer_tag(source, token))
        return;
    else if (*source->start == '<' && Tokenizer_at_markup(*source))
        source->start = Tokenizer_declaration(*source, foreign, token);
    else
        Tokenizer_text(source, token);
}

// Passes over all but tags. False at the end.
ALWAYS_INLINE bool Tokenizer_next_tag(Slice *source, bool foreign, Token *token) {
    for (;;) {
        source->start = Bytes_find(source->start, source->end, Bytes_open_markup);
        if (G_UNLIKELY(source->start == source->end))
            return false;
        if (G_LIKELY(Tokenizer_tag(source, token)))
            return token->type != TOKEN_EOF;
        source->start = Tokenizer_at_markup(*source)
                            ? Tokenizer_declaration(*source, foreign, token)
                            : source->start + 1;
    }
}
