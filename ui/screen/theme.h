// A theme: the colours and attributes of each role, read from NAME.theme. Any thread.
#pragma once

#include "ui/screen/colour.h"
#include "ui/screen/role.h"

#include <glib.h>

typedef enum {
    STYLE_BOLD = 1 << 0,
    STYLE_DIM = 1 << 1,
    STYLE_ITALIC = 1 << 2,
    STYLE_UNDERLINE = 1 << 3,
    STYLE_REVERSE = 1 << 4,
} StyleAttribute;

typedef struct {
    int foreground, background;
    unsigned attributes;
} Style;

typedef struct {
    char name[64];
    Style styles[ROLE_COUNT];
} Theme;

// Loads a file, if `name` is a path; else the user's theme of that name, or the shipped one.
// Errors are ERROR_USAGE, and give the file and line.
bool Theme_load(Theme *theme, const char *name, GError **error);
// The shipped theme that uses no colour.
Theme Theme_mono(void);
// The names of the shipped themes and the user's, sorted.
GPtrArray *Theme_names(void);
