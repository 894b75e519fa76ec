#include "database.h"

static const char *with_password(const char *url) {
    return Lab_text("%.*s://me:hunter2@%s", (int)strcspn(url, ":"), url, strstr(url, "127.0.0.1"));
}

static void check_refusal(const TestDatabase *database, Site *site) {
    size_t requests = Site_count(site, NULL);
    const char *said = RUN(2, Site_url(site, "/"), "-o", with_password(database->url))->err;
    assert_contains(said, "crawltop_records of ");
    assert_null(strstr(said, "hunter2"));
    assert_int_equal(Site_count(site, NULL), requests);
}

void Database_check_outages(const TestDatabase *database) {
    Site *first = SITE({"/a"}, {"/b", .status = 404});
    Site *middle = SITE({"*", .gated = true}), *last = SITE({"*", .gated = true});
    Process *crawl =
        START(Site_url(first, "/{a,b}"), Site_url(middle, "/{c,d}"), Site_url(last, "/e"), "-t",
              "5m", "--rate", "0", "--db", "c.crawl", "-o", database->url, "--log", "log");
    wait_until(g_str_equal(database->paths("crawltop_records"), "/a /b"));

    database->stop();
    Site_open_gate(middle);
    wait_until(strstr(Lab_read("log", NULL), "trying again"));
    check_refusal(database, SITE({"/"}));
    database->start();
    wait_until(g_str_equal(database->paths("crawltop_records"), "/a /b /c /d"));

    Site_open_gate(last);
    assert_contains(assert_exits(crawl, 0)->err, "5 records in crawltop_records");
    assert_string_equal(database->paths("crawltop_records"), "/a /b /c /d /e");
    RUN(0, "export", "c.crawl", "-o", database->url);
    assert_string_equal(database->paths("crawltop_records"), "/a /b /c /d /e");
}

void Database_check_items(const TestDatabase *database) {
    Site *site =
        SITE({"/a", "<li>1<li>2<li>3", .times = 1}, {"/a", "<li>4"}, {"/b", "<li>5", .times = 1});
    RUN(0, Site_url(site, "/{a,b}"), "--each", "li", "-f", "n:number=xpath:.", "--items", "--db",
        "c.crawl", "-o", database->url);
    assert_string_equal(database->paths("crawltop_items"), "/a /a /a /b");
    RUN(0, "refresh", "c.crawl", "--items", "-o", database->url);
    assert_string_equal(database->paths("crawltop_items"), "/a");
}

void Database_store_value(const TestDatabase *database, const char *json) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    char *path = Lab_text("/%8000s", "");
    for (char *at = path + 1; *at; at++)
        *at = (char)g_rand_int_range(random, 'a', 'z' + 1);
    Site *site = SITE({"*", Lab_text("{\"v\": %s}", json), .type = "application/json"});
    RUN(0, Site_url(site, path), "-f", "v=$.v", "--name", "odd", "-o", database->url);
}
