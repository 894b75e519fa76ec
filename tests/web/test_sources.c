// Sitemaps, lists, links, traps and depth.
#include "packing.h"
#include "web.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define XML(target, text)                                                                          \
    { target, text, .type = "application/xml" }
#define URLSET(path) "<urlset><url><loc>" path "</loc></url></urlset>"
#define MAP(path) "<sitemap><loc>" path "</loc></sitemap>"

TEST(sitemaps_are_found_through_robots_txt_indexes_and_redirects) {
    const char *second = URLSET("/b");
    Site *site = SITE(
        ROBOTS("Disallow: /c\nSitemap: /index.xml\nSitemap: /feed\n"),
        XML("/index.xml",
            "<sitemapindex>" MAP("/1.xml") MAP("/old.xml") MAP("/index.xml") "</sitemapindex>"),
        {"/1.xml", URLSET("/a"), 503, .times = 1}, XML("/1.xml", URLSET("/a")),
        REDIRECT("/old.xml", 301, "/2.xml.gz"),
        Web_file("/2.xml.gz", "application/octet-stream", NULL,
                 Packing_apply(PACK_GZIP, second, strlen(second))),
        XML("/feed",
            "<rss><channel><item><link>/a</link></item><item><link>/c</link></item></channel></rss>"),
        {"*", LINK("/not-followed")});
    cJSON *records = CRAWL("--sitemap", Site_url(site, "/robots.txt"), QUICK_RETRIES);
    assert_string_equal(Records_sorted_paths(records), "/a /b /c");
    assert_int_equal(Records_count(records, "depth", "0"), 3);
    assert_verdict(records, "/c", "['skipped', 'robots']");
    assert_int_equal(Site_count(site, "/a") + Site_count(site, "/index.xml"), 2);
}

TEST(a_sitemap_that_cannot_be_read_is_named) {
    Site *site = SITE(
        {"/page.xml", "<!doctype html><p>Sorry"}, XML("/good.xml", URLSET("/a")), {"/a", PAGE},
        XML("/index.xml", "<sitemapindex>" MAP("/good.xml") MAP("/absent.xml") "</sitemapindex>"));
    Process *nothing = START("--sitemap", Site_url(site, "/page.xml"));
    assert_int_not_equal(Process_wait(nothing), 0);
    assert_contains(nothing->err, "HTML page");
    Process *part = START("--sitemap", Site_url(site, "/index.xml"));
    Process_wait(part);
    assert_contains(part->err, "/absent.xml");
    assert_all_ok(Records_parse_lines(part->out), 1);
}

TEST(a_sitemap_loads_no_entity) {
    Site *other = SITE({"*", "/leak"});
    Site *site = SITE(XML(
        "/s.xml", Lab_text("<!DOCTYPE urlset SYSTEM '%s' [<!ENTITY e SYSTEM '%s'>]>" URLSET("&e;"),
                           Site_url(other, "/dtd"), Lab_write("local.txt", "/leak"))));
    assert_int_not_equal(Process_wait(START("--sitemap", Site_url(site, "/s.xml"))), 0);
    assert_string_equal(Site_targets(site), "/s.xml");
    assert_int_equal(Site_count(other, NULL), 0);
}

TEST(a_sitemap_is_read_whole_whatever_pages_may_be) {
    Site *site = SITE(XML("/s.xml", URLSET("/a")), {"/a", PAGE});
    assert_all_ok(CRAWL("--sitemap", Site_url(site, "/s.xml"), "--status-only", "--max-size", "30",
                        "--max-pages", "1"),
                  1);
}

TEST(an_unread_sitemap_is_read_after_resume) {
    Site *site =
        SITE(XML("/index.xml", "<sitemapindex>" MAP("/1.xml") MAP("/2.xml") "</sitemapindex>"),
             XML("/1.xml", URLSET("/a")), {"/2.xml", URLSET("/b"), .gated = true}, {"*", PAGE});
    Process *crawl = START("--sitemap", Site_url(site, "/index.xml"), "--db", "c.crawl");
    wait_until(Site_count(site, "/2.xml") && *Process_out(crawl));
    Process_wait(Process_signal(crawl, SIGKILL));
    Site_open_gate(site);
    RUN(0, "resume", "c.crawl", "-o", "out.json");
    assert_string_equal(Records_sorted_paths(Records_read("out.json")), "/a /b");
}

TEST(a_spreadsheet_gives_its_urls_in_order_without_patterns) {
    Site *site = SITE({"*", LINK("/not-followed")});
    const char *url = Site_url(site, "");
    Lab_write("sheet.csv",
              Lab_text("Shops;;\r\nName;Link;Price\r\nM\xFCller;%s/z?a,b;1,50\r\nNone;;2\r\n"
                       "Twice;%s/z?a,b#top;3\r\nLast;%s/[1-2];4\r\n",
                       url, url, url));
    Process *crawl = RUN(0, "-i", "sheet.csv", "-o", "out.json");
    assert_contains(crawl->err, "sheet.csv:4");
    assert_string_equal(Records_paths(Records_read("out.json")), "/z?a,b /[1-2]");
}

TEST(an_unusable_list_requests_nothing_and_leaves_no_crawl) {
    Site *site = SITE({"*", PAGE});
    const char *url = Site_url(site, "/a");
    assert_contains(RUN(2, url, "-i", Lab_write("book.xlsx", "PK\x03\x04\x14"))->err, "CSV");
    assert_contains(
        RUN(2, url, "-i", Lab_write("two.csv", Lab_text("from,to\n%s,%s\n", url, url)))->err,
        "two.csv:2");
    assert_int_equal(Site_count(site, NULL), 0);
    assert_null(strstr(Lab_list("."), ".crawl"));
}

TEST(links_come_from_five_places_and_honour_base) {
    Site *site = SITE(
        {"/",
         "<base href=/d/><meta http-equiv=refresh content='9; URL=meta'><a href=a#x>x</a>"
         "<map><area href=area></map><iframe src=frames></iframe><img src=no><form action=no>"},
        {"/d/frames", "<frameset><frame src=frame></frameset>"}, {"*", PAGE});
    CRAWL(Site_url(site, "/"));
    assert_string_equal(Site_targets(site), "/ /d/a /d/area /d/frame /d/frames /d/meta");
}

TEST(traps_are_skipped_and_their_look_alikes_are_not) {
    const char *filler = Lab_keep(g_strnfill(8200, 'x'), g_free);
    const char *eight = "/e/1/1/1/1/1/1/1/1/", *nine = "/n/1/1/1/1/1/1/1/1/1/";
    Site *site = SITE({"/", Lab_text(LINK("/%s") LINK("/%s") LINK("%s") LINK("%s") LINK("/loop/"),
                                     filler, filler + 200, eight, nine)},
                      {"/loop/*", LINK("a/b/")}, {"*", PAGE});
    cJSON *records = CRAWL(Site_url(site, "/"));
    assert_verdict(records, Lab_text("/%s", filler), "['skipped', 'trap']");
    assert_ok(records, Lab_text("/%s", filler + 200));
    assert_ok(records, eight);
    assert_verdict(records, nine, "['skipped', 'trap']");
    assert_int_equal(Site_count(site, "/loop/*"), 9);
}

// The short way to /c answers only once the long way has reached the depth limit.
static void find_the_short_way_late(bool across_resume) {
    Site *site = SITE({"/", LINK("/late") LINK("/a")}, {"/late", LINK("/c"), .gated = true},
                      {"/a", LINK("/b")}, {"/b", LINK("/c")}, {"/c", LINK("/d")},
                      {"/d", LINK("/e")}, {"/e", LINK("/f")});
    Process *crawl =
        START(Site_url(site, "/"), "-d", "4", "--db", "c.crawl", "-o", "out.json", "-o", "-");
    wait_until(strstr(Process_out(crawl), "/d\""));
    if (across_resume) {
        Process_wait(Process_signal(crawl, SIGKILL));
        crawl = START("resume", "c.crawl", "-o", "out.json");
    }
    Site_open_gate(site);
    assert_exits(crawl, 0);
    cJSON *records = Records_read("out.json");
    assert_string_equal(Records_paths(records), "/ /late /a /b /c /d /e");
    assert_json(records, "4.depth 5.depth 6.depth", "[2, 3, 4]");
    assert_int_equal(Site_count(site, "/d"), 1);
}

TEST(a_shorter_path_deepens_the_crawl) {
    find_the_short_way_late(false);
}

TEST(a_shorter_path_deepens_a_resumed_crawl) {
    find_the_short_way_late(true);
}

TEST(path_scope_stays_in_the_folder) {
    Site *site = SITE({"/docs/a.html", LINK("b.html") LINK("sub/c") LINK("/docs2/d") LINK("../e")},
                      {"*", PAGE});
    assert_string_equal(Records_paths(CRAWL(Site_url(site, "/docs/a.html"), "--scope", "path")),
                        "/docs/a.html /docs/b.html /docs/sub/c");
}

TEST(checked_links_are_requested_once_and_not_followed) {
    Site *other = SITE({"/out", LINK("/further")});
    const char *page =
        Lab_text(LINK("/a") LINK("%s") "<img src=/gone.png>", Site_url(other, "/out"));
    Site *site = SITE({"/", page}, {"/a", page});
    cJSON *records = CRAWL(Site_url(site, "/"), "--check-links");
    assert_string_equal(Site_targets(other), "/out");
    assert_string_equal(Site_targets(site), "/ /a /gone.png");
    assert_json(Records_find(records, "/gone.png"), "status", "404");
}

TEST(a_given_url_is_crawled_alone_and_only_fetched_in_company) {
    Site *site = SITE({"*", LINK("/linked")});
    assert_all_ok(CRAWL(Site_url(site, "/a")), 2);
    assert_all_ok(CRAWL(Site_url(site, "/a"), Site_url(site, "/b")), 2);
    assert_all_ok(CRAWL(Site_url(site, "/[1-1]")), 1);
    assert_all_ok(CRAWL("-i", Lab_write("urls.txt", Site_url(site, "/a"))), 1);
    assert_all_ok(CRAWL(Site_url(site, "/[1-2]"), "--follow", "a"), 3);
}

static bool is_drained(int pipe) {
    int unread = 0;
    return ioctl(pipe, FIONREAD, &unread) == 0 && unread == 0;
}

TEST(what_stdin_gave_before_a_stop_is_resumed) {
    Site *site = SITE({"*", PAGE});
    const char *list = Lab_text("%s\n%s\n", Site_url(site, "/a"), Site_url(site, "/b"));
    Process *crawl = START_WITH((&(ProcessOptions){.input = list, .holds_input = true}), "-i", "-",
                                "--db", "c.crawl");
    // A second reading shows that the first has been dealt with.
    wait_until(is_drained(crawl->input_pipe));
    assert_int_equal(write(crawl->input_pipe, "\n", 1), 1);
    wait_until(is_drained(crawl->input_pipe));
    Process_wait(Process_signal(crawl, SIGTERM));
    assert_contains(RUN(0, "resume", "c.crawl", "-o", "out.json")->err, "stdin");
    assert_all_ok(Records_read("out.json"), 2);
}
