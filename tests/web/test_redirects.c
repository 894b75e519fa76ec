// Redirects: every hop is a request like any other.
#include "web.h"

static void count_down(SiteCall *call) {
    unsigned left = Web_number(call);
    g_autofree char *header = g_strdup_printf("Location: %u\r\n", left - 1);
    SiteCall_reply(call, &(SiteRoute){.status = left ? 302 : 200, .headers = left ? header : NULL});
}

TEST(twenty_hops_are_followed_and_no_more) {
    Site *site = SITE({"*", .handler = count_down});
    cJSON *records = CRAWL(Site_url(site, "/{a/20,b/21}"));
    assert_json(records, "0.final_url 0.attempts", Lab_text("['%s', 1]", Site_url(site, "/a/0")));
    assert_verdict(records, "/b/21", "['failed', 'redirect_loop']");
    assert_int_equal(Site_count(site, "/b/0"), 0);
}

TEST(a_location_is_taken_as_it_came) {
    Site *site = SITE(REDIRECT("/a", 301, "/caf\xE9 x?\xFF#part"), {"/b", .status = 302},
                      REDIRECT("/c", 302, "mailto:a@example.com"), {"*", PAGE});
    cJSON *records = CRAWL(Site_url(site, "/{a,b,c}"));
    assert_string_equal(Site_targets(site), "/a /b /c /caf%E9%20x?%FF");
    assert_int_equal(Records_count(records, "outcome", "'ok'"), 1);
}

TEST(each_hop_obeys_robots_txt_filters_and_scope) {
    Site *other = SITE({"*", PAGE});
    Site *site = SITE(ROBOTS("Disallow: /closed\n"), {"/", LINK("/a") LINK("/b") LINK("/c")},
                      REDIRECT("/a", 302, "/closed"), REDIRECT("/b", 302, "/unwanted"),
                      Web_redirect("/c", 302, Site_url(other, "/")), {"*", PAGE});
    cJSON *records = CRAWL(Site_url(site, "/"), "--exclude", "unwanted");
    assert_verdict(records, "/a", "['skipped', 'robots']");
    assert_verdict(records, "/b", "['skipped', 'scope']");
    assert_verdict(records, "/c", "['skipped', 'scope']");
    assert_string_equal(Site_targets(site), "/ /a /b /c");
    assert_int_equal(Site_count(other, NULL), 0);
}

TEST(a_given_url_obeys_the_robots_txt_of_where_it_leads) {
    Site *other = SITE(ROBOTS("Disallow: /\n"), {"*", PAGE});
    Site *site = SITE(Web_redirect("/", 301, Site_url(other, "/a")));
    assert_verdict(CRAWL_EXITING(3, Site_url(site, "/")), "/", "['skipped', 'robots']");
    assert_string_equal(Site_targets(other), "");
}

TEST(a_page_reached_by_many_ways_is_fetched_once) {
    Site *site =
        SITE({"/", LINK("/a") LINK("/b")}, REDIRECT("/a", 301, "/d/page"),
             REDIRECT("/b", 301, "/d/page"), {"/d/page", LINK("next")}, {"/d/next", LINK("page")});
    cJSON *records = CRAWL(Site_url(site, "/"));
    assert_string_equal(Site_targets(site), "/ /a /b /d/next /d/page");
    assert_int_equal(Records_count(records, "reason", "'duplicate'"), 1);
    assert_int_equal(Records_count(records, "outcome", "'ok'"), 3);
}

TEST(a_retry_is_no_duplicate_of_its_own_redirect) {
    Site *site = SITE({"/", LINK("/a")}, REDIRECT("/a", 302, "/b"),
                      {"/b", .status = 500, .times = 1}, {"/b", PAGE});
    assert_all_ok(CRAWL(Site_url(site, "/"), QUICK_RETRIES), 2);
}

TEST(where_a_given_url_led_is_still_in_scope_after_resume) {
    Site *moved = SITE({"/", LINK("/a")}, {"/a", LINK("/b")}, {"/b", PAGE});
    Site *site = SITE(Web_redirect("/", 301, Site_url(moved, "/")));
    CRAWL(Site_url(site, "/"), "--db", "c.crawl", "--max-pages", "1");
    RUN(0, "resume", "c.crawl", "--max-pages", "9", "-o", "out.json");
    assert_all_ok(Records_read("out.json"), 3);
    assert_string_equal(Site_targets(moved), "/ /a /b");
}

TEST(only_307_and_308_repeat_a_post) {
    Site *site = SITE(REDIRECT("/302", 302, "/a"), REDIRECT("/303", 303, "/b"),
                      REDIRECT("/307", 307, "/c"), REDIRECT("/308", 308, "/d"), {"*", LINK("/e")});
    CRAWL(Site_url(site, "/{302,303,307,308}"), "--data", "k=v", "-d", "1");
    for (const char *page = "abcde"; *page; page++) {
        const SiteRequest *request = Site_request(site, Lab_text("/%c", *page), 0);
        assert_string_equal(Lab_text("%s %s", request->method, request->body),
                            strchr("cd", *page) ? "POST k=v" : "GET ");
    }
}
