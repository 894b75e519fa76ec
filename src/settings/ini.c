#include "settings/ini.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

#define SECTION "[crawltop]"

// The letters after a backslash in double quotes, and what each stands for.
static const char ESCAPES[] = "\\\"nrt";
static const char ESCAPED[] = "\\\"\n\r\t";

// Undoes the escapes in place. False if there is a bare quote or an unknown escape.
static bool unescape(char *text) {
    char *out = text;
    for (const char *at = text; *at; at++) {
        const char *escape = at[0] == '\\' && at[1] ? strchr(ESCAPES, at[1]) : NULL;
        if (escape) {
            *out++ = ESCAPED[escape - ESCAPES];
            at++;
        } else if (g_str_has_prefix(at, "\\x") && g_ascii_isxdigit(at[2]) &&
                   g_ascii_isxdigit(at[3]) && !g_str_has_prefix(at, "\\x00")) {
            *out++ = (char)(g_ascii_xdigit_value(at[2]) * 16 + g_ascii_xdigit_value(at[3]));
            at += 3;
        } else if (*at == '\\' || *at == '"') {
            return false;
        } else {
            *out++ = *at;
        }
    }
    *out = '\0';
    return true;
}

static bool is_quoted(const char *value) {
    size_t length = strlen(value);
    return length >= 2 && (value[0] == '"' || value[0] == '\'') && value[length - 1] == value[0];
}

// Why a value without quotes may not be what its writer meant, or NULL.
static const char *doubt_about(const char *value) {
    if (strstr(value, "\u00A0"))
        return "this line holds a no-break space: type it anew";
    for (const char *mark = value; (mark = strpbrk(mark, "#;")); mark++)
        if ((mark == value || g_ascii_isspace(mark[-1])) && g_ascii_isspace(mark[1]))
            return "a comment needs a line of its own";
    return NULL;
}

// Takes the value out of its quotes, in place.
static bool unquote(char **value, GError **error) {
    if (!is_quoted(*value)) {
        const char *doubt = doubt_about(*value);
        return !doubt || Error_set(error, ERROR_USAGE, "%s, or put the value in quotes", doubt);
    }
    char quote = *(*value)++;
    (*value)[strlen(*value) - 1] = '\0';
    return quote == '\'' || unescape(*value) ||
           Error_set(error, ERROR_USAGE,
                     "in double quotes, \\ and \" must be written \\\\ and \\\"; single quotes, "
                     "or none, take a value as it stands");
}

static bool read_line(char *line, IniVisit *visit, void *context, GError **error) {
    g_strstrip(line);
    if (!*line || *line == '#' || *line == ';' || g_ascii_strcasecmp(line, SECTION) == 0)
        return true;
    if (!g_utf8_validate(line, -1, NULL))
        return Error_set(error, ERROR_USAGE, "this line is not UTF-8; save the file as UTF-8");
    if (*line == '[')
        return Error_set(error, ERROR_USAGE, "the only section is " SECTION);
    size_t name_length = strcspn(line, "= \t:");
    char *after = line + name_length + strspn(line + name_length, " \t");
    if (name_length == 0 || (*after && *after != '='))
        return Error_set(error, ERROR_USAGE, "expected NAME = VALUE");
    char *value = *after ? g_strchug(after + 1) : NULL;
    g_autofree char *name = g_ascii_strdown(line, (gssize)name_length);
    return (!value || unquote(&value, error)) && visit(name, value, context, error);
}

// The text as UTF-8 without a BOM, or NULL if it is no text.
static char *decode(const char *bytes, size_t length) {
    bool is_utf16 = length >= 2 && (!memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2));
    g_autofree char *text =
        is_utf16 ? g_convert(bytes, (gssize)length, "UTF-8", "UTF-16", NULL, &length, NULL)
                 : g_strndup(bytes, length);
    if (!text || strlen(text) != length)
        return NULL;
    return g_strdup(text + (g_str_has_prefix(text, "\uFEFF") ? 3 : 0));
}

bool Ini_read(const char *text, size_t length, const char *source, IniVisit *visit, void *context,
              GError **error) {
    g_autofree char *decoded = decode(text, length);
    if (!decoded)
        return Error_set(error, ERROR_USAGE, "%s is not a job file: save it as UTF-8 text", source);
    char *next = decoded;
    for (size_t number = 1; *next; number++) {
        char *line = next, *end = line + strcspn(line, "\r\n");
        next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        *end = '\0';
        if (!read_line(line, visit, context, error)) {
            g_prefix_error(error, "%s:%zu: ", source, number);
            return false;
        }
    }
    return true;
}

void Ini_begin(GString *out) {
    g_string_append(out, SECTION "\n");
}

static bool needs_quotes(const char *value) {
    g_autofree char *plain = g_strstrip(Text_printable(value));
    return is_quoted(value) || doubt_about(value) || strcmp(plain, value) != 0;
}

static void append_escaped(GString *out, const char *value) {
    while (*value) {
        const char *escaped = strchr(ESCAPED, *value);
        gunichar character = g_utf8_get_char_validated(value, -1);
        if (escaped) {
            g_string_append_printf(out, "\\%c", ESCAPES[escaped - ESCAPED]);
            value++;
        } else if (g_unichar_validate(character) && Text_is_printable(character)) {
            g_string_append_unichar(out, character);
            value = g_utf8_next_char(value);
        } else {
            g_string_append_printf(out, "\\x%02X", (unsigned char)*value++);
        }
    }
}

void Ini_write(GString *out, const char *name, const char *value) {
    if (!needs_quotes(value)) {
        g_string_append_printf(out, "%s = %s\n", name, value);
        return;
    }
    g_string_append_printf(out, "%s = \"", name);
    append_escaped(out, value);
    g_string_append(out, "\"\n");
}
