#include "page/select/css_token.h"

#include <string.h>

bool Css_at_name(const Cursor *cursor) {
    char next = *cursor->at;
    return g_ascii_isalnum(next) || next == '-' || next == '_' || (next & 0x80) ||
           (next == '\\' && cursor->at[1]);
}

// Reads one byte, or one escape.
static void read_character(Cursor *cursor, GString *out) {
    if (cursor->at[0] == '\\' && g_ascii_isxdigit(cursor->at[1])) {
        gunichar code = 0;
        cursor->at++;
        for (int i = 0; i < 6 && g_ascii_isxdigit(*cursor->at); i++)
            code = code * 16 + (gunichar)g_ascii_xdigit_value(*cursor->at++);
        cursor->at += g_ascii_isspace(*cursor->at);
        bool allowed = code >= ' ' ? g_unichar_validate(code) && (code | 1) != 0xFFFF
                                   : code == '\t' || code == '\n' || code == '\r';
        g_string_append_unichar(out, allowed ? code : 0xFFFD);
        return;
    }
    cursor->at += cursor->at[0] == '\\' && cursor->at[1];
    g_string_append_c(out, *cursor->at++);
}

char *Css_read_name(Cursor *cursor) {
    if (!Css_at_name(cursor)) {
        Cursor_fail_expecting(cursor, "a name");
        return NULL;
    }
    GString *name = g_string_new(NULL);
    while (Css_at_name(cursor))
        read_character(cursor, name);
    return g_string_free(name, FALSE);
}

char *Css_read_value(Cursor *cursor, char closer) {
    g_autoptr(GString) value = g_string_new(NULL);
    Cursor_skip_space(cursor);
    if (*cursor->at == '"' || *cursor->at == '\'') {
        const char quote[] = {*cursor->at++, '\0'};
        while (*cursor->at && *cursor->at != quote[0])
            read_character(cursor, value);
        return Cursor_expect(cursor, quote) ? g_strdup(value->str) : NULL;
    }
    while (*cursor->at && *cursor->at != closer && !g_ascii_isspace(*cursor->at))
        read_character(cursor, value);
    return value->len || Cursor_fail_expecting(cursor, "a value") ? g_strdup(value->str) : NULL;
}

static bool take_keyword(Cursor *cursor, const char *word) {
    bool there = g_ascii_strncasecmp(cursor->at, word, strlen(word)) == 0;
    cursor->at += there ? strlen(word) : 0;
    return there;
}

static bool read_offset(Cursor *cursor, int *offset) {
    bool negative = Cursor_take_token(cursor, "-");
    if (!negative && !Cursor_take(cursor, "+"))
        return true;
    Cursor_skip_space(cursor);
    if (!g_ascii_isdigit(*cursor->at) || !Cursor_take_integer(cursor, offset))
        return Cursor_fail_expecting(cursor, "a number");
    *offset *= negative ? -1 : 1;
    return true;
}

bool Css_read_formula(Cursor *cursor, int *step, int *offset) {
    Cursor_skip_space(cursor);
    *step = 2;
    *offset = take_keyword(cursor, "odd");
    if (*offset || take_keyword(cursor, "even"))
        return true;

    bool has_number = Cursor_take_integer(cursor, step);
    if (!has_number)
        *step = Cursor_take(cursor, "+") || !Cursor_take(cursor, "-") ? 1 : -1;
    if (take_keyword(cursor, "n"))
        return read_offset(cursor, offset);
    *offset = *step;
    *step = 0;
    return has_number ||
           Cursor_fail_expecting(cursor, "a number, odd, even or a formula like 2n+1");
}

char *XPath_literal(const char *text) {
    if (!strchr(text, '\''))
        return g_strdup_printf("'%s'", text);
    if (!strchr(text, '"'))
        return g_strdup_printf("\"%s\"", text);
    g_autoptr(GString) pieces = g_string_new(text);
    g_string_replace(pieces, "'", "', \"'\", '", 0);
    return g_strdup_printf("concat('%s')", pieces->str);
}
