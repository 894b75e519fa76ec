// A place in a selector's text, for the parsers of CSS, XPath and JSON paths. Faults are reported
// with their position, in characters from 1.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *start; // valid UTF-8, ending in NUL
    const char *at;
    unsigned depth;
    GError **error;
} Cursor;

// Each of these returns false.
bool Cursor_fail(const Cursor *cursor, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool Cursor_fail_expecting(const Cursor *cursor, const char *what);

// True if there was any.
bool Cursor_skip_space(Cursor *cursor);

// Steps over `text` if it comes next. A token may have white space before it.
bool Cursor_take(Cursor *cursor, const char *text);
bool Cursor_take_token(Cursor *cursor, const char *token);

// The same, failing if the token is not there.
bool Cursor_expect(Cursor *cursor, const char *token);
bool Cursor_expect_end(Cursor *cursor);

// Takes a whole number of at most nine digits, with an optional sign.
bool Cursor_take_integer(Cursor *cursor, int *value);

// Brackets: `enter` fails when they nest too deeply, and `leave` expects the closer.
bool Cursor_enter(Cursor *cursor);
bool Cursor_leave(Cursor *cursor, const char *closer);
