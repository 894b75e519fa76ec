#include "reading.h"

#include <string.h>

typedef struct {
    const char *css, *wanted; // the texts of the matches, joined
} Case;

static void check(const char *content_type, const char *body, const Case *cases) {
    for (; cases->css; cases++) {
        g_autofree char *field = g_strconcat("[]=", cases->css, NULL);
        g_autofree char *value = value_of(field, content_type, body);
        GString *joined = g_string_new(NULL);
        for (const char *at = value; *at; at++)
            if (value[0] != '[' || !strchr("[]\",", *at))
                g_string_append_c(joined, *at);
        assert_json(g_string_free(joined, FALSE), cases->wanted, cases->css);
    }
}

static const char LIST[] =
    "<html lang=en-GB><ul id=l><li class='a\tb'>1<li lang=de-AT>2<li data-x=\"it's\" title=''>3"
    "<li class=ab><b>4</b></ul><p>5</p><i>6</i><p>7</p>";

static void names_classes_and_combinators(void **state G_GNUC_UNUSED) {
    check(HTML, LIST,
          (Case[]){{"li", "1234"},
                   {"UL + P", "5"},
                   {"ul ~ p", "57"},
                   {"ul>li>b", "4"},
                   {"body b", "4"},
                   {"body > b", ""},
                   {".a", "1"},
                   {".b.a", "1"},
                   {".A", ""},
                   {"#l > *", "1234"},
                   {" i , li.ab , .a ", "146"},
                   {"li, ul li", "1234"},
                   {"li ~ li", "234"},
                   {"li + li + li", "34"},
                   {"*|b", "4"},
                   {":scope > body > i", "6"},
                   {"html > body > ul#l > li:nth-child(2)", "2"},
                   {0}});
}

static void attributes(void **state G_GNUC_UNUSED) {
    check(HTML, LIST,
          (Case[]){{"li[lang]", "2"},
                   {"li[LANG|=DE]", "2"},
                   {"li[lang|=d]", ""},
                   {"[class~=b]", "1"},
                   {"[class~='a\tb']", ""},
                   {"[class^=a]", "14"},
                   {"[class$=b]", "14"},
                   {"[data-x*=\"'\"]", "3"},
                   {"[ class = AB i ]", "4"},
                   {"[class=AB]", ""},
                   {"[lang=DE-at s]", ""},
                   {"[title='']", "3"},
                   {"[title='' i]", "3"},
                   {"[class^='']", ""},
                   {"[class*='']", ""},
                   {0}});
    check(HTML, "<a href=/p/1 title='a\"b&apos;c' @click=go xml:lang=x>1</a>",
          (Case[]){{"[href^=/p/]", "1"},
                   {"[title='a\"b\\'c']", "1"},
                   {"[\\@click=go]", "1"},
                   {"[xml\\:lang]", "1"},
                   {"[title=\"'] or 1=1 or ['\"]", ""},
                   {0}});
}

static void pseudo_classes(void **state G_GNUC_UNUSED) {
    check(HTML, LIST,
          (Case[]){{"li:nth-child(2n+1)", "13"},
                   {"li:nth-child(EVEN)", "24"},
                   {"li:nth-child( -n + 2 )", "12"},
                   {"li:nth-child(n+3)", "34"},
                   {"li:nth-child(3n - 1)", "2"},
                   {"li:nth-child(0)", ""},
                   {"li:nth-last-child(odd)", "24"},
                   {"p:nth-of-type(2)", "7"},
                   {"body > :nth-last-of-type(2)", "5"},
                   {"li:first-child", "1"},
                   {"li:last-child", "4"},
                   {"ul :only-child", "4"},
                   {"p:first-of-type", "5"},
                   {"p:last-of-type", "7"},
                   {"body > :only-of-type:not(ul)", "6"},
                   {":root > body > i", "6"},
                   {"li:not(.a, [lang])", "34"},
                   {"li:not(.a + li)", "134"},
                   {":is(ul, ol) > :where(.a, .ab)", "14"},
                   {":is(body > p, li b)", "457"},
                   {":is(i ~ *)", "7"},
                   {"li:has(b)", "4"},
                   {"li:has(+ [lang], > b)", "14"},
                   {"p:has(~ p)", "5"},
                   {"li:contains('3')", "3"},
                   {"li:lang(en)", "134"},
                   {0}});
    check(HTML,
          "<p id=1></p><p id=2> </p><p id=3><!-- --></p><input id=4 checked><input id=5 disabled>"
          "<a id=6 href=x>a</a><a id=7>a</a>",
          (Case[]){{"p:empty::attr(id)", "13"},
                   {":checked::attr(id)", "4"},
                   {":disabled::attr(id)", "5"},
                   {":enabled::attr(id)", "4"},
                   {":link::attr(id)", "6"},
                   {0}});
}

static void escapes_and_pseudo_elements(void **state G_GNUC_UNUSED) {
    check(HTML,
          "<p id=123 class='md:w-1/2 价格' title=t>a<b title=u>b</b>c</p><o:p>d</o:p>"
          "<svg viewBox=v><linearGradient id=g /></svg>",
          (Case[]){{"#\\31 23 > b", "b"},
                   {"#123 b", "b"},
                   {".md\\:w-1\\/2 b", "b"},
                   {".价格 b", "b"},
                   {"o\\:p", "d"},
                   {"p::text", "ac"},
                   {"p ::text", "abc"},
                   {"p *::text", "abc"},
                   {"p::attr(TITLE)", "t"},
                   {"p ::attr(title)", "tu"},
                   {"b::attr( 'title' ), b::text", "ub"},
                   {"svg::attr(viewBox)", "v"},
                   {"linearGradient::attr(id)", "g"},
                   {0}});
}

static void case_counts_in_xml(void **state G_GNUC_UNUSED) {
    check(XML, "<r xmlns:m='u'><pubDate type='A'>1</pubDate><pubdate>2</pubdate><m:x>3</m:x></r>",
          (Case[]){{"pubDate", "1"},
                   {"pubdate", "2"},
                   {"[type=a]", ""},
                   {"[type=A]", "1"},
                   {"x", "3"},
                   {"m|x", "3"},
                   {"m\\:x", "3"},
                   {0}});
}

static void refusals_give_the_position(void **state G_GNUC_UNUSED) {
    static const Case cases[] = {
        {"", "expected a selector, not the end, at position 1"},
        {"a:hover", ":hover is not supported at position 2"},
        {"é::before", "::before is not supported at position 2"},
        {"a >", "expected a selector, not the end, at position 4"},
        {"a,,b", "expected a selector, not \",\", at position 3"},
        {"a[href", "expected \"]\", not the end, at position 7"},
        {"a[x='y]", "expected \"'\", not the end, at position 8"},
        {"li:nth-child(x)", "like 2n+1, not \"x\", at position 14"},
        {"li:nth-child(2 of .a)", "\"of\" is not supported at position 16"},
        {"a::text b", "expected the end, not \"b\", at position 9"},
        {":not(a::text)", "expected \")\", not \":\", at position 7"},
        {"count(//a)", "XPath needs \"xpath:\" in front"},
        {"\xFF", "not UTF-8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *field = g_strconcat("=", cases[i].css, NULL);
        g_autofree char *message = value_of(field, HTML, "");
        assert_contains(message, "--field 'v=");
        assert_contains(message, cases[i].wanted);
    }
    g_autofree char *deep = repeated("=", ":not(", 100, "a");
    g_autofree char *message = value_of(deep, HTML, "");
    assert_contains(message, "nest too deeply");
}

// Comparing every pair of these items would use up the allowance of steps.
static void long_lists_take_linear_work(void **state G_GNUC_UNUSED) {
    g_autofree char *list = repeated("<ul>", "<li><b></b>", 30000, "<li class=z><b>z</b>");
    check(HTML, list,
          (Case[]){{"li:nth-child(odd) b", "z"},
                   {"li:nth-last-of-type(1)", "z"},
                   {"li ~ li.z", "z"},
                   {"li + li > b, ul b", "z"},
                   {"li:last-child", "z"},
                   {0}});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_classes_and_combinators),
        cmocka_unit_test(attributes),
        cmocka_unit_test(pseudo_classes),
        cmocka_unit_test(escapes_and_pseudo_elements),
        cmocka_unit_test(case_counts_in_xml),
        cmocka_unit_test(refusals_give_the_position),
        cmocka_unit_test(long_lists_take_linear_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
