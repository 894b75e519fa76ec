#include "page/document.h"
#include "page/select/xpath.h"
#include "reading.h"

#include <libxml/xpath.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void values_keep_their_type(void **state G_GNUC_UNUSED) {
    CHECK_FIELDS(
        HTML, "<ul><li class='x y'> a <b>b</b><li>2<!--c--></ul>", {"=//li", "'a b'"},
        {"[]=//li/text()", "[' a ','2']"}, {"=//li/@class", "'x y'"}, {"=//comment()", "'c'"},
        {"=/", "'a b 2'"}, {"=(//li)[last()]", "'2'"}, {"=//dd", "null"}, {"[]=//dd", "[]"},
        {"=xpath:count(//li)", "2"}, {"[]=xpath:count(//li) div 8", "[0.25]"},
        {"=xpath:0.1 + 0.2", "0.30000000000000004"}, {"=xpath:-0", "0"}, {"=xpath:1 div 0", "null"},
        {"=xpath:number('x')", "null"}, {"=xpath:not(//li)", "false"},
        {"=xpath:string(//dd)", "''"}, {"=xpath:2*3 mod 4 - -1", "3"},
        {"=//li[has-class('y')]/b", "'b'"}, {"=//li[ends-with(., '2') and position() = 2]", "'2'"},
        {"=xpath:name(//b/..)", "'li'"});
}

static void refusals_give_the_position(void **state G_GNUC_UNUSED) {
    static const FieldCase cases[] = {
        {"=//a[matches(., 'x')]", "unknown function matches() at position 5"},
        {"=//a[fn:not(b)]", "unknown function fn:not() at position 5"},
        {"=xpath:own-stage(/, 9)", "unknown function own-stage() at position 7"},
        {"=//a[@id=$id]", "variables are not supported at position 9"},
        {"=//a[contains(.)]", "too few arguments for contains() at position 5"},
        {"=xpath:count(1)", "expected nodes, not a value, at position 13"},
        {"=//a | 'b'", "expected nodes, not a value, at position 7"},
        {"=//a/string()", "string() cannot be a step of a path at position 5"},
        {"=//a[", "expected a name, not the end, at position 5"},
        {"=//a[@x='y]", "a quote is not closed at position 8"},
        {"=//a/sibling::b", "sibling:: is not a supported axis at position 5"},
        {"=//a b", "expected the end, not \"b\", at position 5"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = value_of(cases[i].field, HTML, "");
        assert_contains(message, cases[i].wanted);
    }
}

static void a_runaway_fails_one_page_in_silence(void **state G_GNUC_UNUSED) {
    g_autofree char *large = repeated("", "<p>x", 1000, "");
    g_autoptr(PageReader) reader = Draft_compile(
        (Draft){.fields = {"v=//p/following::p[count(//p[count(//q) = 0]) > 0]"}}, NULL);
    FILE *noise = tmpfile();
    int real_stderr = dup(STDERR_FILENO);
    dup2(fileno(noise), STDERR_FILENO);

    g_autoptr(GError) error = NULL;
    PageFindings findings;
    Page page = page_of(HTML, large);
    bool good = PageReader_read(reader, &page, READ_FIELDS, &findings, &error);
    g_autofree char *malformed = value_of("=//a", XML, "<a><b:c></a>");

    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    assert_int_equal(lseek(fileno(noise), 0, SEEK_END), 0);
    fclose(noise);
    assert_false(good);
    assert_string_equal(error->message, "field v: the selector takes too long on this page");
    assert_contains(malformed, "malformed XML on line 1");
    assert_string_equal(read_page(reader, HTML, "<p>1<p>2", READ_FIELDS).data, "{\"v\":\"2\"}");
}

static void work_that_libxml2_does_not_count_is_bounded_too(void **state G_GNUC_UNUSED) {
    static const char message[] = "field v: the selector takes too long on this page";
    g_autofree char *texts = repeated("<p>", "a<!>", 100000, "");
    CHECK_FIELDS(HTML, texts, {"[]=//p/text()", message}, {"=xpath:count(//p)", "1"});
    g_autofree char *items = repeated("", "<li>a", 200000, "");
    CHECK_FIELDS(HTML, items, {"[]=//li[contains(.., 'b')]", message});
    g_autofree char *pairs = repeated("", "<i>1</i><b>2</b>", 50000, "");
    CHECK_FIELDS(HTML, pairs, {"=xpath://i = //b", message}, {"=xpath:1 and //i > //b", message},
                 {"=xpath://i = //b - 1", "true"}, {"=xpath://i[1] < //b", "true"},
                 {"=xpath://i[1] = //b or //u != //b", "false"});
}

static void a_first_match_ends_the_search(void **state G_GNUC_UNUSED) {
    g_autofree char *list = repeated("", "<dt>a<dd>b", 20000, "");
    g_autofree char *data = data_of((Draft){.each = "dt", .fields = {"v=~ dd"}}, HTML, list);
    g_autofree char *wanted = repeated("[", "{\"v\":\"b\"},", 19999, "{\"v\":\"b\"}]");
    assert_string_equal(data, wanted);
}

#define ONE_OF(random, list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

static void append_markup(GRand *random, unsigned depth, GString *out) {
    static const char *const NAMES[] = {"x-a", "x-b", "x-c"};
    for (int count = g_rand_int_range(random, 1, 4); count > 0 && depth > 0; count--) {
        const char *name = ONE_OF(random, NAMES);
        g_string_append_printf(out, "<%s%s>", name, g_rand_boolean(random) ? " k=1" : "");
        append_markup(random, depth - 1, out);
        g_string_append_printf(out, "</%s>%s", name, g_rand_boolean(random) ? "t" : "");
    }
}

static void append_path(GRand *random, unsigned depth, GString *out) {
    static const char *const AXES[] = {"",
                                       "",
                                       "",
                                       "parent::",
                                       "ancestor::",
                                       "descendant::",
                                       "self::",
                                       "descendant-or-self::",
                                       "following-sibling::",
                                       "preceding-sibling::",
                                       "following::",
                                       "preceding::"};
    static const char *const TESTS[] = {"x-a", "x-b", "*"};
    static const char *const PREDICATES[] = {"",
                                             "",
                                             "",
                                             "[1]",
                                             "[last()]",
                                             "[@k]",
                                             "[not(@k)][2]",
                                             "[position() > 1]",
                                             "[count(*)]",
                                             "[x-a[1]]",
                                             "[count(../*)]",
                                             "[not(../@k)]"};
    for (int steps = g_rand_int_range(random, 1, 4), i = 0; i < steps; i++) {
        g_string_append(out, i == 0 || g_rand_int_range(random, 0, 4) == 0 ? "//" : "/");
        g_string_append(out, i == 0 ? "" : ONE_OF(random, AXES));
        g_string_append(out, ONE_OF(random, TESTS));
        g_string_append(out, ONE_OF(random, PREDICATES));
        if (depth > 0 && g_rand_int_range(random, 0, 6) == 0) {
            append_path(random, depth - 1, g_string_append(out, "[."));
            g_string_append_c(out, ']');
        }
    }
}

static char *random_expression(GRand *random) {
    static const char *const ENDINGS[] = {"", "[2]", "[position() = last()]/..", "//@k", "/text()"};
    GString *text = g_string_new(NULL);
    append_path(random, 1, text);
    if (g_rand_boolean(random))
        append_path(random, 1, g_string_append(text, " | "));
    if (g_rand_boolean(random))
        g_string_append_printf(g_string_prepend_c(text, '('), ")%s", ONE_OF(random, ENDINGS));
    return g_string_free(text, FALSE);
}

// Returns how many nodes both found.
static size_t compare_with_libxml2(const char *text, xmlNode *root, unsigned flags) {
    xmlXPathContext *context = xmlXPathNewContext(root->doc);
    g_autofree char *whole = g_strdup_printf("(%s)", text); // keeps it from being streamed
    xmlXPathObject *wanted = xmlXPathEval((const xmlChar *)whole, context);
    XPath *xpath = XPath_new((Cursor){.start = text, .at = text}, flags);
    MatchList matches = {0};
    XPath_begin_page(xpath, 0);
    assert_true(XPath_run(xpath, root, &matches, NULL));
    size_t most = flags & SELECT_FIRST_ONLY ? 1 : SIZE_MAX;
    size_t count = MIN(matches.count, most);
    bool same = count == MIN((size_t)xmlXPathNodeSetGetLength(wanted->nodesetval), most);
    for (size_t i = 0; same && i < count; i++)
        same = matches.items[i].node == wanted->nodesetval->nodeTab[i];
    if (!same)
        fail_msg("the plan changes the meaning of %s", text);
    g_free(matches.items);
    XPath_free(xpath);
    xmlXPathFreeObject(wanted);
    xmlXPathFreeContext(context);
    return count;
}

static void plans_mean_what_was_written(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    Document *document = Document_new();
    size_t found = 0;
    for (int round = 0; round < 40; round++) {
        g_autoptr(GString) markup = g_string_new(NULL);
        append_markup(random, 4, markup);
        Page page = page_of(HTML, markup->str);
        xmlNode *root;
        Document_open(document, &page, false);
        assert_true(Document_tree(document, &root, NULL));
        for (int i = 0; i < 100; i++) {
            g_autofree char *text = random_expression(random);
            found += compare_with_libxml2(text, root, i % 2 ? SELECT_FIRST_ONLY : 0);
        }
    }
    Document_free(document);
    assert_true(found > 5000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_keep_their_type),
        cmocka_unit_test(refusals_give_the_position),
        cmocka_unit_test(a_runaway_fails_one_page_in_silence),
        cmocka_unit_test(work_that_libxml2_does_not_count_is_bounded_too),
        cmocka_unit_test(a_first_match_ends_the_search),
        cmocka_unit_test(plans_mean_what_was_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
