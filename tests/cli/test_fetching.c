// What is requested, and what is recorded of it.
#include "sites.h"

TEST(slots_are_filled_and_never_exceeded) {
    for (unsigned limit = 5; limit <= 20; limit *= 4) {
        Site *site = SITE({"*", LIST, .gated = true, .delay = 20 * MILLISECOND});
        Process *crawl = START(Site_url(site, Lab_text("/[1-%u]", 3 * limit)), "--rate", "0", "-c",
                               Lab_text("%u", limit), "-f", "li[]=//li/text()");
        wait_until(Site_active(site) >= limit);
        Site_open_gate(site);
        cJSON *records = Records_parse_lines(assert_exits(crawl, 0)->out);
        assert_int_equal(Records_count(records, "data.li", "['one', '二', 'three']"), 3 * limit);
        assert_int_equal(Site_peak(site), limit);
    }
}

TEST(a_record_has_the_documented_members) {
    Site *site = SITE({"/a", .status = 301, .headers = "Location: /a/\r\n"}, {"/a/", LIST});
    cJSON *record = Records_find(CRAWL(Site_url(site, "/a"), "-f", "first=li"), "/a");
    const char *names = "";
    for (const cJSON *member = record->child; member; member = member->next)
        names = Lab_text("%s %s", names, member->string);
    assert_string_equal(names, " url final_url outcome reason message status content_type bytes "
                               "elapsed_ms attempts depth referrer fetched_at title data");
    assert_string_equal(Records_text(record, "final_url"), Site_url(site, "/a/"));
    assert_json(record, "outcome reason message status content_type attempts depth referrer title",
                "['ok', null, null, 200, 'text/html', 1, 0, null, '你好']");
    assert_int_equal(Records_number(record, "bytes"), strlen(LIST));
}

TEST(files_keep_the_given_order) {
    Site *site = SITE({"/01", .gated = true}, {"*", "<p>x"});
    Process *crawl = START(Site_url(site, "/[01-11:2]"), "-o", "out.json", "-o", "-");
    wait_until(strstr(Process_out(crawl), "/11"));
    Site_open_gate(site);
    assert_exits(crawl, 0);
    assert_string_equal(Records_paths(Records_read("out.json")), "/01 /03 /05 /07 /09 /11");
    assert_int_equal(cJSON_GetArraySize(Records_parse_lines(crawl->out)), 6);
}

TEST(links_are_followed_once_within_the_host) {
    Site *other = SITE({"*", "<p>x"});
    Site *site =
        SITE({"/", Lab_text("<a href=/a></a><a href=a#top></a><a href=/b></a><a href=%s></a>"
                            "<a href=mailto:a@example.com></a>",
                            Site_url(other, "/"))},
             {"/a", "<a href=/></a><a href=/c></a>"}, {"*", "<p>x"});
    cJSON *records = CRAWL(Site_host(site));
    assert_string_equal(Site_targets(site), "/ /a /b /c");
    assert_int_equal(Site_count(other, NULL), 0);
    assert_json(Records_find(records, "/c"), "depth referrer",
                Lab_text("[2, '%s']", Site_url(site, "/a")));
}

static const char *crawled_in(const char *scope) {
    Site *other_host = SITE({"*", "<p>x"});
    Site *other_port = Site_start("127.0.0.100", (SiteRoute[]){{"*", "<p>x"}, {0}});
    const char *start = Lab_text("<a href=in></a><a href=/docs2></a><a href=%s></a><a href=%s></a>",
                                 Site_url(other_port, "/port"), Site_url(other_host, "/host"));
    Site *site = Site_start("127.0.0.100", (SiteRoute[]){{"/docs/", start}, {"*", "<p>x"}, {0}});
    return Records_sorted_paths(CRAWL(Site_url(site, "/docs/"), "--scope", scope));
}

TEST(each_scope_reaches_further) {
    assert_string_equal(crawled_in("path"), "/docs/ /docs/in");
    assert_string_equal(crawled_in("host"), "/docs/ /docs/in /docs2");
    assert_string_equal(crawled_in("domain"), "/docs/ /docs/in /docs2 /port");
    assert_string_equal(crawled_in("any"), "/docs/ /docs/in /docs2 /host /port");
}

TEST(depth_and_filters_bound_a_crawl) {
    static Tree tree = {99};
    Site *site = SITE({"*", .handler = Tree_serve, .context = &tree});
    const char *top = Site_url(site, "/1");
    assert_string_equal(Records_sorted_paths(CRAWL(top, "-d", "0")), "/1");
    assert_string_equal(Records_sorted_paths(CRAWL(top, "-d", "2")), "/1 /2 /3 /4 /5 /6 /7");
    assert_string_equal(Records_sorted_paths(CRAWL(top, "-d", "2", "--exclude", "/2$")),
                        "/1 /3 /6 /7");
    assert_string_equal(Records_sorted_paths(CRAWL(top, "--include", "/[248]$")), "/1 /2 /4 /8");
    assert_string_equal(Records_paths(CRAWL(top, Site_url(site, "/9"))), "/1 /9");
}

TEST(max_pages_is_exact_and_can_be_raised) {
    static Tree tree = {60};
    Site *site = SITE({"*", .handler = Tree_serve, .context = &tree});
    cJSON *records = CRAWL(Site_url(site, "/1"), "--max-pages", "25", "--db", "c.crawl");
    assert_int_equal(cJSON_GetArraySize(records), 25);
    assert_int_equal(Site_count(site, "*"), 25);
    Tree_assert_crawled(&tree, CRAWL("resume", "c.crawl", "--max-pages", "0"));
    assert_int_equal(Site_count(site, "*"), tree.count);
}

TEST(max_time_ends_a_crawl_that_would_go_on) {
    Site *site = SITE({"*", "<p>x", .delay = 50 * MILLISECOND});
    Micros began = g_get_monotonic_time();
    cJSON *records = CRAWL(Site_url(site, "/[1-1000000]"), "--max-time", "1s");
    assert_true(g_get_monotonic_time() - began >= SECOND);
    assert_int_equal(Records_count(records, "outcome", "'ok'"), cJSON_GetArraySize(records));
}

TEST(failures_are_retried_and_recorded) {
    Site *site = SITE({"/flaky", .status = 500, .times = 2}, {"/flaky", "<p>x"},
                      {"/down", .status = 502}, {"/drop", .raw = ""});
    cJSON *records =
        CRAWL(Site_url(site, "/{flaky,down,drop,gone}"), "--retries", "2", "--retry-wait", "20ms");
    const char *verdict = "outcome reason status attempts";
    assert_json(Records_find(records, "/flaky"), verdict, "['ok', null, 200, 3]");
    assert_json(Records_find(records, "/down"), verdict, "['failed', 'http', 502, 3]");
    assert_json(Records_find(records, "/gone"), verdict, "['failed', 'http', 404, 1]");
    assert_json(Records_find(records, "/drop"), "outcome status", "['failed', null]");
    assert_true(*Records_text(Records_find(records, "/drop"), "message"));
}

TEST(a_stuck_request_times_out) {
    Site *site = SITE({"*", .gated = true});
    cJSON *records = CRAWL_EXITING(3, Site_url(site, "/"), "--ignore-robots", "-t", "200ms",
                                   "--retries", "1", "--retry-wait", "0");
    assert_json(records, "0.reason 0.status 0.attempts", "['timeout', null, 2]");
}

TEST(headers_parameters_and_a_body_are_sent) {
    Site *site = SITE({"*", "<p>x"});
    CRAWL(Site_url(site, "/s?a=1"), "--param", "q=中&文", "-H", "X-Key: 7", "-H", "Accept:", "-A",
          "mine/1", "-u", "me:pw", "-b", "c=1", "--data", "x=1");
    assert_string_equal(Site_targets(site), "/s?a=1&q=%E4%B8%AD%26%E6%96%87");
    const SiteRequest *request = Site_request(site, "*", 0);
    assert_string_equal(request->method, "POST");
    assert_string_equal(request->body, "x=1");
    for (const char *const *line = WORDS("X-Key: 7", "User-Agent: mine/1",
                                         "Authorization: Basic bWU6cHc=", "Cookie: c=1");
         *line; line++)
        assert_contains(request->headers, *line);
    assert_null(SiteRequest_header(request, "Accept"));
}

TEST(a_proxy_is_asked_for_the_whole_url) {
    Site *site = SITE({"*", "<p>x"}), *proxy = SITE({"*", "<title>proxied</title>"});
    assert_json(CRAWL(Site_url(site, "/p"), "-x", Site_url(proxy, ""), "--ignore-robots"),
                "0.title", "'proxied'");
    assert_string_equal(Site_targets(proxy), Site_url(site, "/p"));
    assert_int_equal(Site_count(site, NULL), 0);
}

TEST(urls_come_from_stdin_and_records_go_to_stdout) {
    Site *site = SITE({"*", LIST "<a href=/not-followed>x</a>"});
    const char *url = Site_url(site, "");
    ProcessOptions list = {.input = Lab_text("%s/a\n%s/b\n%s/a\n", url, url, url)};
    Process *crawl = START_WITH(&list, "-i", "-", "-f", "first=//li", "-f", "none=//h9");
    cJSON *records = Records_parse_lines(assert_exits(crawl, 0)->out);
    assert_int_equal(Records_count(records, "data", "{'first': 'one', 'none': null}"), 2);
    assert_string_equal(Site_targets(site), "/a /b");
}
