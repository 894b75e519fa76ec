// robots.txt, limits, retries and backing off. Only least waits are asserted, never speed.
#include "web.h"

#include <time.h>

// For the clock's grain in the event loop.
#define SLACK (10 * MILLISECOND)

TEST(robots_txt_is_fetched_first_and_once_and_sees_the_query) {
    Site *site = SITE(ROBOTS("Disallow: /*?sort=\nDisallow: /é\n"),
                      {"/", LINK("/a?page=2") LINK("/a?sort=up") LINK("/é")}, {"*", PAGE});
    cJSON *records = CRAWL(Site_url(site, "/"));
    assert_string_equal(Site_targets(site), "/ /a?page=2");
    assert_string_equal(Site_request(site, NULL, 0)->target, "/robots.txt");
    assert_int_equal(Site_count(site, "/robots.txt"), 1);
    assert_json(Records_find(records, "/a?sort=up"), "outcome reason status",
                "['skipped', 'robots', null]");
    assert_int_equal(cJSON_GetArraySize(records), 4);
}

TEST(a_disallowed_given_url_is_skipped_unless_robots_are_ignored) {
    Site *site = SITE(ROBOTS("Disallow: /\n"), {"*", PAGE});
    assert_verdict(CRAWL_EXITING(3, Site_url(site, "/a")), "/a", "['skipped', 'robots']");
    assert_string_equal(Site_targets(site), "");
    assert_all_ok(CRAWL(Site_url(site, "/a"), "--ignore-robots"), 1);
    assert_int_equal(Site_count(site, "/robots.txt"), 1);
}

TEST(a_refused_or_looping_robots_txt_allows_all) {
    Site *refusing = SITE({"/robots.txt", "User-agent: *\nDisallow: /", 403}, {"*", PAGE});
    Site *looping = SITE(REDIRECT("/robots.txt", 302, "/robots.txt"), {"*", PAGE});
    assert_all_ok(CRAWL(Site_url(refusing, "/a"), Site_url(looping, "/b")), 2);
}

TEST(robots_txt_is_retried_and_followed_to_another_host) {
    Site *other = SITE({"/rules", "User-agent: crawltop\nDisallow: /b"});
    Site *site = SITE({"/robots.txt", .status = 500, .times = 1},
                      Web_redirect("/robots.txt", 301, Site_url(other, "/rules")), {"*", PAGE});
    cJSON *records = CRAWL(Site_url(site, "/{a,b}"), QUICK_RETRIES);
    assert_ok(records, "/a");
    assert_verdict(records, "/b", "['skipped', 'robots']");
}

TEST(a_cut_off_robots_txt_is_no_permission) {
    Site *site =
        SITE({"/robots.txt", .raw = "HTTP/1.1 200 X\r\nContent-Length: 99\r\n\r\nUser-agent: *\n"},
             {"*", PAGE});
    assert_json(CRAWL_EXITING(3, Site_url(site, "/a"), ONCE), "0.outcome", "'failed'");
    assert_string_equal(Site_targets(site), "");
}

TEST(a_huge_robots_txt_counts_despite_max_size_and_status_only) {
    GString *rules = g_string_new("User-agent: *\nDisallow: /b\n");
    while (rules->len < 1 << 20)
        g_string_append(rules, "# padding\n");
    Site *site = SITE(Web_file("/robots.txt", "text/plain", NULL, rules), {"*", PAGE});
    CRAWL(Site_url(site, "/{a,b}"), "--max-size", "1K", "--status-only");
    assert_string_equal(Site_targets(site), "/a");
}

TEST(an_unreachable_host_fails_with_that_cause) {
    Site *site = SITE({"*", PAGE});
    Site_stop(site);
    cJSON *records = CRAWL_EXITING(3, Site_url(site, "/[1-3]"), QUICK_RETRIES);
    assert_int_equal(Records_count(records, "reason", "'connect'"), 3);
}

TEST(a_robots_meta_tag_stops_links) {
    Site *site =
        SITE({"/", "<meta name=ROBOTS content='noindex, NOFOLLOW'>" LINK("/a")}, {"*", PAGE});
    assert_all_ok(CRAWL(Site_url(site, "/")), 1);
    assert_all_ok(CRAWL(Site_url(site, "/"), "--ignore-robots"), 2);
}

TEST(the_longer_delay_holds_for_every_hop) {
    Site *site = SITE(ROBOTS("Crawl-delay: 0.01\n"), REDIRECT("/1", 302, "/2"),
                      REDIRECT("/2", 302, "/3"), {"*", PAGE});
    assert_all_ok(CRAWL(Site_url(site, "/{1,a}"), "--delay", "100ms"), 2);
    assert_true(Web_gap(site, "/robots.txt", 0, "*", 3) > 300 * MILLISECOND - SLACK);
}

TEST(the_rate_holds_in_every_second) {
    Site *site = SITE({"*", PAGE});
    RUN(0, Site_url(site, "/[1-21]"), "--rate", "20", "-c", "30");
    assert_true(Web_gap(site, "/robots.txt", 0, "*", 20) > SECOND - SLACK);
}

static void finish_with_peak(Process *crawl, Site *site, unsigned peak) {
    wait_until(Site_active(site) >= peak && Web_is_held_by("c.crawl", "per_host"));
    assert_int_equal(Site_peak(site), peak);
    Site_open_gate(site);
    assert_exits(crawl, 0);
}

TEST(given_hosts_share_the_slots) {
    Site *slow = SITE({"*", PAGE, .gated = true}), *quick = SITE({"*", PAGE});
    finish_with_peak(START(Site_url(slow, "/[1-30]"), Site_url(quick, "/"), "-c", "20", "--rate",
                           "0", "--db", "c.crawl"),
                     slow, 10);
}

TEST(a_discovered_host_gets_six_slots) {
    Site *other = SITE({"*", PAGE, .gated = true});
    const char *links = "";
    for (int i = 0; i < 20; i++)
        links = Lab_text("%s<a href=%s/%d>x</a>", links, Site_url(other, ""), i);
    Site *site = SITE({"/", links});
    finish_with_peak(
        START(Site_url(site, "/"), "--scope", "any", "-c", "20", "--rate", "0", "--db", "c.crawl"),
        other, 6);
}

TEST(only_passing_faults_are_retried) {
    static const int codes[] = {408, 429, 500, 502, 503, 504, 400, 401, 403, 404, 410, 501};
    Site *sites[G_N_ELEMENTS(codes)];
    const char *list = "";
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
        sites[i] = SITE({"/", .status = codes[i], .times = 1}, {"/", PAGE});
        list = Lab_text("%s%s\n", list, Site_url(sites[i], "/"));
    }
    cJSON *records = CRAWL("-i", Lab_write("urls.txt", list), QUICK_RETRIES);
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++)
        assert_json(Records_find(records, Site_url(sites[i], "/")), "status attempts",
                    i < 6 ? "[200, 2]" : Lab_text("[%d, 1]", codes[i]));
}

TEST(a_post_is_repeated_only_when_it_was_turned_away) {
    Site *site = SITE({"/broken", .status = 500}, {"/busy", .status = 503, .times = 1},
                      {"/dropped", .raw = ""}, {"*", PAGE});
    cJSON *records = CRAWL(Site_url(site, "/{first,dropped,broken,busy,last}"), "--data", "a=1",
                           "-c", "1", QUICK_RETRIES);
    assert_string_equal(Site_request(site, "/busy", 1)->body, "a=1");
    assert_int_equal(Site_count(site, "/broken"), 1);
    assert_int_equal(Site_count(site, "/dropped"), 1);
    assert_int_equal(Records_count(records, "outcome", "'failed'"), 2);
    assert_string_equal(Site_request(site, "/robots.txt", 0)->method, "GET");
}

TEST(waits_double_and_hold_no_slot) {
    Site *site = SITE({"/a", .status = 500}, {"*", PAGE});
    cJSON *records = CRAWL(Site_url(site, "/{a,b}"), "-c", "1", "--retry-wait", "80ms");
    assert_json(Records_find(records, "/a"), "reason status attempts", "['http', 500, 4]");
    assert_string_equal(Site_request(site, "*", 1)->target, "/b");
    for (size_t i = 0; i < 3; i++)
        assert_true(Web_gap(site, "/a", i, "/a", i + 1) > (40 * MILLISECOND << i) - SLACK);
}

// The date is between one and two seconds away.
static void come_back_at_a_date(SiteCall *call) {
    time_t then = time(NULL) + 2;
    char header[64];
    strftime(header, sizeof header, "Retry-After: %a, %d %b %Y %T GMT\r\n",
             gmtime_r(&then, &(struct tm){0}));
    SiteCall_reply(call, &(SiteRoute){.status = 503, .headers = header});
}

TEST(retry_after_holds_the_whole_host_in_both_forms) {
    Site *dated = SITE({"/1", .times = 1, .handler = come_back_at_a_date}, {"*", PAGE});
    Site *counted =
        SITE({"/1", .status = 429, .headers = "Retry-After: 1\r\n", .times = 1}, {"*", PAGE});
    assert_all_ok(CRAWL(Site_url(dated, "/[1-2]"), Site_url(counted, "/[1-2]"), "--per-host", "1",
                        QUICK_RETRIES),
                  4);
    assert_true(Web_gap(dated, "*", 0, "*", 1) > 900 * MILLISECOND);
    assert_true(Web_gap(counted, "*", 0, "*", 1) > SECOND - SLACK);
}

TEST(an_invalid_retry_after_is_ignored) {
    Site *words =
        SITE({"*", .status = 429, .headers = "Retry-After: soon\r\n", .times = 1}, {"*", PAGE});
    Site *minus =
        SITE({"*", .status = 429, .headers = "Retry-After: -900\r\n", .times = 1}, {"*", PAGE});
    assert_all_ok(CRAWL(Site_url(words, "/"), Site_url(minus, "/"), QUICK_RETRIES), 2);
}

TEST(an_endless_retry_after_ends_in_giving_up) {
    Site *site = SITE({"*", .status = 429, .headers = "Retry-After: 99999999999\r\n"});
    CRAWL_EXITING(1, Site_url(site, "/[1-3]"), "-c", "1", "--give-up", "200ms");
    assert_int_equal(Site_count(site, "*"), 1);
}

TEST(time_in_the_queue_is_not_part_of_the_timeout) {
    Site *site = SITE({"*", PAGE, .delay = 50 * MILLISECOND});
    cJSON *records = CRAWL(Site_url(site, "/[1-25]"), "-c", "1", "-t", "1s", ONCE);
    assert_all_ok(records, 25);
}

TEST(hosts_take_turns) {
    Site *first = SITE({"*", PAGE}), *second = SITE({"*", PAGE});
    CRAWL(Site_url(first, "/[1-100]"), Site_url(second, "/[1-5]"), "-c", "1", "--ignore-robots");
    assert_true(Site_request(second, "*", 4)->at < Site_request(first, "*", 90)->at);
}
