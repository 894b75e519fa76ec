#include "page/select/xpath_token.h"

#include "page/select/xpath_functions.h"

#include <string.h>

static const XPathAxis AXES[] = {
    {"child", true, false, false, SKIP_NONE},
    {"attribute", true, false, false, SKIP_NONE},
    {"self", false, false, false, SKIP_NONE},
    {"parent", false, true, false, SKIP_NONE},
    {"ancestor", true, true, false, SKIP_NONE},
    {"ancestor-or-self", true, true, false, SKIP_NONE},
    {"descendant", true, true, true, SKIP_NESTED},
    {"descendant-or-self", true, true, true, SKIP_NESTED},
    {"following", true, true, true, SKIP_NONE},
    {"following-sibling", true, true, true, SKIP_LATER_SIBLINGS},
    {"preceding", true, true, false, SKIP_NONE},
    {"preceding-sibling", true, true, false, SKIP_EARLIER_SIBLINGS},
};

static const XPathOperator OPERATORS[] = {
    {"or", true, false},   {"and", true, false}, {"=", true, true},   {"!=", true, true},
    {"<=", true, true},    {"<", true, true},    {">=", true, true},  {">", true, true},
    {"+", false, false},   {"-", false, false},  {"*", false, false}, {"div", false, false},
    {"mod", false, false},
};

static const char *const NODE_TYPES[] = {"node", "text", "comment", "processing-instruction", NULL};

const XPathAxis *XPathAxis_named(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(AXES); i++)
        if (strcmp(AXES[i].name, name) == 0)
            return &AXES[i];
    return NULL;
}

static size_t name_length(const char *text) {
    if (g_ascii_isdigit(*text) || *text == '-' || *text == '.')
        return 0;
    const char *end = text;
    while (g_ascii_isalnum(*end) || *end == '_' || *end == '-' || *end == '.' ||
           ((*end & 0x80) && g_unichar_isalnum(g_utf8_get_char(end))))
        end = g_utf8_next_char(end);
    return (size_t)(end - text);
}

// The length of a name with its optional prefix.
static size_t qualified_length(const char *text) {
    size_t length = name_length(text);
    size_t local = length > 0 && text[length] == ':' ? name_length(text + length + 1) : 0;
    return local > 0 ? length + 1 + local : length;
}

static bool is_followed_by(Cursor cursor, size_t length, const char *token) {
    cursor.at += length;
    return Cursor_take_token(&cursor, token);
}

bool XPath_at_step(Cursor *cursor) {
    Cursor_skip_space(cursor);
    return name_length(cursor->at) > 0 || (*cursor->at && strchr(".@*", *cursor->at));
}

size_t XPath_function_name_length(const Cursor *cursor) {
    size_t length = qualified_length(cursor->at);
    g_autofree char *name = g_strndup(cursor->at, length);
    return is_followed_by(*cursor, length, "(") && !g_strv_contains(NODE_TYPES, name) ? length : 0;
}

const XPathAxis *XPath_read_axis(Cursor *cursor) {
    if (Cursor_take_token(cursor, "@"))
        return XPathAxis_named("attribute");
    size_t length = name_length(cursor->at);
    if (length == 0 || !is_followed_by(*cursor, length, "::"))
        return XPathAxis_named("child");
    g_autofree char *name = g_strndup(cursor->at, length);
    const XPathAxis *axis = XPathAxis_named(name);
    if (!axis) {
        Cursor_fail(cursor, "%s:: is not a supported axis", name);
        return NULL;
    }
    cursor->at += length;
    Cursor_take_token(cursor, "::");
    return axis;
}

bool XPath_read_literal(Cursor *cursor, GString *out) {
    const char *close = strchr(cursor->at + 1, *cursor->at);
    if (!close)
        return Cursor_fail(cursor, "a quote is not closed");
    g_string_append_len(out, cursor->at, close + 1 - cursor->at);
    cursor->at = close + 1;
    return true;
}

static bool read_node_type(Cursor *cursor, const char *name, GString *out) {
    g_string_append_printf(out, "%s(", name);
    Cursor_skip_space(cursor);
    bool has_target = name[0] == 'p' && (*cursor->at == '"' || *cursor->at == '\'');
    if (has_target && !XPath_read_literal(cursor, out))
        return false;
    g_string_append_c(out, ')');
    return Cursor_expect(cursor, ")");
}

bool XPath_read_node_test(Cursor *cursor, GString *out) {
    if (!Cursor_take_token(cursor, "*:") && Cursor_take(cursor, "*")) {
        g_string_append_c(out, '*');
        return true;
    }
    size_t length = qualified_length(cursor->at);
    if (length == 0)
        return Cursor_fail_expecting(cursor, "a name");
    g_autofree char *name = g_strndup(cursor->at, length);
    if (XPath_function_name_length(cursor) > 0)
        return Cursor_fail(cursor, "%s() cannot be a step of a path", name);
    cursor->at += length;

    // The tree has no namespaces, so a prefix is compared as it was written.
    if (Cursor_take(cursor, ":*"))
        g_string_append_printf(out, "*[starts-with(" OWN_PREFIX "qualified-name(), '%s:')]", name);
    else if (strchr(name, ':'))
        g_string_append_printf(out, "*[" OWN_PREFIX "qualified-name() = '%s']", name);
    else if (Cursor_take_token(cursor, "("))
        return read_node_type(cursor, name, out);
    else
        g_string_append(out, name);
    return true;
}

bool XPath_take_number(Cursor *cursor, GString *out) {
    size_t whole = strspn(cursor->at, G_CSET_DIGITS);
    bool has_point = cursor->at[whole] == '.';
    size_t fraction = has_point ? strspn(cursor->at + whole + 1, G_CSET_DIGITS) : 0;
    if (whole + fraction == 0)
        return false;
    size_t length = whole + has_point + fraction;
    g_string_append_len(out, cursor->at, (gssize)length);
    cursor->at += length;
    return true;
}

const XPathOperator *XPath_take_operator(Cursor *cursor) {
    Cursor_skip_space(cursor);
    size_t word = name_length(cursor->at);
    for (size_t i = 0; i < G_N_ELEMENTS(OPERATORS); i++)
        if ((word == 0 || word == strlen(OPERATORS[i].token)) &&
            Cursor_take(cursor, OPERATORS[i].token))
            return &OPERATORS[i];
    return NULL;
}
