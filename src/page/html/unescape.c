#include "page/html/unescape.h"

#include <stdlib.h>

enum {
    REPLACEMENT = 0xFFFD,
    LONGEST_NAME = 32,
    LONGEST_BARE_NAME = 6, // of those that may lack their semicolon
    MOST_GROWTH = 3,       // NUL becomes U+FFFD
};

typedef struct {
    char name[LONGEST_NAME + 1];
    char text[7];
} Entity;

static const Entity entities[] = {
#include "page/html/entities.inc"
};

static int compare_name(const void *wanted, const void *entity) {
    const char *name = ((const Entity *)entity)->name;
    const Slice *slice = wanted;
    for (const char *at = slice->start; at < slice->end; at++, name++)
        if (*at != *name)
            return *at - *name;
    return -*name;
}

static const Entity *find_entity(Slice name) {
    // Nearly all references on real pages are these.
    static const Entity common[] = {
        {"gt;", ">"}, {"lt;", "<"}, {"amp;", "&"}, {"quot;", "\""}, {"nbsp;", "\xC2\xA0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(common); i++)
        if (compare_name(&name, &common[i]) == 0)
            return &common[i];
    return bsearch(&name, entities, G_N_ELEMENTS(entities), sizeof *entities, compare_name);
}

const char *Html_entity(Slice name) {
    const Entity *entity = find_entity(name);
    return entity ? entity->text : NULL;
}

// The readers take the text after "&", and return what follows the reference, or NULL for none.
static const char *read_named(Slice text, TextKind kind, char **out) {
    Slice name = {text.start, text.start};
    while (name.end < text.end && Slice_length(name) < LONGEST_NAME && g_ascii_isalnum(*name.end))
        name.end++;
    const Entity *entity = NULL;
    if (name.end < text.end && *name.end == ';') {
        name.end++;
        entity = find_entity(name);
    }
    for (size_t length = MIN(Slice_length(name), LONGEST_BARE_NAME); !entity && length > 1;) {
        name.end = name.start + length--;
        bool like_parameter = kind == TEXT_ATTRIBUTE && name.end < text.end &&
                              (*name.end == '=' || g_ascii_isalnum(*name.end));
        entity = like_parameter ? NULL : find_entity(name);
    }
    if (!entity)
        return NULL;
    for (const char *byte = entity->text; *byte; byte++)
        *(*out)++ = *byte;
    return name.end;
}

static gunichar character_for_number(gunichar number) {
    static const uint16_t windows_1252[] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    if (number >= 0x80 && number < 0xA0)
        return windows_1252[number - 0x80];
    return number && g_unichar_validate(number) ? number : REPLACEMENT;
}

static const char *read_numeric(Slice text, char **out) {
    const char *at = text.start + 1;
    bool hex = at < text.end && (*at | 0x20) == 'x';
    const char *digits = at + hex;
    gunichar number = 0;
    for (at = digits; at < text.end && (hex ? g_ascii_isxdigit(*at) : g_ascii_isdigit(*at)); at++)
        number = MIN(number, 0x110000) * (hex ? 16 : 10) + (gunichar)g_ascii_xdigit_value(*at);
    if (at == digits)
        return NULL;
    *out += g_unichar_to_utf8(character_for_number(number), *out);
    return at + (at < text.end && *at == ';');
}

// Writes what the text's first bytes stand for, and returns what follows them.
static const char *read_escape(Slice text, TextKind kind, char **out) {
    char first = *text.start++;
    const char *after = NULL;
    if (first == '\r') {
        *(*out)++ = '\n';
        after = text.start + (text.start < text.end && *text.start == '\n');
    } else if (first == '\0' && kind != TEXT_DATA && kind != TEXT_CDATA) {
        *out += g_unichar_to_utf8(REPLACEMENT, *out);
        after = text.start;
    } else if (first == '<' && kind == TEXT_DATA && Slice_starts_with(text, "/>")) {
        after = text.start + 2; // an end tag without a name is nothing
    } else if (first == '&' && kind != TEXT_RAW && kind != TEXT_CDATA && text.start < text.end) {
        after = *text.start == '#' ? read_numeric(text, out) : read_named(text, kind, out);
    }
    if (after)
        return after;
    *(*out)++ = first;
    return text.start;
}

ALWAYS_INLINE Matches may_change(Bytes bytes) {
    return Bytes_are_escapes(bytes) | (bytes == '<');
}

Slice Html_unescape(Slice source, TextKind kind, Arena *arena) {
    if (kind == TEXT_PLAIN || (kind != TEXT_DATA && Bytes_find(source.start, source.end,
                                                               Bytes_are_escapes) == source.end))
        return source;
    size_t reserved = Slice_length(source) * MOST_GROWTH;
    char *start = Arena_take(arena, reserved), *out = start;
    while (source.start < source.end) {
        const char *escape = Bytes_find(source.start, source.end, may_change);
        memcpy(out, source.start, (size_t)(escape - source.start));
        out += escape - source.start;
        source.start = escape;
        if (escape < source.end)
            source.start = read_escape(source, kind, &out);
    }
    return (Slice){start, out};
}
