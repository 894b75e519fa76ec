#include "page/select/cursor.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 32, MAX_DIGITS = 9 };

bool Cursor_fail(const Cursor *cursor, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *fault = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return Error_set(cursor->error, ERROR_USAGE, "%s at position %ld", fault,
                     g_utf8_pointer_to_offset(cursor->start, cursor->at) + 1);
}

bool Cursor_fail_expecting(const Cursor *cursor, const char *what) {
    if (!*cursor->at)
        return Cursor_fail(cursor, "expected %s, not the end,", what);
    return Cursor_fail(cursor, "expected %s, not \"%.*s\",", what,
                       (int)(g_utf8_next_char(cursor->at) - cursor->at), cursor->at);
}

bool Cursor_skip_space(Cursor *cursor) {
    size_t length = strspn(cursor->at, " \t\r\n\f");
    cursor->at += length;
    return length > 0;
}

bool Cursor_take(Cursor *cursor, const char *text) {
    size_t length = strlen(text);
    if (strncmp(cursor->at, text, length) != 0)
        return false;
    cursor->at += length;
    return true;
}

bool Cursor_take_token(Cursor *cursor, const char *token) {
    Cursor_skip_space(cursor);
    return Cursor_take(cursor, token);
}

bool Cursor_expect(Cursor *cursor, const char *token) {
    if (Cursor_take_token(cursor, token))
        return true;
    g_autofree char *quoted = g_strdup_printf("\"%s\"", token);
    return Cursor_fail_expecting(cursor, quoted);
}

bool Cursor_expect_end(Cursor *cursor) {
    Cursor_skip_space(cursor);
    return !*cursor->at || Cursor_fail_expecting(cursor, "the end");
}

bool Cursor_take_integer(Cursor *cursor, int *value) {
    const char *digits = cursor->at + (*cursor->at == '-' || *cursor->at == '+');
    size_t count = strspn(digits, "0123456789");
    if (count == 0 || count > MAX_DIGITS)
        return false;
    *value = (int)strtol(cursor->at, NULL, 10);
    cursor->at = digits + count;
    return true;
}

bool Cursor_enter(Cursor *cursor) {
    return ++cursor->depth <= MAX_DEPTH || Cursor_fail(cursor, "brackets nest too deeply");
}

bool Cursor_leave(Cursor *cursor, const char *closer) {
    cursor->depth--;
    return Cursor_expect(cursor, closer);
}
