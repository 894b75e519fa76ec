#include "support/testing.h"

#include "page/url.h"

#include <string.h>

#define BASE "https://example.com/a/b/c?q=1"

static char *resolve(const char *link, const char *charset) {
    Url base = Url_split(BASE, strlen(BASE));
    g_autoptr(GString) out = g_string_new("kept ");
    const Charset *encoding = charset ? Charset_for_label(charset, strlen(charset)) : NULL;
    bool ok = Url_resolve(&base, link, strlen(link), encoding, out);
    assert_true(g_str_has_prefix(out->str, "kept "));
    assert_int_equal(ok, out->len > 5);
    return g_strdup(out->str + 5);
}

static void links_resolve_as_in_a_browser(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"", BASE},
        {"#top", BASE},
        {"?p=2", "https://example.com/a/b/c?p=2"},
        {"d", "https://example.com/a/b/d"},
        {".", "https://example.com/a/b/"},
        {"../../../../d", "https://example.com/d"},
        {"d/%2E%2e/e/..", "https://example.com/a/b/"},
        {"...", "https://example.com/a/b/..."},
        {" \n/x y\t/\r\nz ", "https://example.com/x%20y/z"},
        {"\\x\\y?a\\b", "https://example.com/x/y?a\\b"},
        {"//Other.EXAMPLE:443", "https://other.example/"},
        {"https:d", "https://example.com/a/b/d"},
        {"http:d", "http://d/"},
        {"HTTP://u:p@host:0080/é?é'#é", "http://host/%C3%A9?%C3%A9%27"},
        {"http://bücher.example", "http://xn--bcher-kva.example/"},
        {"http://0x7f.1:81", "http://127.0.0.1:81/"},
        {"http://[0:0::FFFF:1.2.3.4]:8/", "http://[::ffff:102:304]:8/"},
        {"1:2", "https://example.com/a/b/1:2"},
        {"mailto:a@example.com", ""},
        {"java\nscript:void(0)", ""},
        {"httpx://host/", ""},
        {"http://a b/", ""},
        {"http://host:65536/", ""},
        {"http://1.2.3.256/", ""},
        {"http://[/", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *got = resolve(cases[i][0], NULL);
        assert_string_equal(got, cases[i][1]);
    }
}

static void only_the_query_is_in_the_pages_charset(void **state G_GNUC_UNUSED) {
    g_autofree char *got = resolve("/é?é=☃", "latin1");
    assert_string_equal(got, "https://example.com/%C3%A9?%E9=%26%239731%3B");
}

static void a_location_keeps_its_raw_bytes(void **state G_GNUC_UNUSED) {
    Url base = Url_split(BASE, strlen(BASE));
    g_autoptr(GString) out = g_string_new(NULL);
    assert_true(Url_resolve_location(&base, "/caf\xE9?\xFF", out));
    assert_string_equal(out->str, "https://example.com/caf%E9?%FF");
}

static void typed_urls_get_a_scheme(void **state G_GNUC_UNUSED) {
    static const char *const cases[][3] = {
        {"example.com", "https://example.com/"},
        {" example.com/a:b@c ", "https://example.com/a:b@c"},
        {"//example.com", "https://example.com/"},
        {"example.com:8080/a", "http://example.com:8080/a"},
        {"example.com:80", "http://example.com/"},
        {"example.com:443", "https://example.com/"},
        {"localhost", "http://localhost/"},
        {"App.Localhost/x", "http://app.localhost/x"},
        {"127.0.0.2", "http://127.0.0.2/"},
        {"127.example.com", "https://127.example.com/"},
        {"[::1]/x", "http://[::1]/x"},
        {"https://localhost:8443", "https://localhost:8443/"},
        {"http://me:p%40ss:%@example.com", "http://example.com/", "me:p@ss:%"},
        {"http://me@example.com", "http://example.com/", "me:"},
        {"http://:@example.com", "http://example.com/"},
        {"http://me:secret@bad host/", ""},
        {"ftp://example.com", ""},
        {"file:///tmp/x", ""},
        {"mailto:me", ""},
        {"me@example.com", ""},
        {"/a/path", ""},
        {"./a.html", ""},
        {"12.5", ""},
        {"", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) out = g_string_new(NULL);
        g_autofree char *credentials = NULL;
        assert_int_equal(Url_from_user(cases[i][0], out, &credentials), *cases[i][1] != '\0');
        assert_string_equal(out->str, cases[i][1]);
        assert_int_equal(g_strcmp0(credentials, cases[i][2]), 0);
    }
}

static void a_url_splits_into_its_parts(void **state G_GNUC_UNUSED) {
    Url url = Url_split("http://[::1]:81/a?b/c", 21);
    assert_true(!url.https && url.host == 7 && url.host_end == 12 && url.path == 15);
    assert_int_equal(url.query, 17);
    url = Url_split("https://10.0.0.1/a:1", 20);
    assert_true(url.https && url.host == 8 && url.host_end == 16 && url.path == 16);
    assert_int_equal(url.query, 20);
}

static void parameters_are_escaped(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) url = g_string_new("http://h/");
    Url_add_param(url, "q=a b&c=é#");
    Url_add_param(url, "flag");
    assert_string_equal(url->str, "http://h/?q=a%20b%26c%3D%C3%A9%23&flag");
}

static void a_clean_url_resolves_to_itself(void **state G_GNUC_UNUSED) {
    static const char *const pieces[] = {"http:", "https:", "//", "/",  "\\", ".", "..", "%2e",
                                         "%",     "?",      "#",  "@",  ":",  "8", "0x", "a",
                                         "É",     "\xFF",   " ",  "\n", "[",  "]", "::", "^"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int resolved = 0;
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) link = g_string_new(NULL);
        for (int n = g_rand_int_range(random, 1, 9); n; n--)
            g_string_append(link, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *once = resolve(link->str, NULL);
        if (!*once)
            continue;
        g_autofree char *twice = resolve(once, NULL);
        assert_string_equal(twice, once);
        assert_true(g_str_is_ascii(once) && !strpbrk(once, " \n#"));
        resolved++;
    }
    assert_true(resolved > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_resolve_as_in_a_browser),
        cmocka_unit_test(only_the_query_is_in_the_pages_charset),
        cmocka_unit_test(a_location_keeps_its_raw_bytes),
        cmocka_unit_test(typed_urls_get_a_scheme),
        cmocka_unit_test(a_url_splits_into_its_parts),
        cmocka_unit_test(parameters_are_escaped),
        cmocka_unit_test(a_clean_url_resolves_to_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
