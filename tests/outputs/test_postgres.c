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

TEST(a_database_that_cannot_hold_all_text_is_refused) {
    query("CREATE DATABASE postgres_latin ENCODING LATIN1 LOCALE 'C' TEMPLATE template0");
    Site *site = SITE({"/", "<title>\u65E5</title>"});
    const char *url = Lab_text("%s_latin", database.url);
    assert_contains(RUN(2, Site_url(site, "/"), "-o", url)->err, "must be UTF8");
    assert_contains(RUN(2, Site_url(site, "/"), "--db", url)->err, "must be UTF8");
    assert_int_equal(Site_count(site, NULL), 0);
}

TEST(writers_that_start_together_make_one_table) {
    Site *site = SITE({"/", "<p>1"});
    RUN(0, Site_url(site, "/"), "-f", "p=p", "--items", "--name", "twice", "-o", database.url, "-o",
        Lab_text("%s?application_name=other", database.url));
    assert_string_equal(query("SELECT count(*) FROM pg_indexes WHERE tablename = 'twice_items'"),
                        "1");
    assert_string_equal(paths("twice_items"), "/");
}

TEST(the_deepest_json_is_stored) {
    const char *open = Lab_keep(g_strnfill(250, '['), g_free);
    const char *json = Lab_text("%s%s", open, (char *)Lab_keep(g_strnfill(250, ']'), g_free));
    Database_store_value(&database, json);
    assert_string_equal(
        query(Lab_text("SELECT count(*) FROM odd_records WHERE data -> 'v' = '%s'", json)), "1");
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

TEST(a_shared_crawl_takes_a_list_of_any_name) {
    Site *site = SITE({"/a"});
    RUN(0, "-i", Lab_write("caf\xE9.txt", Site_url(site, "/a")), "--db", database.url, "--name",
        "listed");
    RUN(0, "resume", database.url, "--name", "listed");
    assert_string_equal(paths("listed.records"), "/a");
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
