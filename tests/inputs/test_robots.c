#include "support/testing.h"

#include "crawl/robots.h"

#include <string.h>

#define ALL "User-agent: *\n"

static bool allows(const char *text, const char *target) {
    Robots *robots = Robots_parse(text, strlen(text), "crawltop");
    bool allowed = Robots_allow(robots, target);
    Robots_free(robots);
    return allowed;
}

static void groups_are_chosen_by_token(void **state G_GNUC_UNUSED) {
    assert_false(allows("\uFEFFuser-agent: CrawlTop/1.0 # us\rDISALLOW : /a", "/a"));
    assert_true(allows("User-agent: crawltop-news\nUser-agent: crawl\nDisallow: /", "/a"));
    assert_true(allows(ALL "Disallow: /\n\nUser-agent: crawltop\nDisallow:", "/a"));
    assert_true(allows("Disallow: /\n" ALL, "/a"));
    assert_false(allows(ALL "Sitemap: /s\nUser-agent: other\nDisallow: /", "/a"));
    assert_false(allows(ALL "Allow: /b\nUser-agent: other\nAllow: /\n" ALL "Disallow: /a", "/a"));
    assert_false(allows("useragent *\ndissallow /a", "/a"));
    assert_true(allows(ALL "Disallow: /", "/robots.txt"));
}

static void spellings_of_one_path_match(void **state G_GNUC_UNUSED) {
    assert_false(allows(ALL "Disallow: /é", "/%c3%a9"));
    assert_false(allows(ALL "Disallow: /%7Eme", "/~%6De"));
    assert_false(allows(ALL "Disallow: /a b|", "/a%20b%7C"));
    assert_false(allows(ALL "Disallow: /?to=https://a", "/?to=https%3A%2F%2Fa"));
    assert_false(allows(ALL "Disallow: /a%2A%24", "/a*$"));
    assert_false(allows(ALL "Disallow: /a$b", "/a$b"));
    assert_true(allows(ALL "Disallow: /a%2A", "/ab"));
    assert_true(allows(ALL "Disallow: /a/b", "/a%2Fb"));
}

static void a_delay_is_for_the_agents_named_above_it(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *text;
        Micros delay;
    } cases[] = {
        {ALL "Disallow: /x\nCrawl-delay: 0.5", SECOND / 2},
        {ALL "Crawl-delay: 1,5 seconds", 3 * SECOND / 2},
        {ALL "Crawl-delay: 1\n\nUser-agent: other\nCrawl-delay: 30", SECOND},
        {ALL "Crawl-delay: 9\nDisallow:\nUser-agent: crawltop\nAllow: /", 0},
        {ALL "Crawl-delay: -3\nCrawl-delay: nan\nCrawl-delay:", 0},
        {ALL "Crawl-delay: 1e999", 365 * 24 * HOUR},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Robots *robots = Robots_parse(cases[i].text, strlen(cases[i].text), "crawltop");
        assert_int_equal(Robots_delay(robots), cases[i].delay);
        Robots_free(robots);
    }
}

static void a_rule_cut_by_the_size_limit_is_dropped(void **state G_GNUC_UNUSED) {
    static const char head[] = ALL "Disallow: /a\n#", cut[] = "\nDisallow: /";
    g_autofree char *padding = g_strnfill(ROBOTS_MOST_BYTES - strlen(head) - strlen(cut), 'x');
    g_autofree char *text = g_strconcat(head, padding, cut, "b\n", NULL);
    assert_false(allows(text, "/a"));
    assert_true(allows(text, "/c"));
}

// A matcher that backtracks would never finish this.
static void many_wildcards_end(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) text = g_string_new(ALL "Disallow: /");
    for (int i = 0; i < 2000; i++)
        g_string_append(text, "*a");
    g_autofree char *target = g_strnfill(8000, 'a');
    target[0] = '/';
    assert_false(allows(text->str, target));
    assert_true(allows(g_string_append(text, "*b$")->str, target));
}

static char *random_path(GRand *random, const char *letters) {
    GString *path = g_string_new("/");
    for (int n = g_rand_int_range(random, 0, 5); n; n--)
        g_string_append_c(path, letters[g_rand_int_range(random, 0, (int)strlen(letters))]);
    return g_string_free(path, FALSE);
}

static void the_index_agrees_with_trying_every_rule(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GString) text = g_string_new(ALL);
        g_autofree char *target = random_path(random, "ab");
        size_t best = 1;
        for (int n = 0; n < 12; n++) {
            g_autofree char *path = random_path(random, "aabb*");
            bool allow = g_rand_boolean(random), anchored = g_rand_boolean(random);
            g_string_append_printf(text, "%sllow: %s%s\n", allow ? "A" : "Disa", path,
                                   anchored ? "$" : "");
            g_autofree char *glob = g_strconcat(path, anchored ? "" : "*", NULL);
            if (g_pattern_match_simple(glob, target))
                best = MAX(best, 2 * (strlen(path) + anchored) + allow);
        }
        assert_int_equal(allows(text->str, target), best % 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_are_chosen_by_token),
        cmocka_unit_test(spellings_of_one_path_match),
        cmocka_unit_test(a_delay_is_for_the_agents_named_above_it),
        cmocka_unit_test(a_rule_cut_by_the_size_limit_is_dropped),
        cmocka_unit_test(many_wildcards_end),
        cmocka_unit_test(the_index_agrees_with_trying_every_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
