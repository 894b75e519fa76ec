#include "page/select/css_simple.h"

#include "page/select/css_token.h"

#include <string.h>

static bool is_xpath_name(const char *name) {
    return (g_ascii_isalpha(name[0]) || name[0] == '_') &&
           !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.")];
}

static char *node_test_for(const char *name, bool xml) {
    // HTML names are stored in lower case, but SVG's keep their capitals.
    g_autofree char *lower = g_ascii_strdown(name, -1);
    bool fold = !xml && strcmp(lower, name) != 0;
    if (!fold && is_xpath_name(name))
        return g_strdup(name);
    g_autofree char *literal = XPath_literal(fold ? lower : name);
    if (fold)
        return g_strdup_printf("*[lower-case(name())=%s]", literal);
    return g_strdup_printf("*[%s()=%s]", strchr(name, ':') ? "qualified-name" : "name", literal);
}

static bool take_namespace_bar(Cursor *cursor) {
    return cursor->at[0] == '|' && cursor->at[1] != '=' && Cursor_take(cursor, "|");
}

char *Css_read_node_test(Cursor *cursor, bool xml) {
    if (!Cursor_take(cursor, "*|"))
        take_namespace_bar(cursor);
    if (Cursor_take(cursor, "*"))
        return g_strdup("*");
    g_autofree char *name = Css_read_name(cursor);
    if (!name || !take_namespace_bar(cursor))
        return name ? node_test_for(name, xml) : NULL;
    g_autofree char *local = Css_read_name(cursor);
    g_autofree char *qualified = local ? g_strconcat(name, ":", local, NULL) : NULL;
    return qualified ? node_test_for(qualified, xml) : NULL;
}

// Appends `format` with the text, which it frees, as a literal. False if there is no text.
static bool append_with_literal(GString *out, const char *format, char *text) {
    if (!text)
        return false;
    g_autofree char *literal = XPath_literal(text);
    g_string_append_printf(out, format, literal);
    g_free(text);
    return true;
}

bool Css_read_class(Cursor *cursor, GString *out) {
    return append_with_literal(out, "[has-class(%s)]", Css_read_name(cursor));
}

bool Css_read_id(Cursor *cursor, GString *out) {
    return append_with_literal(out, "[@id=%s]", Css_read_name(cursor));
}

// The attributes whose values HTML compares without regard to case.
static bool ignores_case(const char *name, const char *end) {
    g_autofree char *word = g_strdup_printf(" %.*s ", (int)(end - name), name);
    return strcasestr(" accept accept-charset align alink axis bgcolor charset checked clear "
                      "codetype color compact declare defer dir direction disabled enctype face "
                      "frame hreflang http-equiv lang language link media method multiple nohref "
                      "noresize noshade nowrap readonly rel rev rules scope scrolling selected "
                      "shape target text type valign valuetype vlink ",
                      word);
}

typedef struct {
    const char *token;
    const char *format;     // takes the attribute and the value
    bool can_match_nothing; // whether an empty value can match
} Comparison;

static const Comparison COMPARISONS[] = {
    {"=", "%s=%s", true},
    {"~=", "has-word(%s, %s)", false},
    {"|=", "starts-with(concat(%s, '-'), concat(%s, '-'))", true},
    {"^=", "starts-with(%s, %s)", false},
    {"$=", "ends-with(%s, %s)", false},
    {"*=", "contains(%s, %s)", false},
};

static bool read_comparison(Cursor *cursor, const Comparison *comparison, const char *attribute,
                            bool fold, GString *out) {
    g_autofree char *value = Css_read_value(cursor, ']');
    if (!value)
        return false;
    if (Cursor_take_token(cursor, "i") || Cursor_take(cursor, "I"))
        fold = true;
    else if (Cursor_take(cursor, "s") || Cursor_take(cursor, "S"))
        fold = false;

    g_autofree char *wanted = fold ? g_ascii_strdown(value, -1) : g_strdup(value);
    g_autofree char *literal = XPath_literal(wanted);
    g_autofree char *subject = g_strdup_printf(fold ? "lower-case(@%s)" : "@%s", attribute);
    if (!*value) // as a string, a missing attribute is empty too
        g_string_append_printf(out, comparison->can_match_nothing ? "@%s and " : "false() and ",
                               attribute);
    g_string_append_printf(out, comparison->format, subject, literal);
    return true;
}

bool Css_read_attribute(Cursor *cursor, bool xml, GString *out) {
    Cursor_skip_space(cursor);
    const char *name = cursor->at;
    g_autofree char *attribute = Css_read_node_test(cursor, xml);
    if (!attribute)
        return false;
    bool fold = !xml && ignores_case(name, cursor->at);
    const Comparison *comparison = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(COMPARISONS) && !comparison; i++)
        if (Cursor_take_token(cursor, COMPARISONS[i].token))
            comparison = &COMPARISONS[i];

    g_string_append_c(out, '[');
    if (!comparison)
        g_string_append_printf(out, "@%s", attribute);
    else if (!read_comparison(cursor, comparison, attribute, fold, out))
        return false;
    g_string_append_c(out, ']');
    return Cursor_expect(cursor, "]");
}

#define FORM_CONTROL                                                                               \
    "(self::input or self::button or self::select or self::textarea or self::option or "           \
    "self::optgroup or self::fieldset)"

static const struct {
    const char *name, *condition;
} STATES[] = {
    {"root", "not(parent::*)"},
    {"empty", "not(*[1] or text()[1])"},
    {"first-child", "not(preceding-sibling::*[1])"},
    {"last-child", "not(following-sibling::*[1])"},
    {"only-child", "not(preceding-sibling::*[1] or following-sibling::*[1])"},
    {"first-of-type", "nth-of-type(0, 1)"},
    {"last-of-type", "nth-last-of-type(0, 1)"},
    {"only-of-type", "nth-of-type(0, 1) and nth-last-of-type(0, 1)"},
    {"link", "@href and (self::a or self::area)"},
    {"any-link", "@href and (self::a or self::area)"},
    {"checked", "self::input and @checked or self::option and @selected"},
    {"disabled", "@disabled and " FORM_CONTROL},
    {"enabled", "not(@disabled) and " FORM_CONTROL},
    {"required", "@required and " FORM_CONTROL},
};

static bool read_nth(Cursor *cursor, const char *name, GString *out) {
    int step, offset;
    if (!Css_read_formula(cursor, &step, &offset))
        return false;
    g_string_append_printf(out, "[%s(%d, %d)]", name, step, offset);
    Cursor_skip_space(cursor);
    return !g_str_has_prefix(cursor->at, "of") || Cursor_fail(cursor, "\"of\" is not supported");
}

bool Css_read_pseudo_class(Cursor *cursor, const char *name, const char *colon, GString *out) {
    static const char *const COUNTERS[] = {"nth-child", "nth-last-child", "nth-of-type",
                                           "nth-last-of-type", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(STATES); i++)
        if (strcmp(name, STATES[i].name) == 0) {
            g_string_append_printf(out, "[%s]", STATES[i].condition);
            return true;
        }
    if (g_strv_contains(COUNTERS, name))
        return Cursor_expect(cursor, "(") && read_nth(cursor, name, out) &&
               Cursor_expect(cursor, ")");

    bool language = strcmp(name, "lang") == 0;
    if (language || strcmp(name, "contains") == 0)
        return Cursor_expect(cursor, "(") &&
               append_with_literal(out,
                                   language ? "[lang(%s)]" : "[contains(normalize-space(), %s)]",
                                   Css_read_value(cursor, ')')) &&
               Cursor_expect(cursor, ")");
    cursor->at = colon;
    return Cursor_fail(cursor, ":%s is not supported", name);
}
