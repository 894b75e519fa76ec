#include "page/select/css.h"

#include "page/select/css_simple.h"
#include "page/select/css_token.h"

#include <string.h>

typedef struct {
    Cursor cursor;
    bool xml, relative;
} Translator;

typedef struct {
    char symbol;
    const char *onward;   // leads from the left side's path to the right side's node test
    const char *backward; // leads from the right side to the left side's node test
} Combinator;

static const Combinator COMBINATORS[] = {
    {' ', "//", "ancestor::"},
    {'>', "/", "parent::"},
    {'+', "/following-sibling::*[1]/self::", "preceding-sibling::*[1]/self::"},
    {'~', "/following-sibling::", "preceding-sibling::"},
};
static const Combinator *const DESCENDANT = &COMBINATORS[0];

static const Combinator *take_symbol(Cursor *cursor) {
    Cursor_skip_space(cursor);
    for (size_t i = 1; i < G_N_ELEMENTS(COMBINATORS); i++)
        if (*cursor->at == COMBINATORS[i].symbol) {
            cursor->at++;
            Cursor_skip_space(cursor);
            return &COMBINATORS[i];
        }
    return NULL;
}

// NULL where the selector ends.
static const Combinator *take_combinator(Cursor *cursor) {
    bool spaced = Cursor_skip_space(cursor);
    const Combinator *symbol = take_symbol(cursor);
    return symbol || !spaced || strchr(",)", *cursor->at) ? symbol : DESCENDANT;
}

static bool at_pseudo_element(const Cursor *cursor) {
    return g_str_has_prefix(cursor->at, "::");
}

static bool read_compound(Translator *translator, GString *out);

// A selector in :is() or :not(), as a test of the current element: `a > b` is self::b[parent::a].
static bool read_condition(Translator *translator, GString *out) {
    g_autoptr(GString) test = g_string_new(NULL);
    Cursor_skip_space(&translator->cursor);
    if (!read_compound(translator, test))
        return false;
    for (const Combinator *combinator; (combinator = take_combinator(&translator->cursor));) {
        g_autofree char *left = g_strdup(test->str);
        if (!read_compound(translator, g_string_truncate(test, 0)))
            return false;
        g_string_append_printf(test, "[%s%s]", combinator->backward, left);
    }
    g_string_append_printf(out, "self::%s", test->str);
    return true;
}

// A selector in :has(), as a path from the current element.
static bool read_relative(Translator *translator, GString *out) {
    const Combinator *combinator = take_symbol(&translator->cursor);
    if (!combinator)
        combinator = DESCENDANT;
    g_string_append_c(out, '.');
    for (; combinator; combinator = take_combinator(&translator->cursor))
        if (!read_compound(translator, g_string_append(out, combinator->onward)))
            return false;
    return true;
}

static bool read_list(Translator *translator, bool (*read_one)(Translator *, GString *),
                      const char *joint, GString *out) {
    while (read_one(translator, out)) {
        if (!Cursor_take_token(&translator->cursor, ","))
            return true;
        g_string_append(out, joint);
    }
    return false;
}

static bool read_pseudo_class(Translator *translator, GString *out) {
    Cursor *cursor = &translator->cursor;
    const char *colon = cursor->at - 1;
    g_autofree char *written = Css_read_name(cursor);
    if (!written)
        return false;
    g_autofree char *name = g_ascii_strdown(written, -1);
    bool has = strcmp(name, "has") == 0;
    bool negated = strcmp(name, "not") == 0;
    if (!has && !negated && strcmp(name, "is") != 0 && strcmp(name, "where") != 0)
        return Css_read_pseudo_class(cursor, name, colon, out);

    g_string_append(out, negated ? "[not(" : "[");
    if (!Cursor_expect(cursor, "(") || !Cursor_enter(cursor) ||
        !read_list(translator, has ? read_relative : read_condition, " or ", out))
        return false;
    g_string_append(out, negated ? ")]" : "]");
    return Cursor_leave(cursor, ")");
}

// The classes, ids, attributes and pseudo-classes after an element's name, as predicates.
static bool read_qualifiers(Translator *translator, GString *out) {
    Cursor *cursor = &translator->cursor;
    bool good = true;
    while (good && !at_pseudo_element(cursor)) {
        if (Cursor_take(cursor, "."))
            good = Css_read_class(cursor, out);
        else if (Cursor_take(cursor, "#"))
            good = Css_read_id(cursor, out);
        else if (Cursor_take(cursor, "["))
            good = Css_read_attribute(cursor, translator->xml, out);
        else if (Cursor_take(cursor, ":"))
            good = read_pseudo_class(translator, out);
        else
            break;
    }
    return good;
}

static bool read_compound(Translator *translator, GString *out) {
    Cursor *cursor = &translator->cursor;
    const char *start = cursor->at;
    bool named = Css_at_name(cursor) || *start == '*' || *start == '|';
    g_autofree char *test = named ? Css_read_node_test(cursor, translator->xml) : g_strdup("*");
    if (!test || !read_qualifiers(translator, g_string_append(out, test)))
        return false;
    return cursor->at > start || Cursor_fail_expecting(cursor, "a selector");
}

// ::text or ::attr(name), as the last step of a path.
static bool read_pseudo_element(Translator *translator, GString *out) {
    Cursor *cursor = &translator->cursor;
    Cursor start = *cursor;
    Cursor_take(cursor, "::");
    g_autofree char *name = Css_read_name(cursor);
    if (!name)
        return false;
    if (g_ascii_strcasecmp(name, "text") == 0) {
        g_string_append(out, "text()");
        return true;
    }
    if (g_ascii_strcasecmp(name, "attr") != 0)
        return Cursor_fail(&start, "::%s is not supported", name);
    if (!Cursor_expect(cursor, "("))
        return false;
    bool quoted = Cursor_take_token(cursor, "'") || Cursor_take(cursor, "\"");
    const char quote[] = {cursor->at[-1], '\0'};
    g_autofree char *test = Css_read_node_test(cursor, translator->xml);
    if (!test)
        return false;
    g_string_append_printf(out, "@%s", test);
    return (!quoted || Cursor_expect(cursor, quote)) && Cursor_expect(cursor, ")");
}

// Reads what a path starts from, and gives the combinator that leads on from there, if any.
static bool read_origin(Translator *translator, GString *out, const Combinator **combinator) {
    Cursor *cursor = &translator->cursor;
    if (Cursor_take_token(cursor, ":scope")) {
        if (!read_qualifiers(translator,
                             g_string_append(out, translator->relative ? "self::*" : "/*")))
            return false;
        *combinator = take_combinator(cursor);
    } else if ((*combinator = take_symbol(cursor))) {
        g_string_append(out, translator->relative ? "." : "/*");
    } else if (!translator->relative) {
        *combinator = DESCENDANT;
    } else if (at_pseudo_element(cursor)) {
        g_string_append_c(out, '.');
        *combinator = DESCENDANT;
    } else {
        if (!read_compound(translator, g_string_append(out, "descendant-or-self::")))
            return false;
        *combinator = take_combinator(cursor);
    }
    return true;
}

static bool read_path(Translator *translator, GString *out) {
    Cursor *cursor = &translator->cursor;
    const Combinator *combinator;
    if (!read_origin(translator, out, &combinator))
        return false;
    for (; combinator; combinator = take_combinator(cursor)) {
        g_string_append(out, combinator->onward);
        // As in Scrapy, `p ::text` and `p *::text` take the text of p itself too.
        if (combinator == DESCENDANT && g_str_has_prefix(cursor->at, "*::"))
            cursor->at++;
        if (combinator == DESCENDANT && at_pseudo_element(cursor))
            return read_pseudo_element(translator, out);
        if (at_pseudo_element(cursor))
            g_string_append_c(out, '*');
        else if (!read_compound(translator, out))
            return false;
    }
    return !at_pseudo_element(cursor) ||
           read_pseudo_element(translator, g_string_append_c(out, '/'));
}

char *Css_to_xpath(Cursor cursor, unsigned flags) {
    Translator translator = {cursor, flags & CSS_FOR_XML, flags & CSS_RELATIVE};
    GString *xpath = g_string_new(NULL);
    bool good =
        read_list(&translator, read_path, " | ", xpath) && Cursor_expect_end(&translator.cursor);
    return g_string_free(xpath, !good);
}
