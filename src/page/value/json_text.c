#include "page/value/json_text.h"

#include <math.h>
#include <string.h>

// Numbers that are written with more digits are rounded to a double.
enum { MAX_EXACT_DIGITS = 300 };

static void append_escape(GString *out, char byte) {
    static const char shortened[] = "\"\\\n\r\t";
    const char *known = byte ? strchr(shortened, byte) : NULL;
    if (known)
        g_string_append_c(g_string_append_c(out, '\\'), "\"\\nrt"[known - shortened]);
    else if (byte)
        g_string_append_printf(out, "\\u%04x", (unsigned)byte);
    else
        g_string_append(out, "\uFFFD");
}

void JsonText_append_string(GString *out, const char *text, size_t length) {
    const char *plain = text, *end = text + length;
    g_string_append_c(out, '"');
    for (const char *at = text; at < end; at++)
        if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\') {
            append_escape(g_string_append_len(out, plain, at - plain), *at);
            plain = at + 1;
        }
    g_string_append_c(g_string_append_len(out, plain, end - plain), '"');
}

void JsonText_append_double(GString *out, double number) {
    static const char *const FORMATS[] = {"%.15g", "%.16g", "%.17g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "null";
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS) && isfinite(number); i++)
        if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, FORMATS[i], number + 0.0), NULL) ==
            number)
            break;
    g_string_append(out, text);
}

static bool may_be_out_of_range(const JsonValue *number) {
    return number->length > MAX_EXACT_DIGITS || memchr(number->text, 'e', number->length) ||
           memchr(number->text, 'E', number->length);
}

static void append_members(GString *out, const Json *json, JsonId container, GString *scratch) {
    bool object = Json_type(json, container) == '{';
    JsonId first = Json_next(json, container, container);
    g_string_append_c(out, object ? '{' : '[');
    for (JsonId id = first; id; id = Json_next(json, container, id)) {
        if (id != first)
            g_string_append_c(out, ',');
        if (object) {
            JsonText_append_value(out, json, id - 1, scratch);
            g_string_append_c(out, ':');
        }
        JsonText_append_value(out, json, id, scratch);
    }
    g_string_append_c(out, object ? '}' : ']');
}

void JsonText_append_value(GString *out, const Json *json, JsonId id, GString *scratch) {
    const JsonValue *value = &json->values[id];
    if (value->text[0] == '{' || value->text[0] == '[') {
        append_members(out, json, id, scratch);
    } else if (value->text[0] == '"') {
        Json_append_text(json, id, g_string_truncate(scratch, 0));
        JsonText_append_string(out, scratch->str, scratch->len);
    } else if (Json_is_number(json, id) && may_be_out_of_range(value)) {
        JsonText_append_double(out, Json_number(json, id));
    } else {
        g_string_append_len(out, value->text, value->length);
    }
}
