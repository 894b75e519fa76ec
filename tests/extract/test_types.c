#include "page/value/json_text.h"
#include "page/value/number.h"
#include "page/value/visible_text.h"
#include "reading.h"

#include <string.h>

static void text_is_what_a_reader_sees(void **state G_GNUC_UNUSED) {
    CHECK_FIELDS(
        HTML,
        "<title>t</title><h2> Oak\n  d<b>es</b>k <script>track( )</script><style>b{}</style></h2>"
        "<div>a<p>b</p>c<br>d<table><tr><td>e<td>f</table><template>g</template><!--h--></div>"
        "<i>\"\\\x01</i><span> </span>",
        {"=h2", "'Oak desk'"}, {"=div", "'a b c d e f'"}, {"=script", "'track( )'"},
        {"=title", "'t'"}, {"=h2::text", "' Oak\\n  d'"}, {"=i", "'\\'\\\\\\u0001'"},
        {"=span", "''"});
}

static void white_space_collapses_wherever_it_falls(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GRegex) runs = g_regex_new("\\s+", 0, 0, NULL);
    for (int round = 0; round < 3000; round++) {
        char text[80] = "";
        for (int i = 0; i < round % 80; i++)
            text[i] = " \n\tabcdefgh"[g_rand_int_range(random, 0, 4 + round % 7)];
        g_autofree char *wanted = g_regex_replace_literal(runs, text, -1, 0, " ", 0, NULL);
        g_autoptr(GString) out = g_string_new(NULL);
        VisibleText_append_collapsed(text, out);
        assert_string_equal(out->str, g_strstrip(wanted));
    }
}

static void check_number(const char *text, const char *language, const char *wanted) {
    GString *out = g_string_new(NULL);
    if (!Number_append_first(text, strlen(text), language, out))
        g_string_append(out, "null");
    assert_json(g_string_free(out, FALSE), wanted, text);
}

static void numbers_in_any_language(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"$1,299.50", "1299.5"},
        {"1.299,50 €", "1299.5"},
        {"1\u202F299,50", "1299.5"},
        {"1 299 000 Kč", "1299000"},
        {"CHF 1'299.–", "1299"},
        {"₹12,34,567.80", "1234567.8"},
        {"1.234.567", "1234567"},
        {"1,234,567", "1234567"},
        {"4,5 von 5", "4.5"},
        {"0,125", "0.125"},
        {"1234.567", "1234.567"},
        {"3.14159", "3.14159"},
        {"\u22125 °C", "-5"},
        {"-$5.00", "-5"},
        {"€-5", "-5"},
        {"SKU-12", "12"},
        {"10-20", "10"},
        {"from - 7", "7"},
        {"No.5", "5"},
        {"only .5", "0.5"},
        {"more...5", "5"},
        {"007", "7"},
        {"-0.0", "0"},
        {"100", "100"},
        {"in 2024.", "2024"},
        {"1,2,3", "1"},
        {"12 34", "12"},
        {"1.5e-3 m", "1.5e-3"},
        {"2em", "2"},
        {"5e3a", "5"},
        {"￥１２８０円", "1280"},
        {"气温-3度", "-3"},
        {"٤٢", "42"},
        {"9007199254740993", "9007199254740993"},
        {"free", "null"},
        {"", "null"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        check_number(CASES[i][0], NULL, CASES[i][1]);
        check_number(CASES[i][0], "de", CASES[i][1]);
    }
    g_autofree char *endless = repeated("", "1", 500, "");
    check_number(endless, NULL, "null");
}

static void the_language_settles_what_is_ambiguous(void **state G_GNUC_UNUSED) {
    static const char *const POINT[] = {NULL, "", "en-US", "zh-Hans-CN", "de-CH", "es_MX", "d"};
    static const char *const COMMA[] = {"de", "DE-at", "pt_BR", "es", "sr-Latn-RS", "en-ZA"};
    for (size_t i = 0; i < G_N_ELEMENTS(POINT); i++) {
        check_number("1.299", POINT[i], "1.299");
        check_number("1,299", POINT[i], "1299");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(COMMA); i++) {
        check_number("1.299", COMMA[i], "1299");
        check_number("1,299", COMMA[i], "1.299");
    }
    CHECK_FIELDS(HTML, "<html lang=de><p>1.299 €", {":number=p", "1299"},
                 {":number=re:<p>(.*)", "1299"}, {":number=xpath:1.299", "1.299"},
                 {":number=xpath:true()", "null"});
    CHECK_FIELDS(JSON, "[1.299, \"2 kg\", null, [3]]", {":number[]=$[*]", "[1.299,2,null,null]"});
}

static void numbers_read_back_however_they_are_grouped(void **state G_GNUC_UNUSED) {
    static const char *const STYLES[][3] = {
        {",", ".", "en"}, {".", ",", "de"}, {"\u00A0", ",", "fr"}, {"", ".", "ja"}};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (size_t i = 0; i < 4000; i++) {
        const char *const *style = STYLES[i % G_N_ELEMENTS(STYLES)];
        g_autoptr(GString) wanted = g_string_new(NULL);
        g_string_printf(wanted, "%u", g_rand_int(random) >> g_rand_int_range(random, 0, 32));
        g_autoptr(GString) text = g_string_new(wanted->str);
        for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
            g_string_insert(text, at, style[0]);
        if (g_rand_boolean(random)) {
            int fraction = g_rand_int_range(random, 0, 120) * 10 + 1;
            g_string_append_printf(wanted, ".%d", fraction);
            g_string_append_printf(text, "%s%d", style[1], fraction);
        }
        check_number(text->str, style[2], wanted->str);
    }
}

static void urls(void **state G_GNUC_UNUSED) {
    CHECK_FIELDS(
        "text/html; charset=latin1",
        "<base href=/b/><p><a href=' x?q=\xE9#a b '><b>1</b></a></p><img src=//cdn.test/i.png>"
        "<a href=mailto:me@site.test></a><a href='http://[1/'></a><a href=''></a><i>Next</i><u>/u</u>",
        {":url[]=a::attr(href)",
         "['http://site.test/b/x?q=%E9#a%20b','mailto:me@site.test',null,null]"},
        {":url=p", "'http://site.test/b/x?q=%E9#a%20b'"},
        {":url=b", "'http://site.test/b/x?q=%E9#a%20b'"}, {":url=img", "'http://cdn.test/i.png'"},
        {":url=i", "null"}, {":url=u", "'http://site.test/u'"});
    CHECK_FIELDS(JSON, "[\"..\\/x\", 1]", {":url[]=$.*", "['http://site.test/x',null]"});
}

static void html(void **state G_GNUC_UNUSED) {
    CHECK_FIELDS(
        HTML,
        "<DIV title='\"<&nbsp;'>a&amp;&nbsp;©<br><a href='é x'></a><!--c--><script>a<b</script></div>"
        "<svg><style>&lt;b></style></svg><template><b>t</b></template>",
        {":html=div",
         "'<div title=\\'&quot;&lt;&nbsp;\\'>a&amp;&nbsp;©<br><a href=\\'é x\\'></a><!--c-->"
         "<script>a<b</script></div>'"},
        {":html=svg", "'<svg><style>&lt;b&gt;</style></svg>'"}, {":html=a::attr(href)", "'é x'"},
        {":html=template", "'<template><b>t</b></template>'"});
}

static void markdown(void **state G_GNUC_UNUSED) {
    static const char *const CASES[][2] = {
        {"<h1>A <i>b</i><br>c</h1><p>d<br>e<br><br>f<hr><h6>g</h6><h2></h2>",
         "# A *b* c\n\nd  \ne\n\nf\n\n***\n\n###### g"},
        {"<b> a <b>b</b> </b>c<em></em> <del>d</del><script>no</script>", "**a b** c ~~d~~"},
        {"<ul><li>a<ol><li>b<li>c</ol><li><li>d</ul>e", "- a\n  1. b\n  2. c\n- d\n\ne"},
        {"<ol start=9><li><p>a<p>b<li><pre>c\n d</pre></ol>",
         "9. a\n\n   b\n\n10. ```\n    c\n     d\n    ```"},
        {"a<blockquote><p>b<ul><li>c</ul></blockquote>d", "a\n\n> b\n>\n> - c\n\nd"},
        {"<pre><code class='x language-c'>a  *b\n\n```<br>c\n</code></pre>",
         "````c\na  *b\n\n```\nc\n````"},
        {"<b>注意：</b>这 a<i>(b)</i>, <b>c</b><b>d&nbsp;</b>e<b>f</b>g © <tt>h</tt><tt>i</tt>",
         "**注意：** 这 a *(b)*, **c** **d** e**f**g © `h` `i`"},
        {"<code>a_*</code> <kbd>`</kbd>", "`a_*` `` ` ``"},
        {"Go!<a href='../a(1)#f'>b <img src=i alt='[c]'></a> <a href=javascript:f()>d</a><a href=e></a>",
         "Go\\![b ![\\[c\\]](http://site.test/dir/i)](http://site.test/a%281%29#f) d"},
        {"<a href=/x><h2>a</h2><p>b</p></a>",
         "## [a](http://site.test/x)\n\n[b](http://site.test/x)"},
        {"<p># a_b _c_ *d* &lt;e> &amp;amp; f&amp;g<p>1. h<p>- i<p>1.5",
         "\\# a_b \\_c\\_ \\*d\\* \\<e> \\&amp; f&g\n\n1\\. h\n\n\\- i\n\n1.5"},
        {"<table><caption>t</caption><tr><th>a<th>b|<tr><td rowspan=2><p>c<p>d<td><td>e<tr><td colspan=2><code>|</code></table>",
         "t\n\n| a | b\\| | |\n| --- | --- | --- |\n| c d | | e |\n| | `\\|` | |"},
        {"<b><table><tr><td><a href=/x>a</a><td>b</table>c",
         "| [a](http://site.test/x) | b |\n| --- | --- |\n\n**c**"},
        {"<table><tr><td><h1>a</h1><td>b</table>", "# a\n\nb"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *value = value_of(":markdown=body", HTML, CASES[i][0]);
        g_autoptr(GString) wanted = g_string_new(NULL);
        JsonText_append_string(wanted, CASES[i][1], strlen(CASES[i][1]));
        assert_string_equal(value, wanted->str);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_what_a_reader_sees),
        cmocka_unit_test(white_space_collapses_wherever_it_falls),
        cmocka_unit_test(numbers_in_any_language),
        cmocka_unit_test(the_language_settles_what_is_ambiguous),
        cmocka_unit_test(numbers_read_back_however_they_are_grouped),
        cmocka_unit_test(urls),
        cmocka_unit_test(html),
        cmocka_unit_test(markdown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
