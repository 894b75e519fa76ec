// Links, assets, title and the rest, which must be the same with a tree and without.
#include "dump.h"
#include "soundness.h"
#include "support/testing.h"

static void check(const char *page, bool assets, const char *wanted) {
    g_autoptr(HtmlParser) parser = HtmlParser_new();
    HtmlOutline outline;
    HtmlParser_scan(parser, page, strlen(page), assets, &outline);
    g_autofree char *scanned = dump_outline(&outline);
    assert_non_null(HtmlParser_parse(parser, page, strlen(page), assets, &outline, NULL));
    g_autofree char *built = dump_outline(&outline);
    if (strcmp(scanned, wanted) != 0 || strcmp(built, wanted) != 0)
        fail_msg("%s\nwanted \"%s\", scanned \"%s\", built \"%s\"", page, wanted, scanned, built);
}

static void expect(const char *page, const char *wanted) {
    check(page, false, wanted);
}

static void links(G_GNUC_UNUSED void **state) {
    expect("", "");
    expect("<a href=1><A HREF='2'><area href = \"3\"><iframe src=4></iframe><a name=x>", "1 2 3 4");
    expect("<a href=1 href=2><a title='>' href=3/><a x=\"a href=no\" href=4>", "1 3/ 4");
    expect("<a =\"x href=1 \"><a b=\"\"=\"><a href=2>\">", "1 2");
    expect("<a href='?a=1&amp;b&copy=3&#38;d&copy'>", "?a=1&b&copy=3&d©");
    expect("<a href=1><a href><iframe src=''></iframe><a href=2><a href='cut", "1  2");
    expect("<p><a href=1>one<p>reopened", "1");
    expect("<img src=no><link rel=stylesheet href=no>", "");
}

static void text_that_looks_like_links(G_GNUC_UNUSED void **state) {
    expect("<!-- <a href=no> --><!--><a href=1><? <a href=no><a href=2>", "1 2");
    expect("<script>'<a href=no></scripty>'</script ><a href=1>", "1");
    expect("<script><!--<script></script><a href=no></script><a href=1>", "1");
    expect("<textarea><a href=no></textarea><style><a href=no></style><a href=1>", "1");
    expect("<iframe><a href=no></iframe><xmp><a href=no></xmp><plaintext><a href=no>", "");
    expect("<![CDATA[><a href=1>]]>", "1");
    expect("<noscript><a href=1></noscript><select><a href=2></select>", "1 2");
}

static void templates_are_inert(G_GNUC_UNUSED void **state) {
    expect("<template><template></template><a href=no><title>no</title></template><a href=1>", "1");
    expect("</template><template><base href=no><html lang=no></template>", "");
    expect("<template><col><script></template><a href=1></script>", "1");
}

static void frames(G_GNUC_UNUSED void **state) {
    expect("<frameset><frame src=1><a href=no><textarea><frame src=2></frameset>", "1 2");
    expect("<frameset><noframes><frame src=no></noframes></frameset><frame src=no>", "");
    expect("text<frameset><frame src=no><a href=1>", "1");
}

static void svg_and_mathml(G_GNUC_UNUSED void **state) {
    expect("<svg><title>no</title><a href=1 /><a xlink:href=2></svg><title>T</title>",
           "title=T 1 2");
    expect("<svg><style><a href=1></style><![CDATA[><a href=no>]]></svg>", "1");
    expect("<svg/><style><a href=no></style><svg x=y/><style><a href=1>", "1");
    expect("<div><svg></div><style><a href=no></style>", "");
    expect("<svg></div><style><a href=1></style>", "1");
    expect("<svg><g><p><style><a href=no></style>", "");
    expect("<svg><foreignObject><a href=1><style><a href=no></style>", "1");
    expect("<math><a href=no></a><mtext><a href=1>", "1");
}

static void title_base_and_language(G_GNUC_UNUSED void **state) {
    expect("<title>\r\n a &amp;\t <b> </title><title>no</title>", "title=a & <b>");
    expect("<title></title>", "title=");
    expect("<title>cut", "title=cut");
    expect("<base target=x><base href=1><base href=2>", "base=1");
    expect("<html><p><html lang=de><html lang=fr>", "lang=de");
}

static void meta_tags(G_GNUC_UNUSED void **state) {
    expect("<meta http-equiv=Refresh content='0; URL = \"a b\" c'>", "a b");
    expect("<meta content=' 1.5,url=1' http-equiv=refresh><meta http-equiv=refresh content='0 u'>",
           "1 u");
    expect("<meta http-equiv=refresh content=5><meta http-equiv=refresh content=url=no>", "");
    expect("<meta http-equiv=refresh><meta name=robots>", "");
    expect("<meta name=ROBOTS content='noindex,NoFollow'>", "nofollow");
    expect("<meta name=crawltop content=none>", "nofollow");
    expect("<meta name=otherbot content=nofollow><meta name=robots content=noindex>", "");
    expect("<meta name=robots content='max-image-preview:none'>", "");
    expect("<meta name=robots content='index, max-image-preview: none'>", "");
    expect("<meta name=robots content='noindex nofollow'>", "nofollow");
}

static void assets(G_GNUC_UNUSED void **state) {
    check("<img src=1 srcset='2 1x,3, a,b 2x (c, d) ,4'><a href=5>", true, "+1 +2 +3 +a,b +4 5");
    check("<script src=1></script><video src=2 poster=3><source src=4 srcset=5><track src=6>", true,
          "+1 +2 +3 +4 +5 +6");
    check("<audio src=1><embed src=2><object data=3><image src=4><img src=''>", true,
          "+1 +2 +3 +4");
    check("<link rel='Shortcut Icon' href=1><link rel=preload imagesrcset=2><link href=no>"
          "<link rel=preconnect href=no><link rel=dns-prefetch href=no>",
          true, "+1 +2");
}

static const char *pick(GRand *random, const char *const *choices, size_t count) {
    return choices[g_rand_int_range(random, 0, (int)count)];
}
#define PICK(random, choices) pick(random, choices, G_N_ELEMENTS(choices))

static void append_soup(GString *page, GRand *random) {
    // clang-format off
    static const char *const tags[] = {
        "a", "a", "a", "svg", "svg", "math", "title", "style", "script", "textarea", "template",
        "foreignObject", "desc", "mi", "annotation-xml", "mglyph", "g", "frameset", "frame",
        "noframes", "noscript", "iframe", "table", "tr", "td", "col", "caption", "select", "option",
        "selectedcontent", "p", "div", "b", "font", "nobr", "li", "form", "button", "object",
        "html", "head", "body", "base", "img", "br", "input"};
    static const char *const endings[] = {
        ">", ">", ">", "/>", " href=1>", " href=\"2\" src='3'>", " lang=x color>", " x=y/>",
        " encoding=text/html>", " selected>", " a=\">\"/>", " =\">", " href=\"&amp;\"=\">"};
    static const char *const others[] = {
        "x", " ", "\r\n", "é&not", "<!--", "-->", "<![CDATA[", "]]>", "<", "</>", "\"", "<?"};
    // clang-format on
    int choice = g_rand_int_range(random, 0, 40);
    if (choice == 0)
        g_string_append_c(page, '\0');
    else if (choice < 7)
        g_string_append(page, PICK(random, others));
    else
        g_string_append_printf(page, choice < 28 ? "<%s%s" : "</%s%s", PICK(random, tags),
                               PICK(random, endings));
}

static void any_soup_reads_alike_both_ways(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(HtmlParser) builder = HtmlParser_new();
    g_autoptr(HtmlParser) scanner = HtmlParser_new();
    for (int round = 0; round < 30000; round++) {
        g_autoptr(GString) page = g_string_new(NULL);
        for (int pieces = g_rand_int_range(random, 1, 40); pieces > 0; pieces--)
            append_soup(page, random);
        const char *fault = find_fault(builder, scanner, page->str, page->len);
        if (fault)
            fail_msg("%s in round %d: %s", fault, round, page->str);
    }
}

// Mostly tags that the scan skims, with stray pieces of syntax at every offset in its blocks.
static void odd_quoting_reads_alike_both_ways(G_GNUC_UNUSED void **state) {
    static const char *const pieces[] = {
        "<p x=\"1\">", "</p>", "<p ", "<p x",        "</p ",  "=\"",   "='", "=",
        " ",           "\n",   "\"",  "'",           ">",     "/",     "<",  "<!--",
        "-->",         "<?",   "é",   "<A\thref=1>", "<xmp>", "</xmp>"};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(HtmlParser) builder = HtmlParser_new();
    g_autoptr(HtmlParser) scanner = HtmlParser_new();
    for (int round = 0; round < 30000; round++) {
        g_autoptr(GString) page = g_string_new(NULL);
        for (int count = 0; count < 12; count++) {
            g_string_append(page, PICK(random, pieces));
            if (g_rand_int_range(random, 0, 4) == 0)
                g_string_append_printf(page, "%0*d", g_rand_int_range(random, 1, 140), 0);
        }
        g_string_append_printf(page, "><a href=2>%70s", "");
        const char *fault = find_fault(builder, scanner, page->str, page->len);
        if (fault)
            fail_msg("%s in round %d: %s", fault, round, page->str);
    }
}

static void append_ordinary(GString *page, GRand *random, int depth) {
    static const char *const wrappers[][2] = {
        {"<div class='a>b'>", "</div>"},
        {"<ul><li>", "</ul>"},
        {"<table><tr><td>", "</table>"},
        {"<b>", "</b>"},
        {"<noscript>", "</noscript>"},
        {"<template>", "</template>"},
        {"<svg><foreignObject><div>", "</div></foreignObject></svg>"},
    };
    static const char *const leaves[] = {
        "<a href=\"/%d?a&amp;b\">text</a>",
        "<area href=%d>",
        "<iframe src='%d'><a href=no></iframe>",
        "<script>'<a href=%d>'</script>",
        "<textarea><a href=%d></textarea>",
        "<!-- <a href=%d> -->",
        "<svg><title>icon</title><a href=%d><path/></a></svg>",
        "<p>%d < 2</p>",
    };
    for (int count = g_rand_int_range(random, 1, 5); count > 0; count--) {
        if (depth == 0 || g_rand_boolean(random)) {
            g_string_append_printf(page, PICK(random, leaves), g_rand_int_range(random, 0, 1000));
            continue;
        }
        const char *const *wrapper = wrappers[g_rand_int_range(random, 0, G_N_ELEMENTS(wrappers))];
        g_string_append(page, wrapper[0]);
        append_ordinary(page, random, depth - 1);
        g_string_append(page, wrapper[1]);
    }
}

static void ordinary_links_are_those_in_the_tree(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(HtmlParser) parser = HtmlParser_new();
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) page = g_string_new("<!doctype html><body>");
        append_ordinary(page, random, 4);
        HtmlOutline outline;
        HtmlParser_scan(parser, page->str, page->len, false, &outline);
        g_autofree char *scanned = dump_outline(&outline);
        g_autofree char *selected =
            dump_xpath(HtmlParser_parse(parser, page->str, page->len, false, &outline, NULL),
                       "//a/@href | //area/@href | //iframe/@src");
        assert_string_equal(scanned, selected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links),
        cmocka_unit_test(text_that_looks_like_links),
        cmocka_unit_test(templates_are_inert),
        cmocka_unit_test(frames),
        cmocka_unit_test(svg_and_mathml),
        cmocka_unit_test(title_base_and_language),
        cmocka_unit_test(meta_tags),
        cmocka_unit_test(assets),
        cmocka_unit_test(any_soup_reads_alike_both_ways),
        cmocka_unit_test(odd_quoting_reads_alike_both_ways),
        cmocka_unit_test(ordinary_links_are_those_in_the_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
