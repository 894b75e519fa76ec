#include "ui/screen/line.h"

#include "base/text.h"
#include "ui/screen/palette.h"

#include <stdio.h>
#include <string.h>

#define REPLACEMENT ((Symbol){0xFFFD, '?'})

static void add_glyph(Line *line, Glyph glyph) {
    if (line->count == LINE_MOST_GLYPHS) {
        line->cut = true;
        return;
    }
    line->glyphs[line->count++] = glyph;
    line->width += glyph.width;
}

// Terminals disagree on what joiners and emoji selectors do to a width, which would shift columns.
static bool is_left_out(gunichar character) {
    return character == 0xFE0F || g_unichar_type(character) == G_UNICODE_FORMAT;
}

static void add_character(Line *line, Role role, gunichar character) {
    if (character == '\n' || character == '\t')
        character = ' ';
    int width = Text_is_printable(character) ? wcwidth((wchar_t)character) : -1;
    if (width < 0)
        Line_repeat(line, role, REPLACEMENT, 1);
    else if (width > 0 || (line->count > 0 && !is_left_out(character)))
        add_glyph(line, (Glyph){(wchar_t)character, (uint8_t)role, (uint8_t)width});
}

size_t Line_add_bytes(Line *line, Role role, const char *text, size_t length) {
    size_t at = 0;
    while (at < length && line->count < LINE_MOST_GLYPHS) {
        gunichar character = g_utf8_get_char_validated(text + at, (gssize)(length - at));
        bool valid = g_unichar_validate(character);
        add_character(line, role, valid ? character : 0);
        at += valid ? (size_t)g_unichar_to_utf8(character, NULL) : 1;
    }
    line->cut |= at < length;
    return at;
}

void Line_add(Line *line, Role role, const char *text) {
    if (text)
        Line_add_bytes(line, role, text, strlen(text));
}

void Line_printf(Line *line, Role role, const char *format, ...) {
    char text[LINE_MOST_GLYPHS * 4 + 4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    Line_add(line, role, text);
}

void Line_repeat(Line *line, Role role, Symbol symbol, int count) {
    wchar_t character = Palette_is_ascii() ? (unsigned char)symbol.ascii : symbol.unicode;
    for (int i = 0; i < count; i++)
        add_glyph(line, (Glyph){character, (uint8_t)role, 1});
}

void Line_append(Line *line, const Line *more) {
    for (int i = 0; i < more->count; i++)
        add_glyph(line, more->glyphs[i]);
    line->cut |= more->cut;
}

void Line_pad(Line *line, int width) {
    Line_repeat(line, ROLE_TEXT, SYMBOL_SPACE, width - line->width);
}

int Line_measure(const char *text) {
    Line line = {0};
    Line_add(&line, ROLE_TEXT, text);
    return line.width;
}

int Line_fitting(const Line *line, int first, int width) {
    int end = first;
    for (; end < line->count && line->glyphs[end].width <= width; end++)
        width -= line->glyphs[end].width;
    return end - first;
}

Line Line_part(const Line *line, int first, int count) {
    Line part = {0};
    for (int i = first; i < first + count; i++)
        if (part.count > 0 || line->glyphs[i].width > 0)
            add_glyph(&part, line->glyphs[i]);
    return part;
}
