// Files, streams and folders.
#include "stock.h"

#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static struct stat status_of(const char *path) {
    struct stat status = {0};
    assert_int_equal(lstat(path, &status), 0);
    return status;
}

TEST(a_bad_destination_is_refused_before_anything_changes) {
    Lab_write("urls.csv", "a.test\n");
    assert_int_equal(mkdir("d.json", 0777) | symlink("urls.csv", "link.csv"), 0);
    assert_contains(Stock_export(SETTINGS("output", "d.json")), "d.json: Is a directory");
    assert_contains(Stock_export(SETTINGS("output", "no/a.json")), "No such file");
    assert_contains(Stock_export(SETTINGS("output", "a.xlsx")), "--format");
    assert_contains(Stock_export(SETTINGS("output", "link.csv", "input", "urls.csv")), "--input");
    assert_contains(Stock_export(SETTINGS("output", "d.json/../n.json", "db", "n.json")), "crawl");
    assert_contains(Stock_export(SETTINGS("output", "l.jsonl", "log", "l.jsonl")), "--log");
    assert_contains(Stock_export(SETTINGS("log", "n.crawl", "db", "n.crawl")), "--log n.crawl");
    assert_contains(Stock_export(SETTINGS("save", "urls.csv/kept")), "--save urls.csv/kept");
    assert_contains(Stock_export(SETTINGS("items", "yes", "failed", "yes")), "--items and");
    Stock_open_export(SETTINGS("output", "fine.json", "save", "new/folder"));
    assert_string_equal(Lab_list("."), "d.json link.csv urls.csv");
}

TEST(a_malformed_database_url_is_not_quoted) {
    static const char *const URLS[] = {
        "mysql://u:hunter2@127.0.0.1/d",      "postgres://u:x@hunter2@127.0.0.1/d",
        "postgres://u:x/hunter2@127.0.0.1/d", "postgres://u:hunter2%zz@127.0.0.1/d",
        "mongodb://u:hunter2%zz@127.0.0.1/d", "mongodb://127.0.0.1/d?password=a@hunter2",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(URLS); i++) {
        const char *said = Stock_export(SETTINGS("output", URLS[i]));
        assert_contains(said, "--output");
        assert_null(strstr(said, "hunter2"));
    }
}

TEST(the_crawl_is_never_overwritten) {
    STOCK({{.url = "/"}});
    assert_contains(Stock_export(SETTINGS("output", "c.crawl", "format", "csv")), "crawl itself");
    assert_contains(Stock_export(SETTINGS("output", "c.crawl-wal", "format", "csv")), "itself");
    assert_string_equal(Stock_export(SETTINGS("output", "a.json")), "1 record in a.json");
}

TEST(links_modes_and_devices_stay) {
    STOCK({{.url = "/"}});
    assert_int_equal(chmod(Lab_write("private.json", "old"), 0600), 0);
    assert_int_equal(symlink("private.json", "a.json") | symlink("unmade.json", "b.json"), 0);
    Stock_export(SETTINGS("output", "a.json", "output", "b.json", "output", "/dev/null"));
    assert_true(S_ISLNK(status_of("a.json").st_mode) && S_ISLNK(status_of("b.json").st_mode));
    assert_true(S_ISCHR(status_of("/dev/null").st_mode));
    assert_int_equal(status_of("private.json").st_mode & 0777, 0600);
    assert_string_equal(Records_paths(Records_read("private.json")), "/");
    assert_string_equal(Records_paths(Records_read("unmade.json")), "/");
}

TEST(a_failed_write_keeps_the_old_file_and_spares_the_others) {
    Stock_add_many(2000);
    assert_int_equal(mkdir("out", 0777), 0);
    Lab_write("out/a.json", "old");
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){300000, limit.rlim_max});
    const char *said = Stock_export(
        SETTINGS("output", "out/a.json", "output", "/dev/full", "output", "out/small.csv"));
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_string_equal(said, "cannot write out/a.json: File too large; "
                              "cannot write /dev/full: No space left on device");
    assert_string_equal(Lab_read("out/a.json", NULL), "old");
    assert_string_equal(Lab_list("out"), "a.json small.csv");
}

static bool until_file_is_there(uint64_t done, uint64_t total, G_GNUC_UNUSED void *context) {
    assert_true(done <= total && total == 2000);
    return !Lab_exists("a.json");
}

TEST(a_fifo_without_a_reader_can_be_abandoned) {
    Stock_add_many(2000);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    Settings *settings = SETTINGS("output", "pipe", "output", "a.json");
    assert_contains(Stock_finish(Stock_open_export(settings),
                                 (ExportJob){settings, .progress = until_file_is_there}),
                    "cannot write pipe");
    assert_true(S_ISFIFO(status_of("pipe").st_mode));
}

static void restore_stdout(void *saved) {
    dup2(GPOINTER_TO_INT(saved), STDOUT_FILENO);
    close(GPOINTER_TO_INT(saved));
}

static void redirect_stdout(int descriptor) {
    fflush(stdout);
    signal(SIGPIPE, SIG_IGN);
    Lab_keep(GINT_TO_POINTER(dup(STDOUT_FILENO)), restore_stdout);
    dup2(descriptor, STDOUT_FILENO);
    close(descriptor);
}

static int pipe_stdout(void) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    redirect_stdout(ends[1]);
    return ends[0];
}

static void note_closed(G_GNUC_UNUSED const GError *why, void *flag) {
    *(atomic_bool *)flag = true;
}

static Export *follow(const Settings *settings, bool from_start, atomic_bool *closed) {
    Export *export = Stock_open_export(settings);
    assert_true(
        Export_follow(export, &STOCK_PLACE, from_start, closed ? note_closed : NULL, closed, NULL));
    return export;
}

TEST(stdout_gets_records_as_they_are_stored) {
    STOCK({{.url = "/before"}});
    redirect_stdout(creat("out.jsonl", 0600));
    Settings *settings = SETTINGS("output", "-");
    Export *export = follow(settings, false, NULL);
    STOCK({{.url = "/first"}});
    wait_until(strstr(Lab_read("out.jsonl", NULL), "/first"));
    STOCK({{.url = "/last"}});
    assert_string_equal(Stock_finish(export, (ExportJob){settings}), "");
    assert_string_equal(Records_paths(Records_read("out.jsonl")), "/first /last");
}

TEST(dev_stdout_is_written_to_and_not_replaced) {
    STOCK({{.url = "/"}});
    redirect_stdout(open(Lab_write("out.jsonl", "{}\n"), O_WRONLY | O_APPEND));
    Stock_export(SETTINGS("output", "/dev/stdout", "output", "-"));
    assert_int_equal(cJSON_GetArraySize(Records_read("out.jsonl")), 2);
}

TEST(csv_on_stdout_keeps_its_first_columns_and_says_so) {
    Stock_store();
    redirect_stdout(creat("out", 0600));
    Export *export = follow(
        SETTINGS("output", "-", "format", "csv", "items", "yes", "field", "a=a"), true, NULL);
    STOCK({{.url = "/", .data = "{\"b\":2,\"a\":1}"}});
    assert_contains(Stock_finish(export, (ExportJob){SETTINGS("field", "a=a", "field", "b=b")}),
                    "fields that the crawl began with");
    assert_contains(Lab_read("out", NULL), "url,a\r\nhttp://a.test/,1\r\n");
}

static bool always(G_GNUC_UNUSED void *context) {
    return true;
}

TEST(a_hurry_gives_up_only_on_what_stalls) {
    Stock_add_many(2000);
    int reader = pipe_stdout();
    Settings *settings = SETTINGS("output", "-", "output", "a.json");
    assert_contains(
        Stock_finish(follow(settings, true, NULL), (ExportJob){settings, .hurried = always}),
        "cannot write stdout");
    assert_int_equal(cJSON_GetArraySize(Records_read("a.json")), 2000);
    close(reader);
}

TEST(a_closed_stdout_is_told_and_is_no_fault) {
    STOCK({{.url = "/"}});
    close(pipe_stdout());
    static atomic_bool closed;
    Settings *settings = SETTINGS("output", "-", "output", "a.json");
    Export *export = follow(settings, true, &closed);
    wait_until(closed);
    assert_string_equal(Stock_finish(export, (ExportJob){settings}), "1 record in a.json");
}

TEST(a_terminal_gets_no_control_sequence) {
    STOCK({{.url = "/", .title = "\x1b[2J\xc2\x9b\xe2\x80\xae\r中"}});
    int master, terminal;
    assert_int_equal(openpty(&master, &terminal, NULL, NULL, NULL), 0);
    redirect_stdout(terminal);
    Stock_export(SETTINGS("output", "-", "format", "csv"));
    char shown[1024] = "";
    wait_until(read(master, shown + strlen(shown), 500) > 0 && strstr(shown, "中"));
    assert_contains(shown, "\\u001b[2J\\u009b\\u202e\\u000d中");
    close(master);
}

static const char *saved_path(const cJSON *record) {
    return Lab_text("kept/%s", Records_text(record, "saved_as"));
}

TEST(saved_bodies_stay_apart_and_inside) {
    const char *const paths[] = {"/",
                                 "/index",
                                 "/a",
                                 "/A",
                                 "/a/",
                                 "/a//",
                                 "/a/b",
                                 "/a?x=1",
                                 "/-rf",
                                 "/.git/x",
                                 "/%00/%ff",
                                 "/..%2F..%2Fout",
                                 "https://a.test/a",
                                 Lab_text("/%0400d/%0400d", 1, 2)};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        STOCK({{.url = paths[i]}, paths[i]});
    assert_contains(Stock_export(SETTINGS("save", "kept", "output", "a.json")), "14 files in kept");
    const char *const *path = paths;
    for (const cJSON *record = Records_read("a.json")->child; record; record = record->next) {
        assert_string_equal(Lab_read(saved_path(record), NULL), *path++);
        assert_true(g_regex_match_simple("^kept/a.test(/\\w[-.\\w]*)+~[0-9a-f]{16}[.\\w]*$",
                                         saved_path(record), 0, 0));
    }
}

TEST(saved_files_have_telling_names_and_are_written_once) {
    STOCK({{.url = "/%E4%B8%AD/p.php", .content_type = "text/html", .bytes = 1}, "1"},
          {{.url = "/d/x.tar.gz"}, ""}, {{.url = "/bodiless"}},
          {{.url = "/lost", .outcome = OUTCOME_FAILED, .reason = REASON_HTTP}, "404"});
    Settings *settings = SETTINGS("save", "kept", "output", "a.json");
    assert_string_equal(Stock_export(settings), "--save: no body is stored for 1 of the pages\n"
                                                "4 records in a.json\n2 files in kept");
    cJSON *records = Records_read("a.json");
    assert_true(g_pattern_match_simple("kept/a.test/中/p~*.html", saved_path(records->child)));
    assert_true(g_pattern_match_simple("x.tar~*.gz", Lab_list("kept/a.test/d")));
    assert_json(records, "2.saved_as 3.saved_as", "[null, null]");

    ino_t inode = status_of(saved_path(records->child)).st_ino;
    Stock_export(settings);
    assert_int_equal(status_of(saved_path(records->child)).st_ino, inode);
}

TEST(saving_follows_no_link_out_of_the_folder) {
    STOCK({{.url = "/a"}, "body"});
    assert_int_equal(mkdir("kept", 0777) | mkdir("out", 0777) | symlink("../out", "kept/a.test"),
                     0);
    static atomic_bool closed;
    Settings *settings = SETTINGS("save", "kept");
    Export *export = follow(settings, false, &closed);
    wait_until(closed);
    assert_contains(Stock_finish(export, (ExportJob){settings}), "cannot write kept/a.test/a~");
    assert_string_equal(Lab_list("out"), "");
}
