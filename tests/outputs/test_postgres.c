#include "database.h"
#include "support/postgres.h"

static TestPostgres *server;

static void stop(void) {
    TestPostgres_stop(server);
}

static void start(void) {
    TestPostgres_start(server);
}

static const char *query(const char *sql) {
    char *rows = TestPostgres_query(server, sql);
    return rows ? Lab_keep(rows, g_free) : "(failed)";
}

static const char *paths(const char *table) {
    return query(Lab_text("SELECT string_agg(path, ' ' ORDER BY path) "
                          "FROM %s, substring(url FROM '/[^/]*$') AS path",
                          table));
}

static TestDatabase database = {NULL, stop, start, paths};

TEST(each_record_arrives_once_through_a_restart) {
    Database_check_outages(&database);
    assert_string_equal(
        query("SELECT outcome, reason, status + 1, data IS NULL, fetched_at < now() "
              "FROM crawltop_records WHERE url LIKE '%/b'"),
        "failed|http|405|t|t");
}

TEST(items_follow_their_page) {
    Database_check_items(&database);
    assert_string_equal(query("SELECT item, data FROM crawltop_items"), "1|{\"n\": 4}");
}

TEST(any_json_is_stored) {
    Database_store_value(&database, "[9007199254740993, \"'); DROP TABLE odd_records; --\", "
                                    "\"a\\u0000\\ud800\", \"\\\\u0000\", 1e999999]");
    assert_string_equal(query("SELECT data -> 'v' FROM odd_records"),
                        "[9007199254740993, \"'); DROP TABLE odd_records; --\", "
                        "\"a\uFFFD\uFFFD\", \"\\\\u0000\", null]");
}

TEST(a_table_that_does_not_fit_is_refused_untouched) {
    query("CREATE TABLE \"my\"\"own_records\" AS SELECT text 'kept' AS url");
    Site *site = SITE({"/"});
    assert_contains(RUN(2, Site_url(site, "/"), "--name", "my\"own", "-o", database.url)->err,
                    "final_url");
    assert_string_equal(query("TABLE \"my\"\"own_records\""), "kept");
    assert_int_equal(Site_count(site, NULL), 0);
}

TEST(a_shared_crawl_and_its_output_use_one_database) {
    Site *site = SITE({"/a"}, {"/b", .gated = true});
    Process *crawl = START(Site_url(site, "/{a,b}"), "-t", "5m", "--db", database.url, "--name",
                           "joint", "-o", database.url);
    wait_until(g_str_equal(paths("joint_records"), "/a"));
    RUN(0, "ctl", database.url, "--name", "joint", "set", "concurrency", "9");
    wait_until(strstr(RUN(0, "ctl", database.url, "--name", "joint", "status")->out,
                      "\"running\",\"concurrency\":9,\"active\":1,"));
    Site_open_gate(site);
    assert_exits(crawl, 0);
    assert_string_equal(paths("joint_records"), "/a /b");
    assert_string_equal(paths("joint.records"), "/a /b");
}

TEST(a_database_that_stays_away_is_caught_up_by_export) {
    Site *site = SITE({"/a", .gated = true});
    Process *crawl = START(Site_url(site, "/a"), "-t", "5m", "--db", "c.crawl", "--name", "late",
                           "-o", database.url, "-o", "a.json");
    wait_until(Site_count(site, "/a") == 1);
    stop();
    Site_open_gate(site);
    Process_wait(crawl);
    start();
    assert_contains(assert_exits(crawl, 1)->err, "crawltop export");
    assert_string_equal(Records_paths(Records_read("a.json")), "/a");
    RUN(0, "export", "c.crawl", "--name", "late", "-o", database.url);
    assert_string_equal(paths("late_records"), "/a");
}

int main(int count, char **values) {
    server = TestPostgres_new();
    database.url = TestPostgres_url(server);
    int status = Lab_run(count > 1 ? values[1] : NULL);
    TestPostgres_free(server);
    return status;
}
