#include "store/schema.h"

#include "base/verdict.h"

G_STATIC_ASSERT(OUTCOME_FAILED == 1);

static const char TABLES[] =
    "CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;\n"
    "CREATE TABLE facts (head TEXT, hash INTEGER, key TEXT, value TEXT, turn INTEGER,\n"
    "  PRIMARY KEY (head, hash)) WITHOUT ROWID;\n"
    "CREATE TABLE hosts (id INTEGER PRIMARY KEY, name TEXT, given INTEGER, queued INTEGER,\n"
    "  ok INTEGER, failed INTEGER, skipped INTEGER, turn INTEGER);\n"
    "CREATE TABLE blocks (id INTEGER PRIMARY KEY, turn INTEGER, nodes BLOB);\n"
    "CREATE TABLE urls (id INTEGER PRIMARY KEY, url TEXT, referrer INTEGER, position INTEGER,\n"
    "  begun TEXT);\n"
    "CREATE INDEX urls_given ON urls (position, id) WHERE position IS NOT NULL;\n"
    "CREATE TABLE aliases (id INTEGER PRIMARY KEY, target INTEGER);\n"
    "CREATE INDEX aliases_target ON aliases (target);\n"
    "CREATE TABLE results (id INTEGER PRIMARY KEY, sequence INTEGER, revision INTEGER,\n"
    "  pass INTEGER, change INTEGER, outcome INTEGER, reason INTEGER, status INTEGER, cause TEXT,\n"
    "  depth INTEGER, traits INTEGER, attempts INTEGER, elapsed INTEGER, fetched_at INTEGER,\n"
    "  bytes INTEGER, digest INTEGER, recipe INTEGER, content_type TEXT, etag TEXT,\n"
    "  last_modified TEXT, message TEXT, final_url TEXT, redirects TEXT, title TEXT, data TEXT);\n"
    "CREATE INDEX results_stored ON results (sequence);\n"
    "CREATE INDEX results_revised ON results (revision) WHERE revision IS NOT NULL;\n"
    "CREATE INDEX results_failed ON results (sequence) WHERE " SQL_FAILED ";\n"
    "CREATE TABLE links (id INTEGER PRIMARY KEY, targets BLOB);\n"
    "CREATE TABLE bodies (id INTEGER PRIMARY KEY, zstd BLOB);\n"
    "CREATE TABLE causes (reason INTEGER, status INTEGER, cause TEXT, host INTEGER,\n"
    "  count INTEGER, last_at INTEGER, PRIMARY KEY (reason, status, cause, host)) WITHOUT ROWID;\n"
    "CREATE TABLE failed_sitemaps (id INTEGER PRIMARY KEY, reason INTEGER, status INTEGER,\n"
    "  cause TEXT, message TEXT);\n";

static void append_name(GString *sql, int number, const char *name) {
    g_string_append_printf(sql, " WHEN %d THEN '%s'", number, name);
}

static void append_views(GString *sql, const char *fetched_at) {
    g_string_append(sql, "CREATE VIEW records AS SELECT r.id AS id, u.url AS url,\n"
                         "  coalesce(r.final_url, u.url) AS final_url,\n  CASE r.outcome");
    for (Outcome outcome = OUTCOME_OK; outcome < OUTCOME_COUNT; outcome++)
        append_name(sql, (int)outcome, Outcome_name(outcome));
    g_string_append(sql, " END AS outcome,\n  CASE r.reason");
    for (Reason reason = REASON_HTTP; reason < REASON_COUNT; reason++)
        append_name(sql, (int)reason, Reason_name(reason));
    g_string_append_printf(
        sql,
        " END AS reason,\n"
        "  r.message AS message, nullif(r.status, 0) AS status, r.content_type AS content_type,\n"
        "  r.bytes AS bytes, round(r.elapsed / 1000.0, 1) AS elapsed_ms, r.attempts AS attempts,\n"
        "  r.depth AS depth, f.url AS referrer, %s AS fetched_at,\n"
        "  r.title AS title, r.data AS data,\n  CASE r.change",
        fetched_at);
    for (Change change = CHANGE_NEW; change <= CHANGE_GONE; change++)
        append_name(sql, (int)change, Change_name(change));
    g_string_append(sql, " END AS change\n"
                         "  FROM results r JOIN urls u ON u.id = r.id\n"
                         "  LEFT JOIN urls f ON f.id = u.referrer WHERE r.sequence IS NOT NULL;\n"
                         "CREATE VIEW failures AS SELECT id, url, reason, status, message,\n"
                         "  attempts, referrer FROM records WHERE outcome = 'failed';\n");
}

GString *Schema_script(const char *fetched_at) {
    GString *sql = g_string_new(TABLES);
    append_views(sql, fetched_at);
    g_string_append_printf(sql, "INSERT INTO counters VALUES ('format', %d);\n", FORMAT_VERSION);
    return sql;
}

void Schema_check_format(Db *db) {
    int64_t format = Db_number(db, "SELECT value FROM counters WHERE name = 'format'", NO_PARAMS);
    if (format < 1)
        Schema_refuse_stranger(db);
    else if (format > FORMAT_VERSION)
        Db_fail(db, ERROR_USAGE,
                "%s was written by a newer crawltop, in format %" G_GINT64_FORMAT
                "; this one reads up to format %d",
                db->name, format, FORMAT_VERSION);
}

void Schema_refuse_stranger(Db *db) {
    Db_fail(db, ERROR_USAGE, "%s is not a crawl", db->name);
}
