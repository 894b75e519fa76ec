// URL patterns and sitemaps.
#include "support/testing.h"

#include "crawl/source/pattern.h"
#include "crawl/source/sitemap.h"
#include "packing.h"

#include <string.h>

static void patterns_expand_with_the_last_part_fastest(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"/[8-10]", "/8 /9 /10"},
        {"/[008-100:45]", "/008 /053 /098"},
        {"[a-e:2][Y-Z]", "aY aZ cY cZ eY eZ"},
        {"{a,,b\\,c}[1-2]x", "a1x a2x 1x 2x b,c1x b,c2x"},
        {"http://[::1]:8/[0-1]?a[]=1", "http://[::1]:8/0?a[]=1 http://[::1]:8/1?a[]=1"},
        {"\\[1-2\\]\\{a,b\\}\\x", "[1-2]{a,b}\\x"},
        {"[18446744073709551613-18446744073709551614]",
         "18446744073709551613 18446744073709551614"},
    };
    g_autoptr(GString) one = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Pattern) pattern = Pattern_parse(cases[i][0], NULL);
        g_autoptr(GString) all = g_string_new(NULL);
        for (uint64_t index = 0; index < Pattern_count(pattern); index++) {
            Pattern_expand(pattern, index, one);
            g_string_append_printf(all, index ? " %s" : "%s", one->str);
        }
        assert_string_equal(all->str, cases[i][1]);
    }
}

static void other_brackets_are_literal(void **state G_GNUC_UNUSED) {
    static const char *const cases[] = {"",
                                        "http://[2001:db8::1]/",
                                        "?a[]=1&b[0]=2&c[first-name]=3",
                                        "/[1-2",
                                        "/[a-Z]",
                                        "/{id}",
                                        "/{a,b",
                                        "?q={\"a\":1,\"b\":2}"};
    g_autoptr(GString) url = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Pattern) pattern = Pattern_parse(cases[i], NULL);
        assert_true(Pattern_is_literal(pattern) && Pattern_count(pattern) == 1);
        Pattern_expand(pattern, 0, url);
        assert_string_equal(url->str, cases[i]);
    }
}

static void bad_patterns_are_explained(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"/[9-1]", "[9-1] runs backwards"},
        {"/[1-9:0]", "step of 0"},
        {"/[1-99999999999999999999]", "too large"},
        {"/[0-2147483648]", "more than 2,147,483,648"},
        {"/[1-65536][1-65536][1-65536][1-65536]", "more than"},
        {"/{a,[1-2]}", "inside braces"},
        {"/{a,{b,c}}", "inside other braces"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(Pattern_parse(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void a_run_shares_its_host(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *text;
        uint64_t run;
    } cases[] = {
        {"http://h/[1-5][1-2]", 10},   {"h?p=[1-5]", 5},
        {"http://h[1-3]/[1-5]", 5},    {"http://h:[81-83]", 1},
        {"{http,https}://h/[1-5]", 5}, {"{http://a/,http://b/}[1-5]", 5},
        {"http://h{/a,/b}[1-5]", 10},  {"http://{a,b}", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Pattern) pattern = Pattern_parse(cases[i].text, NULL);
        assert_int_equal(Pattern_run_length(pattern), cases[i].run);
    }
}

static void note_entry(const char *url, size_t length, bool is_sitemap, void *context) {
    const char *shown = g_str_has_prefix(url, "http://h/") ? url + 8 : url;
    assert_int_equal(strlen(url), length);
    g_string_append_printf(context, "%s%s ", is_sitemap ? "map:" : "", shown);
}

// The entries of a sitemap, then its error.
static char *read_sitemap(const char *body, size_t length) {
    GString *found = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    if (!Sitemap_read("http://h/s.xml", body, length, note_entry, found, &error))
        g_string_append(found, error->message);
    return g_strchomp(g_string_free(found, FALSE));
}

#define ENTRY "<url><loc>http://h/a</loc></url>"

static void sitemaps_of_every_kind(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"\uFEFF\n\n<?xml version='1.0'?><urlset xmlns='urn:s'><url><loc>\n http://h/a?x=1&amp;y=2\n"
         "</loc></url><url><loc><![CDATA[/b?x&y]]></loc></url><url><loc> </loc></url></urlset>",
         "/a?x=1&y=2 /b?x&y"},
        {"<urlset><url><image:image><image:loc>/i</image:loc></image:image><image:loc>/j</image:loc>"
         "<loc>/a</loc></url><url><loc>file:///x</loc></url></urlset><script>if (a<b)",
         "/a"},
        {"<s:sitemapindex xmlns:s='urn:s'><s:sitemap><s:loc>/1.xml</s:loc></s:sitemap></s:sitemapindex>",
         "map:/1.xml"},
        {"<?xml version='1.0' encoding='latin1'?><urlset><url><loc>/\xE9</loc></url></urlset>",
         "/%C3%A9"},
        {"<urlset/>", ""},
        {"\uFEFF\uFEFF\n\uFEFF<?xml version='1.0'?><urlset>" ENTRY "</urlset>", "/a"},
        {"<urlset><url><loc>/b?x=1&copy=2&amp;z&</loc></url></urlset>", "/b?x=1&copy=2&z&"},
        {"<!DOCTYPE urlset SYSTEM 'absent.dtd'><urlset><url><loc>/&eacute;?&e;</loc></url></urlset>",
         "/%C3%A9?&e;"},
        {"<feed><entry><title>a&nbsp;b</title><link href='/a?x&y'/></entry></feed>", "/a?x&y"},
        {"<rss><channel><link>/</link><image><link>/i</link></image><item><link>/a</link></item>"
         "</channel></rss>",
         "/a"},
        {"<feed><link href='/'/><entry><link href='/e' rel='edit'/><link href='/a?x&amp;y'/></entry></feed>",
         "/a?x&y"},
        {"http://h/a\r\n\r\n http://h/b", "/a /b"},
        {"User-agent: *\nDisallow: /x\nSITEMAP: http://h/1.xml # main\nSitemap:/2.xml",
         "map:/1.xml map:/2.xml"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *plain = read_sitemap(cases[i][0], strlen(cases[i][0]));
        assert_string_equal(plain, cases[i][1]);
        g_autoptr(GString) gzip = Packing_apply(PACK_GZIP, cases[i][0], strlen(cases[i][0]));
        g_autofree char *unpacked = read_sitemap(gzip->str, gzip->len);
        assert_string_equal(unpacked, cases[i][1]);
    }
}

static void faulty_sitemaps_are_explained(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"", "it holds neither"},
        {"User-agent: *\nDisallow:", "it holds neither"},
        {"<!DOCTYPE html><p>Not found", "it is an HTML page"},
        {"<error>no</error>", "it is XML, but no sitemap"},
        {"<urlset>" ENTRY "<url><loc>http://h/cut", "/a its XML is"},
        {"\n<urlset>" ENTRY "\n<url><loc>/b?x=1&y=2</url></urlset>",
         "/a its XML is malformed at line 3"},
        {"<!DOCTYPE urlset [<!ENTITY e SYSTEM 'absent.txt'>]><urlset>" ENTRY "</urlset>",
         "it declares XML entities"},
        {"<!DOCTYPE urlset [<!ENTITY e 'x'>]><urlset>" ENTRY "</urlset>",
         "it declares XML entities"},
        {"\x1F\x8B\x08", "its gzip stream is cut off"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *got = read_sitemap(cases[i][0], strlen(cases[i][0]));
        if (!g_str_has_prefix(got, cases[i][1]))
            fail_msg("%s gave: %s", cases[i][0], got);
    }
}

static void a_sitemap_may_be_large_but_not_past_the_limit(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) text = g_string_new("<urlset>");
    for (int i = 0; i < 50000; i++)
        g_string_append(text, ENTRY);
    g_string_append(text, "</urlset>");
    g_autofree char *all = read_sitemap(text->str, text->len);
    assert_int_equal(strlen(all), 50000 * strlen("/a ") - 1);

    g_autoptr(GString) member = Packing_apply(PACK_GZIP, text->str, text->len);
    g_autoptr(GString) bomb = g_string_new(NULL);
    for (size_t size = 0; size <= SITEMAP_MOST_BYTES; size += text->len)
        g_string_append_len(bomb, member->str, (gssize)member->len);
    g_autofree char *refusal = read_sitemap(bomb->str, bomb->len);
    assert_contains(refusal, "larger than the 50M");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_expand_with_the_last_part_fastest),
        cmocka_unit_test(other_brackets_are_literal),
        cmocka_unit_test(bad_patterns_are_explained),
        cmocka_unit_test(a_run_shares_its_host),
        cmocka_unit_test(sitemaps_of_every_kind),
        cmocka_unit_test(faulty_sitemaps_are_explained),
        cmocka_unit_test(a_sitemap_may_be_large_but_not_past_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
