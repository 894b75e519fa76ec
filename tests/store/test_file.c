// The crawl file, and the faults of the machine that it is on.
#include "rig.h"

#include "base/error.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static Rig *start(const char *path, const char *urls) {
    Rig *rig = Rig_open((StorePlace){path}, STORE_CREATE);
    Rig_give(rig, urls, PAGE);
    return rig;
}

static int add_row(void *text, int count, char **cells, G_GNUC_UNUSED char **names) {
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%c", cells[i] ? cells[i] : "", i + 1 < count ? '|' : ';');
    return 0;
}

static const char *sql(const char *path, const char *statement) {
    sqlite3 *db;
    GString *text = g_string_new("");
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, statement, add_row, text, NULL), SQLITE_OK);
    sqlite3_close(db);
    return Lab_keep(g_string_free(text, false), g_free);
}

static const char *refusal(const char *path, StoreMode mode) {
    g_autoptr(GError) error = NULL;
    assert_null(Store_open(&(StorePlace){path}, mode, &error));
    assert_int_equal(error->code, ERROR_USAGE);
    return Lab_text("%s", error->message);
}

static size_t size_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return (size_t)status.st_size;
}

static Result heavy(size_t size) {
    return (Result){.body = g_bytes_new_take(g_malloc0(size), size)};
}

TEST(the_views_show_records_as_exports_do) {
    Rig *rig = start("c.crawl", "/");
    Rig_settle(rig, "/", "/dead",
               (Result){.record = {.status = 200,
                                   .content_type = "text/html",
                                   .bytes = 5,
                                   .elapsed = 41234,
                                   .fetched_at = INT64_C(1798884000123999),
                                   .title = "T",
                                   .data = "{\"a\":7}"}});
    Rig_fail(rig, "/dead", 0);
    Rig_close(rig);
    assert_string_equal(sql("c.crawl", "SELECT *, data ->> 'a' FROM records WHERE depth = 0"),
                        "1|http://a/|http://a/|ok|||200|text/html|5|41.2|1|0||"
                        "2027-01-02T10:00:00.123Z|T|{\"a\":7}||7;");
    assert_string_equal(sql("c.crawl", "SELECT * FROM failures"),
                        "2|http://a/dead|timeout||it went wrong|1|http://a/;");
}

TEST(a_second_crawler_is_refused_by_any_path) {
    Rig *rig = start("c.crawl", "/");
    assert_int_equal(symlink("c.crawl", "soft") | link("c.crawl", "hard"), 0);
    for (const char *const *path = (const char *[]){"./c.crawl", "soft", "hard", NULL}; *path;
         path++)
        assert_contains(refusal(*path, STORE_EXISTING), "running crawl");
    Rig_ok(rig, "/", "");
    Rig_close(rig);
    assert_string_equal(Rig_paths(Rig_open((StorePlace){"soft"}, STORE_EXISTING)), "/=0");
}

TEST(refusing_a_second_crawler_keeps_the_locks_of_the_first) {
    Rig *rig = start("c.crawl", "/");
    refusal("c.crawl", STORE_EXISTING);
    enum { SQLITE_SHARED_BYTE = 0x40000002 };
    struct flock holder = {.l_type = F_WRLCK, .l_start = SQLITE_SHARED_BYTE, .l_len = 1};
    int descriptor = open("c.crawl", O_RDWR);
    assert_int_equal(fcntl(descriptor, F_OFD_GETLK, &holder), 0);
    assert_int_equal(holder.l_type, F_RDLCK);
    Rig_close(rig);
    close(descriptor);
}

TEST(other_files_are_refused_and_untouched) {
    Lab_write("notes", "not a database, but long enough to be taken for the header of one, or so");
    sql("other.db",
        "CREATE TABLE counters (name, value); INSERT INTO counters VALUES ('format', 1)");
    for (const char *const *path = (const char *[]){"notes", "other.db", NULL}; *path; path++) {
        size_t size;
        const char *before = Lab_read(*path, &size);
        assert_contains(refusal(*path, STORE_EXISTING), "is not a crawl");
        assert_contains(refusal(*path, STORE_CREATE), "is not a crawl");
        assert_null(StoreReader_open(&(StorePlace){*path}, NULL));
        assert_int_equal(size_of(*path), size);
        assert_memory_equal(Lab_read(*path, NULL), before, size);
    }
    assert_contains(refusal(".", STORE_EXISTING), "directory");
    assert_contains(refusal("no/such.crawl", STORE_CREATE), "cannot create");
    assert_contains(refusal("/dev/null", STORE_CREATE), "not a regular file");
    assert_contains(refusal(":memory:", STORE_EXISTING), "own process");
    assert_string_equal(Lab_list("."), "notes other.db");
}

TEST(a_newer_format_is_refused) {
    Rig_close(start("c.crawl", "/"));
    sql("c.crawl", "UPDATE counters SET value = value + 1 WHERE name = 'format'");
    assert_contains(refusal("c.crawl", STORE_EXISTING), "newer crawltop");
    assert_null(StoreReader_open(&(StorePlace){"c.crawl"}, NULL));
}

TEST(rows_that_make_no_sense_are_an_error) {
    const char *const harms[] = {"DELETE FROM hosts",
                                 "UPDATE blocks SET id = 7",
                                 "DELETE FROM urls",
                                 "UPDATE blocks SET nodes = substr(nodes, 1, 32)",
                                 "UPDATE results SET reason = 99",
                                 "UPDATE links SET targets = x'7E'"};
    for (size_t i = 0; i < G_N_ELEMENTS(harms); i++) {
        Rig *rig = start(Lab_text("%zu.crawl", i), "/");
        Rig_ok(rig, "/", "/a");
        Rig_close(rig);
        g_hash_table_remove_all(rig->hosts);
        g_hash_table_remove_all(rig->claims);
        sql(rig->place.path, harms[i]);
        g_autoptr(GError) error = NULL;
        rig->store = Store_open(&rig->place, STORE_EXISTING, &error);
        if (rig->store) {
            Store_begin_refresh(rig->store);
            if (Rig_try_sync(rig, true, &error)) {
                Rig_note(rig, "/", NULL, (Result){.not_modified = true});
                Rig_try_sync(rig, true, &error);
            }
        }
        assert_contains(error ? error->message : harms[i], "is damaged");
    }
}

TEST(one_file_is_left_whatever_its_name_and_whoever_closes_last) {
    const char *path = "file:a?mode=ro #%41.crawl";
    Rig *rig = start(path, "/");
    Rig_ok(rig, "/", "");
    assert_string_equal(Rig_paths(rig), "/=0");
    assert_true(Store_close(g_steal_pointer(&rig->store), NULL));
    assert_string_equal(Rig_paths(rig), "/=0");
    StoreReader_close(g_steal_pointer(&rig->reader));
    assert_string_equal(Lab_list("."), path);

    Rig_reopen(rig);
    Rig_close(rig);
    rig->reader = StoreReader_open(&rig->place, NULL);
    assert_string_equal(Rig_paths(rig), "/=0");
    assert_string_equal(Lab_list("."), path);
}

// Runs `work` in a child, where a failed assertion would only confuse, and gives its wait status.
static int in_child(bool (*work)(void)) {
    pid_t child = fork();
    if (child == 0)
        _exit(!work());
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static bool read_as_nobody(void) {
    Totals totals;
    if (geteuid() == 0 && setuid(65534) != 0)
        return false;
    g_autoptr(StoreReader) reader = StoreReader_open(&(StorePlace){"shelf/c.crawl"}, NULL);
    return reader && StoreReader_totals(reader, &totals, NULL) && totals.queued == 1;
}

TEST(a_crawl_can_be_read_where_nothing_can_be_written) {
    assert_int_equal(mkdir("shelf", 0755) | chmod(".", 0755), 0);
    Rig_close(start("shelf/c.crawl", "/"));
    for (const char *const *mode = (const char *[]){"DELETE", "WAL", NULL}; *mode; mode++) {
        sql("shelf/c.crawl", Lab_text("PRAGMA journal_mode = %s", *mode));
        for (mode_t folder = 0555; folder <= 0777; folder += 0222) {
            assert_int_equal(chmod("shelf/c.crawl", 0444) | chmod("shelf", folder), 0);
            int status = in_child(read_as_nobody);
            assert_int_equal(chmod("shelf/c.crawl", 0644) | chmod("shelf", 0755), 0);
            assert_int_equal(status, 0);
            assert_string_equal(Lab_list("shelf"), "c.crawl");
        }
    }
}

static void die(G_GNUC_UNUSED int signal_number) {
    raise(SIGKILL);
}

static bool die_in_a_transaction(void) {
    Rig *rig = start("c.crawl", "/");
    Rig_ok(rig, "/", "/a /b");
    Rig_note(rig, "/a", "/c", heavy(8 << 20));
    // It dies when the log holds part of the transaction.
    signal(SIGXFSZ, die);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2 << 20, 2 << 20});
    return Rig_try_sync(rig, true, NULL);
}

TEST(a_kill_keeps_what_was_committed_and_nothing_by_halves) {
    assert_int_equal(in_child(die_in_a_transaction), SIGKILL);
    Rig *rig = Rig_open((StorePlace){"c.crawl"}, STORE_EXISTING);
    Rig_sync(rig);
    assert_string_equal(Rig_paths(rig), "/=0");
    assert_string_equal(Rig_claimed(rig), "/a /b");
    Rig_close(rig);
    assert_string_equal(Lab_list("."), "c.crawl");
}

TEST(a_full_disk_is_named_and_loses_nothing) {
    Rig *rig = start("c.crawl", "/ /big");
    Rig_ok(rig, "/", "");
    Rig_note(rig, "/big", "/more", heavy(2 << 20));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, usual.rlim_max});
    g_autoptr(GError) error = NULL;
    bool synced = Rig_try_sync(rig, true, &error);
    bool closed = Store_close(g_steal_pointer(&rig->store), NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(synced || closed);
    assert_int_equal(error->code, ERROR_FAILURE);
    assert_contains(error->message, "c.crawl: the disk is full");

    StoreReader_close(g_steal_pointer(&rig->reader));
    Rig_reopen(rig);
    assert_string_equal(Rig_paths(rig), "/=0");
    assert_string_equal(Rig_claimed(rig), "/big");
}

TEST(the_log_stays_bounded_and_dropped_bodies_give_their_space_back) {
    enum { BODY = 4 << 20, COUNT = 30 };
    Rig *rig = start("c.crawl", "/0");
    for (int i = 0; i < COUNT; i++)
        Rig_settle(rig, Lab_text("/%d", i), Lab_text("/%d", i + 1), heavy(BODY));
    assert_in_range(size_of("c.crawl-wal"), 1, BODY * COUNT * 2 / 3);
    Store_drop_bodies(rig->store);
    Rig_close(rig);
    assert_in_range(size_of("c.crawl"), 1, BODY / 8);
    assert_string_equal(sql("c.crawl", "SELECT count(*) FROM records; PRAGMA integrity_check"),
                        "30;ok;");
}

enum { PAGES = 300 };

static void count_record(G_GNUC_UNUSED const Record *record, G_GNUC_UNUSED const void *body,
                         G_GNUC_UNUSED size_t length, void *count) {
    ++*(size_t *)count;
}

static void *follow(void *place) {
    g_autoptr(StoreReader) reader = StoreReader_open(place, NULL);
    size_t count = 0;
    RecordCursor cursor = {0};
    while (reader && count < PAGES &&
           StoreReader_records(reader, &(RecordQuery){.order = ORDER_STORED}, &cursor, 7,
                               count_record, &count, NULL))
        g_usleep(100);
    return GSIZE_TO_POINTER(count);
}

TEST(another_thread_can_follow_a_crawl_in_a_file_or_in_memory) {
    for (const char *const *path = (const char *[]){":memory:", "c.crawl", NULL}; *path; path++) {
        assert_string_equal(Lab_list("."), "");
        Rig *rig = start(*path, "/0");
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, follow, &rig->place), 0);
        for (int i = 0; i < PAGES; i++) {
            Rig_note(rig, Lab_text("/%d", i), Lab_text("/%d", i + 1), (Result){0});
            assert_true(Rig_try_sync(rig, i % 10 == 9, NULL));
        }
        void *count;
        pthread_join(thread, &count);
        assert_int_equal(GPOINTER_TO_SIZE(count), PAGES);
    }
}
