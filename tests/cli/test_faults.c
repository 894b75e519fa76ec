// The machine's own faults: each gets a clear message, no URL is blamed, and resume ends the job.
#include "sites.h"

#include <sqlite3.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define START_TREE(options, site, ...)                                                             \
    START_WITH(options, Site_url(site, "/1"), "--rate", "0", "--db", "c.crawl", __VA_ARGS__)

static void assert_stopped_resumably(Process *crawl, Site *site, const Tree *tree) {
    assert_in_range(Process_wait(crawl), 1, 255);
    assert_contains(crawl->err, "crawltop resume c.crawl");
    Site_open_gate(site);
    Tree_assert_crawled(tree, CRAWL("resume", "c.crawl"));
}

TEST(a_full_disk_stops_the_crawl_resumably) {
    static Tree tree = {200, 20000};
    Site *site = SITE({"*", .handler = Tree_serve, .context = &tree});
    Process *crawl = START_TREE(&(ProcessOptions){.most_file_size = 1 << 20}, site, "-o", "o.json");
    assert_exits(crawl, 1);
    int stored = cJSON_GetArraySize(Records_parse_lines(RUN(0, "export", "c.crawl")->out));
    assert_contains(crawl->err, Lab_text(": %d ok", stored));
    assert_stopped_resumably(crawl, site, &tree);
}

TEST(an_output_that_does_not_fit_leaves_the_old_one) {
    static Tree tree = {30, 20000};
    Site *site = SITE({"*", .handler = Tree_serve, .context = &tree});
    assert_exits(START_TREE(NULL, site, "--no-tui"), 0);
    Lab_write("old.json", "[]");
    ProcessOptions small = {.most_file_size = 100000};
    Process *export = START_WITH(&small, "export", "c.crawl", "-f", "p=p", "-o", "old.json");
    assert_contains(assert_exits(export, 1)->err, "old.json");
    assert_string_equal(Lab_read("old.json", NULL), "[]");
    assert_string_equal(Lab_list("."), "c.crawl old.json");
}

TEST(a_closed_pipe_stops_the_crawl_resumably) {
    static Tree tree = {40};
    Site *site = SITE({"/3", .gated = true, .handler = Tree_serve, .context = &tree},
                      {"*", .handler = Tree_serve, .context = &tree});
    Process *crawl = START_TREE(&(ProcessOptions){.pipes_output = true}, site, "--no-tui");
    Process_close(&crawl->output_pipe);
    assert_stopped_resumably(crawl, site, &tree);
}

TEST(a_hang_up_stops_the_crawl_resumably) {
    static Tree tree = {40};
    Site *site = SITE({"/3", .gated = true, .handler = Tree_serve, .context = &tree},
                      {"*", .handler = Tree_serve, .context = &tree});
    Process *crawl = START_TREE(NULL, site, "--no-tui");
    wait_until(Site_count(site, "/3"));
    assert_stopped_resumably(Process_signal(crawl, SIGHUP), site, &tree);
}

TEST(a_stalled_reader_of_stdout_holds_up_nothing) {
    static Tree tree = {200, 10000};
    Site *site = SITE({"*", .handler = Tree_serve, .context = &tree});
    Process *crawl = START_TREE(&(ProcessOptions){.pipes_output = true}, site, "-f", "p=p");
    wait_until(Site_count(site, "*") == tree.count);
    wait_until(cJSON_GetArraySize(Crawl_export()) == (int)tree.count);
    Tree_assert_crawled(&tree, Records_parse_lines(Process_drain(crawl)));
    assert_exits(crawl, 0);
}

static int unread_bytes(int pipe) {
    int count = 0;
    assert_int_equal(ioctl(pipe, FIONREAD, &count), 0);
    return count;
}

TEST(a_signal_ends_the_wait_for_a_stalled_stdin) {
    Site *site = SITE({"*", "<p>x"});
    ProcessOptions list = {.input = Lab_text("%s\n", Site_url(site, "/a")), .holds_input = true};
    Process *crawl = START_WITH(&list, "-i", "-");
    wait_until(unread_bytes(crawl->input_pipe) == 0);
    int status = Process_wait(Process_signal(crawl, SIGTERM));
    assert_true(status == 128 + SIGTERM || status == -SIGTERM);
}

TEST(too_few_descriptors_mean_fewer_slots) {
    Site *site = SITE({"*", "<p>x", .delay = 20 * MILLISECOND});
    ProcessOptions few = {.most_descriptors = 128};
    Process *crawl = START_WITH(&few, Site_url(site, "/[1-300]"), "-c", "300", "--rate", "0");
    assert_contains(assert_exits(crawl, 0)->err, "ulimit -n");
    cJSON *records = Records_parse_lines(crawl->out);
    assert_int_equal(Records_count(records, "outcome", "'ok'"), 300);
    assert_int_equal(Records_count(records, "attempts", "1"), 300);
}

TEST(a_second_crawler_is_refused_under_any_name) {
    static Tree tree = {5};
    Site *site = SITE({"*", .gated = true, .handler = Tree_serve, .context = &tree});
    Process *first = START_TREE(NULL, site, "-o", "out.json");
    wait_until(Site_count(site, "/1"));
    assert_int_equal(symlink("c.crawl", "link.crawl"), 0);
    assert_contains(RUN(2, "resume", "c.crawl")->err, "c.crawl");
    RUN(2, "refresh", "c.crawl");
    RUN(2, "resume", "link.crawl");
    Site_open_gate(site);
    assert_exits(first, 0);
    Tree_assert_crawled(&tree, Records_read("out.json"));
    assert_int_equal(Site_count(site, "*"), tree.count);
}

static void run_sql(const char *path, const char *sql) {
    sqlite3 *database = NULL;
    assert_int_equal(sqlite3_open(path, &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
}

static void assert_refused_untouched(const char *path, const char *cause) {
    const char *files = Lab_list(".");
    size_t length = 0, length_after = 0;
    const char *content = Lab_read(path, &length);
    for (const char *const *verb = WORDS("resume", "refresh", "export"); *verb; verb++) {
        const char *message = RUN(2, *verb, path)->err;
        assert_contains(message, path);
        assert_contains(message, cause);
    }
    const char *after = Lab_read(path, &length_after);
    assert_true(length_after == length && memcmp(after, content, length) == 0);
    assert_string_equal(Lab_list("."), files);
}

TEST(a_file_that_is_no_crawl_is_left_alone) {
    assert_refused_untouched(Lab_write("notes.txt", "These notes are no database at all.\n"),
                             "not a");
    run_sql("other.db", "CREATE TABLE precious (thing)");
    assert_refused_untouched("other.db", "not a");
    assert_contains(RUN(2, "resume", "absent.crawl")->err, "absent.crawl");
    assert_string_equal(Lab_list("."), "notes.txt other.db");
}

TEST(a_newer_format_is_left_alone) {
    assert_exits(START_TREE(NULL, SITE({"*", "<p>x"}), "--no-tui"), 0);
    run_sql("c.crawl", "UPDATE counters SET value = 9999 WHERE name = 'format'");
    assert_refused_untouched("c.crawl", "newer");
}
