#include "page/select/xpath_plan.h"

#include "page/select/xpath_functions.h"
#include "page/select/xpath_token.h"

#include <string.h>

typedef struct {
    Cursor cursor;
    XPathPlan *plan;
    unsigned flags;
    bool made_relative; // a path that starts with //
    unsigned open_predicates;
    bool uses_position;   // in the innermost predicate
    unsigned far_reaches; // paths so far that can lead beyond a node's children
} Planner;

typedef struct {
    const XPathAxis *axis;
    bool positional; // a predicate depends on the order of the nodes
    GString *tail;   // the node test and the predicates
} Step;

// The path being written.
typedef struct {
    size_t start;     // in the output
    bool many;        // it may have reached more than one node
    bool has_texts;   // or comments, among several nodes
    bool after_table; // its last step names a table
} Path;

static bool read_expression(Planner *planner, GString *out, XPathType *type);

static void suggest(Planner *planner, const char *hint) {
    if (!planner->plan->hint)
        planner->plan->hint = hint;
}

static void note_use_of_context(Planner *planner) {
    if (planner->open_predicates == 0)
        planner->plan->absolute = false;
}

static bool require_nodes(Planner *planner, XPathType type, const char *where) {
    if (type == XPATH_TYPE_NODES)
        return true;
    planner->cursor.at = where;
    Cursor_skip_space(&planner->cursor);
    return Cursor_fail(&planner->cursor, "expected nodes, not a value,");
}

static bool read_predicate(Planner *planner, GString *out, bool *positional) {
    size_t start = g_string_append_c(out, '[')->len;
    unsigned earlier_reaches = planner->far_reaches;
    XPathType type;
    if (!Cursor_enter(&planner->cursor) || !read_expression(planner, out, &type))
        return false;
    // Taking the text of a large node counts as one step, as in //li[contains(.., 'x')].
    if (planner->far_reaches > earlier_reaches && type != XPATH_TYPE_NODES) {
        g_string_insert(out, (gssize)start,
                        type == XPATH_TYPE_NUMBER ? OWN_PREFIX "check-time() * ("
                                                  : OWN_PREFIX "check-time() and (");
        g_string_append_c(out, ')');
    }
    g_string_append_c(out, ']');
    *positional |= type == XPATH_TYPE_NUMBER || planner->uses_position;
    return Cursor_leave(&planner->cursor, "]");
}

static bool read_predicates(Planner *planner, GString *out, bool *positional) {
    bool outer_uses_position = planner->uses_position;
    planner->uses_position = false;
    planner->open_predicates++;
    while (Cursor_take_token(&planner->cursor, "["))
        if (!read_predicate(planner, out, positional))
            return false;
    planner->open_predicates--;
    planner->uses_position = outer_uses_position;
    return true;
}

static bool read_step(Planner *planner, Step *step) {
    Cursor *cursor = &planner->cursor;
    bool parent = Cursor_take_token(cursor, "..");
    if (parent || Cursor_take(cursor, ".")) {
        step->axis = XPathAxis_named(parent ? "parent" : "self");
        g_string_append(step->tail, "node()");
    } else if (!(step->axis = XPath_read_axis(cursor)) ||
               !XPath_read_node_test(cursor, step->tail)) {
        return false;
    }
    return read_predicates(planner, step->tail, &step->positional);
}

// libxml2 sorts what a path has reached when the path ends, or is given to a function.
static void prepare_for_sorting(const Path *path, GString *out) {
    if (path->has_texts)
        g_string_append(out, "/self::node()[" OWN_PREFIX "pay-for-sorting()]");
}

static void write_step(Planner *planner, Path *path, const Step *step, GString *out) {
    g_autofree char *text = g_strdup_printf("%s::%s", step->axis->name, step->tail->str);
    if (path->many && step->axis->converges) {
        GArray *stages = planner->plan->stages;
        prepare_for_sorting(path, out);
        g_string_insert(out, (gssize)path->start, OWN_PREFIX "stage(");
        g_string_append_printf(out, ", %u)", stages->len);
        XPathStage stage = {g_steal_pointer(&text),
                            step->positional ? SKIP_NONE : step->axis->skip};
        g_array_append_val(stages, stage);
    } else {
        bool first = out->len == path->start || out->str[out->len - 1] == '/';
        g_string_append_printf(out, "%s%s", first ? "" : "/", text);
    }
    planner->far_reaches += step->axis->converges;
    path->many |= step->axis->spreads;
    bool by_type = step->tail->str[strcspn(step->tail->str, "([")] == '(';
    path->has_texts = path->many && by_type;
}

// `//x` is short for a step through every node and then x, which one step can often do instead.
static void write_double_slash(Planner *planner, Path *path, Step *next, GString *out) {
    if (next->axis == XPathAxis_named("child") && !next->positional) {
        next->axis = XPathAxis_named("descendant");
        return;
    }
    bool elements_only = next->axis == XPathAxis_named("attribute");
    g_autoptr(GString) test = g_string_new(elements_only ? "*" : "node()");
    write_step(planner, path, &(Step){XPathAxis_named("descendant-or-self"), false, test}, out);
}

static bool names(const Step *step, const char *name) {
    return g_str_has_prefix(step->tail->str, name) && strchr("[", step->tail->str[strlen(name)]);
}

static void look_for_mistakes(Planner *planner, Path *path, const Step *step, bool deep) {
    const char *test = step->tail->str;
    if (path->after_table && !deep && step->axis == XPathAxis_named("child") && names(step, "tr"))
        suggest(planner, "a table's rows are in its tbody, even where the source has none");
    path->after_table = names(step, "table");
    if (strcspn(test, G_CSET_A_2_Z) < strcspn(test, "[("))
        suggest(planner, "the case of a name counts, and HTML's are lower case");
    if (g_str_has_prefix(test, "*[" OWN_PREFIX "qualified-name()"))
        suggest(planner, "a prefix must be the document's own, and can be left out");
    if (strstr(test, "[attribute::class = "))
        suggest(planner, "@class= compares the whole attribute, and has-class('a') one class");
    if (strstr(test, "[child::text() = "))
        suggest(planner, "text()= counts white space, and normalize-space()= does not");
    if (names(step, "iframe") && *planner->cursor.at == '/')
        suggest(planner, "what an iframe shows is a page of its own");
}

// Where only the first match is wanted, the last step need not look past its own first.
static void stop_at_first(Planner *planner, const Path *path, Step *step) {
    bool is_last = path->start == 0 && planner->cursor.depth == 0 && !*planner->cursor.at;
    if (is_last && planner->flags & SELECT_FIRST_ONLY && step->axis->runs_on)
        g_string_append(step->tail, "[1]");
}

// Reads steps as long as slashes part them. `deep` is for a // before the first.
static bool read_steps(Planner *planner, Path *path, bool deep, GString *out) {
    do {
        g_autoptr(GString) tail = g_string_new(NULL);
        Step step = {.tail = tail};
        if (!read_step(planner, &step))
            return false;
        look_for_mistakes(planner, path, &step, deep);
        if (deep)
            write_double_slash(planner, path, &step, out);
        stop_at_first(planner, path, &step);
        write_step(planner, path, &step, out);
        deep = Cursor_take_token(&planner->cursor, "//");
    } while (deep || Cursor_take(&planner->cursor, "/"));
    prepare_for_sorting(path, out);
    return true;
}

static bool read_location_path(Planner *planner, GString *out) {
    Cursor *cursor = &planner->cursor;
    Path path = {.start = out->len};
    bool deep = Cursor_take(cursor, "//");
    if (deep && planner->flags & SELECT_IN_ITEMS && planner->open_predicates == 0) {
        planner->made_relative = true;
        note_use_of_context(planner);
    } else if (deep || Cursor_take(cursor, "/")) {
        g_string_append_c(out, '/');
        planner->far_reaches++;
        if (!deep && !XPath_at_step(cursor)) {
            g_string_append(out, "self::node()");
            return true;
        }
    } else {
        note_use_of_context(planner);
    }
    return read_steps(planner, &path, deep, out);
}

static bool read_arguments(Planner *planner, const XPathFunction *function, GString *out,
                           unsigned *count) {
    Cursor_skip_space(&planner->cursor);
    if (*planner->cursor.at == ')')
        return true;
    do {
        const char *start = planner->cursor.at;
        XPathType type;
        g_string_append(out, (*count)++ ? ", " : "");
        if (!read_expression(planner, out, &type) ||
            (function->takes_nodes && !require_nodes(planner, type, start)))
            return false;
    } while (Cursor_take_token(&planner->cursor, ","));
    return true;
}

static bool read_call(Planner *planner, size_t name_length, GString *out, XPathType *type) {
    Cursor *cursor = &planner->cursor;
    Cursor start = *cursor;
    const XPathFunction *function = XPathFunction_find(cursor->at, name_length);
    if (!function)
        return Cursor_fail(cursor, "unknown function %.*s()", (int)name_length, cursor->at);
    cursor->at += name_length;
    g_string_append_printf(out, "%s%s(", function->body ? OWN_PREFIX : "", function->name);
    unsigned count = 0;
    if (!Cursor_expect(cursor, "(") || !Cursor_enter(cursor) ||
        !read_arguments(planner, function, out, &count) || !Cursor_leave(cursor, ")"))
        return false;
    if (count < function->least || count > function->most)
        return Cursor_fail(&start, "too %s arguments for %s()",
                           count < function->least ? "few" : "many", function->name);
    g_string_append_c(out, ')');
    if (count == 0 || function->body)
        note_use_of_context(planner);
    planner->uses_position |=
        !strcmp(function->name, "position") || !strcmp(function->name, "last");
    *type = function->result;
    return true;
}

static bool read_group(Planner *planner, GString *out, XPathType *type) {
    if (!Cursor_enter(&planner->cursor) ||
        !read_expression(planner, g_string_append_c(out, '('), type))
        return false;
    g_string_append_c(out, ')');
    return Cursor_leave(&planner->cursor, ")");
}

// The predicates and steps after a group, as in (//a)[1]/@href.
static bool read_filter(Planner *planner, Path *path, GString *out) {
    bool positional = false;
    if (!read_predicates(planner, out, &positional))
        return false;
    bool deep = Cursor_take_token(&planner->cursor, "//");
    return (!deep && !Cursor_take(&planner->cursor, "/")) || read_steps(planner, path, deep, out);
}

static bool read_operand(Planner *planner, GString *out, XPathType *type) {
    Cursor *cursor = &planner->cursor;
    Cursor_skip_space(cursor);
    *type = XPATH_TYPE_NODES;
    if (*cursor->at == '$')
        return Cursor_fail(cursor, "variables are not supported");
    if (XPath_take_number(cursor, out)) {
        *type = XPATH_TYPE_NUMBER;
        return true;
    }
    if (*cursor->at == '"' || *cursor->at == '\'') {
        *type = XPATH_TYPE_OTHER;
        return XPath_read_literal(cursor, out);
    }
    size_t name_length = XPath_function_name_length(cursor);
    if (name_length > 0)
        return read_call(planner, name_length, out, type);

    Path path = {.start = out->len, .many = true};
    if (Cursor_take(cursor, "("))
        return read_group(planner, out, type) &&
               (*type != XPATH_TYPE_NODES || read_filter(planner, &path, out));
    return read_location_path(planner, out);
}

static bool read_union(Planner *planner, GString *out, XPathType *type) {
    size_t out_start = out->len;
    const char *start = planner->cursor.at;
    if (!read_operand(planner, out, type))
        return false;
    if (!Cursor_take_token(&planner->cursor, "|"))
        return true;
    if (!require_nodes(planner, *type, start))
        return false;
    g_string_insert(out, (gssize)out_start, OWN_PREFIX "union(");
    do {
        start = planner->cursor.at;
        if (!read_operand(planner, g_string_append(out, ", "), type) ||
            !require_nodes(planner, *type, start))
            return false;
    } while (Cursor_take_token(&planner->cursor, "|"));
    g_string_append_c(out, ')');
    return true;
}

// Operators are copied as they stand: of their precedence, only the resulting type matters here.
static bool read_expression(Planner *planner, GString *out, XPathType *type) {
    bool logical = false, arithmetic = false, compares_nodes = false;
    for (;;) {
        for (; Cursor_take_token(&planner->cursor, "-"); arithmetic = true)
            g_string_append_c(out, '-');
        size_t start = out->len;
        if (!read_union(planner, out, type))
            return false;
        const XPathOperator *infix = XPath_take_operator(&planner->cursor);
        if (compares_nodes && *type == XPATH_TYPE_NODES && (!infix || infix->logical))
            g_string_append_c(g_string_insert(out, (gssize)start, OWN_PREFIX "pay-for-pairs("),
                              ')');
        if (!infix)
            break;
        compares_nodes = infix->compares && *type == XPATH_TYPE_NODES;
        g_string_append_printf(out, " %s ", infix->token);
        logical |= infix->logical;
        arithmetic |= !infix->logical;
    }
    if (logical || arithmetic)
        *type = logical ? XPATH_TYPE_OTHER : XPATH_TYPE_NUMBER;
    return true;
}

bool XPathPlan_make(XPathPlan *plan, Cursor cursor, unsigned flags) {
    *plan = (XPathPlan){.expression = g_string_new(NULL),
                        .stages = g_array_new(FALSE, FALSE, sizeof(XPathStage)),
                        .absolute = true};
    Planner planner = {.cursor = cursor, .plan = plan, .flags = flags};
    XPathType type;
    if (!read_expression(&planner, plan->expression, &type))
        return false;
    if (planner.made_relative)
        suggest(&planner, "under --each, // looks inside the item, and /*// in the whole page");
    return Cursor_expect_end(&planner.cursor);
}

void XPathPlan_release(XPathPlan *plan) {
    for (unsigned i = 0; i < plan->stages->len; i++)
        g_free(g_array_index(plan->stages, XPathStage, i).step);
    g_array_unref(plan->stages);
    g_string_free(plan->expression, TRUE);
}
