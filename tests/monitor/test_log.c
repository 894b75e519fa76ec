#include "base/error.h"
#include "monitor/snapshot.h"
#include "support/records.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char HOSTILE[] = "a\nb\x1b[2J\xc2\x9b\xe2\x80\x8f\xff 中";
static const char TAMED[] = "a\uFFFDb\uFFFD[2J\uFFFD\uFFFD\uFFFD 中";

TEST(a_text_entry_is_one_printable_line) {
    Lab_write("log", "earlier\n");
    assert_true(Log_open("log", LOG_FORMAT_TEXT, NULL));
    Log_write(LOG_DEBUG, NULL, "below the level");
    Log_write(LOG_WARNING, "http://a.test/\r", "%s", HOSTILE);
    assert_true(Log_close(NULL));
    const char *text = Lab_read("log", NULL);
    assert_true(g_regex_match_simple("^earlier\n[-0-9]{10}T[:.0-9]{12}Z ", text, 0, 0));
    assert_string_equal(strchr(text, ' '), Lab_text(" warning http://a.test/\uFFFD %s\n", TAMED));
}

TEST(a_json_entry_has_a_url_only_where_one_applies) {
    assert_true(Log_open("log.jsonl", LOG_FORMAT_JSON, NULL));
    Log_set_level(LOG_DEBUG);
    Log_write(LOG_DEBUG, NULL, "%d \"quoted\"", 1);
    Log_set_level(LOG_INFO);
    Log_write(LOG_ERROR, "http://a.test/", "%s", HOSTILE);
    assert_true(Log_close(NULL));
    cJSON *entries = Records_read("log.jsonl");
    assert_json(entries, "0.level 1.level 1.url", "['debug', 'error', 'http://a.test/']");
    assert_string_equal(Records_text(entries, "0.message"), "1 \"quoted\"");
    assert_string_equal(Records_text(entries, "1.message"), TAMED);
    assert_null(Records_at(entries, "0.url"));
}

TEST(only_recent_entries_are_remembered_and_long_ones_are_cut) {
    for (int i = 1; i <= 3000; i++)
        Log_write(LOG_INFO, NULL, "%d%*s", i, i == 3000 ? 100000 : 0, "");
    g_autoptr(Snapshot) all = Snapshot_new();
    Snapshot_add_log(all, 0);
    assert_int_equal(all->log->len, 1000);
    const LogEntry *entries = (const LogEntry *)all->log->data;
    assert_string_equal(entries[0].message, "2001");
    assert_in_range(strlen(entries[999].message), 1000, 2048);

    g_autoptr(Snapshot) news = Snapshot_new();
    Snapshot_add_log(news, entries[997].number);
    Snapshot_add_log(news, UINT64_MAX);
    assert_int_equal(news->log->len, 2);
    assert_string_equal(g_array_index(news->log, LogEntry, 0).message, "2999");
}

// Returns the end to read, once far more was logged than the log holds on to.
static int flood_a_stalled_log(void) {
    assert_int_equal(mkfifo("log", 0600), 0);
    int reader = open("log", O_RDONLY | O_NONBLOCK);
    assert_true(Log_open("log", LOG_FORMAT_TEXT, NULL));
    for (int i = 0; i < 5000; i++)
        Log_write(LOG_INFO, NULL, "%2000d", i);
    return reader;
}

static bool reads_up_to(int reader, GString *text, const char *wanted) {
    char bytes[1 << 16];
    for (ssize_t length; (length = read(reader, bytes, sizeof bytes)) > 0; g_usleep(100))
        g_string_append_len(text, bytes, length);
    return strstr(text->str, wanted) != NULL;
}

TEST(a_stalled_file_loses_entries_and_says_so) {
    int reader = flood_a_stalled_log();
    g_autoptr(GString) text = g_string_new(NULL);
    wait_until(reads_up_to(reader, text, "entries were dropped"));
    assert_true(Log_close(NULL));
    close(reader);
}

TEST(closing_gives_up_on_a_stalled_file) {
    int reader = flood_a_stalled_log();
    g_autoptr(GError) error = NULL;
    assert_false(Log_close(&error));
    assert_contains(error->message, "--log log");
    close(reader);
}

TEST(faults_of_the_file_are_told) {
    g_autoptr(GError) unopened = NULL;
    assert_false(Log_open("no/folder", LOG_FORMAT_TEXT, &unopened));
    assert_int_equal(unopened->code, ERROR_USAGE);

    g_autoptr(GError) full = NULL;
    assert_true(Log_open("/dev/full", LOG_FORMAT_TEXT, NULL));
    Log_write(LOG_INFO, NULL, "lost");
    assert_false(Log_close(&full));
    assert_contains(full->message, "No space left");
}
