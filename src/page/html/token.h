// What the tokenizer gives: slices of the source, which it never copies. A tag's attributes are
// read only if someone asks for them. Any thread.
#pragma once

#include "page/html/tags.h"
#include "page/html/unescape.h"

typedef enum {
    TOKEN_START,
    TOKEN_END,
    TOKEN_TEXT,
    TOKEN_COMMENT,
    TOKEN_DOCTYPE,
    TOKEN_EOF,
} TokenType;

typedef struct {
    TokenType type;
    Tag tag;       // TAG_OTHER unless a start or end tag
    TextKind kind; // of text and comments
    bool self_closing;
    Slice text;             // a tag's name, or what is inside any other token
    const char *source_end; // attributes lie between the name and this
} Token;

typedef struct {
    Slice name;
    Slice value;
    TextKind kind;
} Attribute;

ALWAYS_INLINE Matches Bytes_end_tag_name(Bytes bytes) {
    return Bytes_are_spaces(bytes) | (bytes == '/') | (bytes == '>');
}

ALWAYS_INLINE Matches Bytes_end_attribute_name(Bytes bytes) {
    return Bytes_end_tag_name(bytes) | (bytes == '=');
}

ALWAYS_INLINE Matches Bytes_end_unquoted_value(Bytes bytes) {
    return Bytes_are_spaces(bytes) | (bytes == '>');
}

// Finds `stop`, or the text's end, and sets `*escaped` if text before it may need unescaping.
ALWAYS_INLINE const char *Slice_find_noting_escapes(Slice text, char stop, bool *escaped) {
    for (const char *at = text.start;; at += BYTES) {
        Bytes bytes = Bytes_load(at, text.end);
        unsigned stops = Matches_bits(bytes == (unsigned char)stop);
        if (G_UNLIKELY(text.end - at < BYTES))
            stops |= 1U << (text.end - at);
        *escaped |= (Matches_bits(Bytes_are_escapes(bytes)) & (stops - 1) & ~stops) != 0;
        if (stops)
            return at + __builtin_ctz(stops);
    }
}

ALWAYS_INLINE Slice Token_attributes(const Token *token) {
    return (Slice){token->text.end, token->source_end};
}

// The attribute states. False when `rest` has come to the tag's ">", or to its end.
ALWAYS_INLINE bool Attributes_next(Slice *rest, Attribute *attribute) {
    const char *at = rest->start, *end = rest->end;
    while (at < end && *at != '>' && (Byte_is_space(*at) || *at == '/'))
        at++;
    rest->start = at;
    if (at == end || *at == '>')
        return false;
    rest->start = Bytes_find(at + 1, end, Bytes_end_attribute_name);
    *attribute = (Attribute){{at, rest->start}, {rest->start, rest->start}, TEXT_PLAIN};
    if (!Slice_take(rest, '='))
        return true;
    bool escaped = false;
    if (Slice_take(rest, '"') || Slice_take(rest, '\'')) {
        at = Slice_find_noting_escapes(*rest, rest->start[-1], &escaped);
        attribute->value = (Slice){rest->start, at};
        rest->start = at + (at < end);
    } else {
        at = Bytes_find(rest->start, end, Bytes_end_unquoted_value);
        attribute->value = (Slice){rest->start, at};
        rest->start = at;
        escaped = true;
    }
    attribute->kind = escaped ? TEXT_ATTRIBUTE : TEXT_PLAIN;
    return true;
}

ALWAYS_INLINE Slice Attribute_value(const Attribute *attribute, Arena *arena) {
    return attribute->kind == TEXT_PLAIN ? attribute->value
                                         : Html_unescape(attribute->value, attribute->kind, arena);
}

// The value of the first attribute called `name`; its start is NULL if there is none. Without an
// arena, the value is as written.
Slice Token_attribute(const Token *token, const char *name, Arena *arena);
