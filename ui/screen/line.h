// One line of text in several roles, on its way to the screen. All text comes through here, where
// what could steer the terminal is replaced and widths are measured. Start one as {0}.
#pragma once

#include "ui/screen/role.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <wchar.h>

enum { LINE_MOST_GLYPHS = 512 };

typedef struct {
    wchar_t character;
    uint8_t role;
    uint8_t width; // in cells; 0 for a mark on the glyph before
} Glyph;

typedef struct {
    int count, width;
    bool cut; // there was more than it can hold
    Glyph glyphs[LINE_MOST_GLYPHS];
} Line;

// A character and what stands for it in ASCII.
typedef struct {
    wchar_t unicode;
    char ascii;
} Symbol;

#define SYMBOL_SPACE ((Symbol){L' ', ' '})
#define SYMBOL_ELLIPSIS ((Symbol){L'…', '~'})
#define SYMBOL_CURSOR ((Symbol){L'▌', '>'})
#define SYMBOL_DOT ((Symbol){L'·', '.'})

// Text may be NULL, and need not be valid UTF-8.
void Line_add(Line *line, Role role, const char *text);
// Returns how many of the bytes fitted.
size_t Line_add_bytes(Line *line, Role role, const char *text, size_t length);
void Line_printf(Line *line, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);
void Line_repeat(Line *line, Role role, Symbol symbol, int count);
void Line_append(Line *line, const Line *more);
// Adds spaces until it is `width` cells wide.
void Line_pad(Line *line, int width);

// The cells that a text would take, up to a line's capacity.
int Line_measure(const char *text);
// How many glyphs, from number `first` on, fit into `width` cells.
int Line_fitting(const Line *line, int first, int width);
Line Line_part(const Line *line, int first, int count);
