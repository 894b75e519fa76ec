// The public cases for URLs and robots.txt. They name outside hosts, which are only parsed.
#include "support/testing.h"

#include "crawl/robots.h"
#include "page/url.h"

#include <cJSON.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

// cJSON ends a string at \u0000, so that is read as a character that no case holds.
#define NUL_STAND_IN "\uE0FF"

static cJSON *load(const char *name) {
    g_autofree char *path = g_build_filename(getenv("CRAWLTOP_SUITES"), name, NULL), *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autoptr(GString) json = g_string_new(text);
    g_string_replace(json, "\\u0000", NUL_STAND_IN, 0);
    cJSON *cases = cJSON_Parse(json->str);
    assert_non_null(cases);
    return cases;
}

static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

// The clean URL, or "" if there is none.
static char *resolve(const char *base_text, const char *input, const Charset *charset) {
    g_autoptr(GString) link = g_string_new(NULL);
    for (const char *at = input; *at; at++) {
        bool is_nul = g_str_has_prefix(at, NUL_STAND_IN);
        g_string_append_c(link, is_nul ? '\0' : *at);
        at += is_nul ? strlen(NUL_STAND_IN) - 1 : 0;
    }
    g_autofree char *clean_base = base_text ? resolve(NULL, base_text, NULL) : g_strdup("");
    Url base = *clean_base ? Url_split(clean_base, strlen(clean_base)) : (Url){0};
    GString *out = g_string_new(NULL);
    Url_resolve(*clean_base ? &base : NULL, link->str, link->len, charset, out);
    return g_string_free(out, FALSE);
}

static bool differs(const char *input, const char *got, const char *wanted) {
    if (strcmp(got, wanted) != 0)
        print_error("%s gave \"%s\", not \"%s\"\n", input, got, wanted);
    return strcmp(got, wanted) != 0;
}

// Every case is run: those that fail or have another scheme must give no URL.
static void wpt_urls(void **state G_GNUC_UNUSED) {
    g_autoptr(cJSON) cases = load("wpt-url/urltestdata.json");
    int resolved = 0, refused = 0, wrong = 0;
    for (const cJSON *item = cases->child; item; item = item->next) {
        const char *input = text_of(item, "input"), *href = text_of(item, "href");
        if (!input)
            continue;
        g_autofree char *wanted = g_strdup("");
        if (href && Url_has_scheme(href, strlen(href))) {
            const char *path = strchr(href + strlen("https://"), '/');
            g_free(wanted);
            wanted = g_strdup_printf("%s//%s%.*s", text_of(item, "protocol"), text_of(item, "host"),
                                     (int)strcspn(path, "#"), path);
        }
        g_autofree char *got = resolve(text_of(item, "base"), input, NULL);
        wrong += differs(input, got, wanted);
        ++*(*wanted ? &resolved : &refused);
    }
    print_message("%d URLs resolved and %d refused\n", resolved, refused);
    assert_true(resolved > 200 && refused > 200);
    assert_int_equal(wrong, 0);
}

// UTS #46 changed the mapping of these in Unicode 15.1 and 16.
static bool needs_newer_icu(const char *input) {
    static const char *const hosts[] = {
        "look\u180Eout.net", "look\u206Bout.net", "\u04C0.com",     "\U0002F868.com",
        "\u2183.com",        "\u1E9E.com",        "\u1E9E.foo.com", NULL};
    UVersionInfo unicode;
    u_getUnicodeVersion(unicode);
    return unicode[0] < 16 && g_strv_contains(hosts, input);
}

static void wpt_international_hosts(void **state G_GNUC_UNUSED) {
    g_autoptr(cJSON) cases = load("wpt-url/toascii.json");
    int count = 0, wrong = 0;
    for (const cJSON *item = cases->child; item; item = item->next) {
        const char *input = text_of(item, "input"), *output = text_of(item, "output");
        if (!input || needs_newer_icu(input))
            continue;
        g_autofree char *link = g_strdup_printf("https://%s/x", input);
        g_autofree char *wanted = output ? g_strdup_printf("https://%s/x", output) : g_strdup("");
        g_autofree char *got = resolve(NULL, link, NULL);
        wrong += differs(input, got, wanted);
        count++;
    }
    print_message("%d hosts\n", count);
    assert_true(count > 70);
    assert_int_equal(wrong, 0);
}

static void wpt_query_charsets(void **state G_GNUC_UNUSED) {
    g_autoptr(cJSON) cases = load("wpt-url/percent-encoding.json");
    int count = 0, wrong = 0;
    for (const cJSON *item = cases->child; item; item = item->next) {
        const cJSON *outputs = cJSON_GetObjectItemCaseSensitive(item, "output");
        for (const cJSON *output = outputs ? outputs->child : NULL; output; output = output->next) {
            const Charset *charset = Charset_for_label(output->string, strlen(output->string));
            g_autofree char *link = g_strconcat("https://h/?", text_of(item, "input"), NULL);
            g_autofree char *wanted = g_strconcat("https://h/?", output->valuestring, NULL);
            g_autofree char *got = resolve(NULL, link, charset);
            wrong += differs(output->string, got, wanted);
            count++;
        }
    }
    print_message("%d queries\n", count);
    assert_true(count > 10);
    assert_int_equal(wrong, 0);
}

// The suite compares bytes. RFC 9309, section 2.2.2, has these match the same path spelled
// otherwise.
static bool rfc_says_otherwise(const char *name, const char *url) {
    return strcmp(name, "non-ascii-paths") == 0 &&
           (g_str_has_suffix(url, "/ツ") || g_str_has_suffix(url, "/baz"));
}

static void robots_cases(void **state G_GNUC_UNUSED) {
    g_autoptr(cJSON) cases = load("robotstxt-spec-test/cases.json");
    int count = 0, reversed = 0;
    for (const cJSON *item = cases->child; item; item = item->next) {
        gsize length = 0;
        g_autofree guchar *text = g_base64_decode(text_of(item, "robots_txt_base64"), &length);
        const cJSON *expectations = cJSON_GetObjectItemCaseSensitive(item, "expectations");
        for (const cJSON *one = expectations->child; one; one = one->next) {
            if (cJSON_HasObjectItem(one, "google_specific"))
                continue;
            g_autofree char *url = resolve(NULL, text_of(one, "url"), NULL);
            Robots *robots = Robots_parse((const char *)text, length, text_of(one, "agent"));
            bool allowed = Robots_allow(robots, url + Url_split(url, strlen(url)).path);
            Robots_free(robots);
            bool reverse = rfc_says_otherwise(text_of(item, "name"), text_of(one, "url"));
            if (allowed != (cJSON_IsTrue(cJSON_GetObjectItem(one, "allowed")) != reverse))
                fail_msg("%s: %s", text_of(item, "name"), url);
            count++;
            reversed += reverse;
        }
    }
    print_message("%d robots.txt verdicts, %d of them by the RFC against the suite\n", count,
                  reversed);
    assert_true(count > 100);
}

int main(void) {
    if (!getenv("CRAWLTOP_SUITES"))
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wpt_urls),
        cmocka_unit_test(wpt_international_hosts),
        cmocka_unit_test(wpt_query_charsets),
        cmocka_unit_test(robots_cases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
