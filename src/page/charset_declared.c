#include "page/charset_declared.h"

#include "page/charset_table.h"
#include "page/html/tokenizer.h"

// The standard's prescan reads this much, and takes the text of a script for markup.
enum { PRESCAN_LENGTH = 1024 };

static const Charset *charset_for(Slice label) {
    return Charset_for_label(label.start, Slice_length(label));
}

ALWAYS_INLINE Matches ends_parameter(Bytes bytes) {
    return Bytes_are_spaces(bytes) | (bytes == ';') | (bytes == ',');
}

// The charset after the first `key=`, in quotes or not.
static const Charset *charset_after(Slice text, const char *key) {
    for (; text.start < text.end; text.start++) {
        if ((*text.start | 0x20) != *key || !Slice_starts_with(text, key))
            continue;
        Slice value = {text.start + strlen(key), text.end};
        if (!Slice_take(&value, '='))
            continue;
        if (Slice_take(&value, '"') || Slice_take(&value, '\'')) {
            value.end = Slice_find(value, value.start[-1]);
            return value.end < text.end ? charset_for(value) : NULL;
        }
        value.end = Bytes_find(value.start, value.end, ends_parameter);
        return charset_for(value);
    }
    return NULL;
}

const Charset *Charset_in_content_type(Slice content_type) {
    return charset_after(content_type, "charset");
}

static const Charset *in_xml_declaration(Slice body) {
    body = Slice_skip_spaces(body);
    if (!Slice_starts_with(body, "<?xml"))
        return NULL;
    return charset_after((Slice){body.start, Slice_find(body, '>')}, "encoding");
}

static const Charset *in_meta_tag(const Token *meta) {
    Slice label = Token_attribute(meta, "charset", NULL);
    if (label.start)
        return charset_for(label);
    if (!Slice_is(Token_attribute(meta, "http-equiv", NULL), "content-type"))
        return NULL;
    return Charset_in_content_type(Token_attribute(meta, "content", NULL));
}

// Far quicker than tokenizing, which is so spared on what follows the last meta tag.
static const char *find_meta(Slice text) {
    for (; Slice_length(text) > 2; text.start += MIN(Slice_length(text), BYTES)) {
        Matches found = (Bytes_load(text.start, text.end) == '<') &
                        ((Bytes_load(text.start + 1, text.end) | 0x20) == 'm') &
                        ((Bytes_load(text.start + 2, text.end) | 0x20) == 'e');
        if (Matches_bits(found))
            return text.start + __builtin_ctz(Matches_bits(found));
    }
    return NULL;
}

// The prescan, and then the rule that a later meta tag changes a charset that was only a guess.
static const Charset *in_meta_tags(Slice body) {
    Slice source = Tokenizer_start(body.start, Slice_length(body));
    for (const char *meta = find_meta(source); meta; meta = find_meta(source)) {
        Token token;
        while (source.start <= meta && Tokenizer_next_tag(&source, false, &token)) {
            if (token.type != TOKEN_START)
                continue;
            const Charset *charset = token.tag == TAG_META ? in_meta_tag(&token) : NULL;
            if (charset)
                return charset->kind == CHARSET_USER_DEFINED ? Charset_named("latin1") : charset;
            if (Tag_is(token.tag, IS_RAW) && meta - body.start > PRESCAN_LENGTH)
                Tokenizer_raw_text(&source, token.tag);
        }
    }
    return NULL;
}

const Charset *Charset_in_markup(Slice body, Markup markup) {
    if (markup == MARKUP_NONE)
        return NULL;
    if (Slice_length(body) >= 6 && memcmp(body.start, "<\0?\0x\0", 6) == 0)
        return Charset_named("utf-16le");
    if (Slice_length(body) >= 6 && memcmp(body.start, "\0<\0?\0x", 6) == 0)
        return Charset_named("utf-16be");
    const Charset *charset = markup == MARKUP_HTML ? in_meta_tags(body) : NULL;
    if (!charset)
        charset = in_xml_declaration(body);
    // A declaration that could be read as ASCII is not in UTF-16.
    return charset && charset->kind == CHARSET_UTF16 ? Charset_named("utf-8") : charset;
}
