#include "store/postgres/tables.h"

#include "base/hash.h"
#include "store/backend.h"
#include "store/postgres/session.h"
#include "store/schema.h"

static const char FOR_SHARING[] =
    "CREATE TABLE workers (id BIGINT PRIMARY KEY, name TEXT, expires TIMESTAMPTZ, turn BIGINT,\n"
    "  busy_hosts BIGINT, snapshot TEXT);\n"
    "CREATE SEQUENCE worker_ids OWNED BY workers.id;\n"
    "CREATE TABLE commands (id BIGSERIAL PRIMARY KEY, worker BIGINT, command TEXT);\n"
    "ALTER TABLE hosts ADD worker BIGINT, ADD free_at TIMESTAMPTZ DEFAULT '-infinity';\n"
    "CREATE INDEX hosts_leased ON hosts (worker) WHERE worker IS NOT NULL;\n"
    "CREATE INDEX hosts_free ON hosts (id) WHERE worker IS NULL AND queued > 0;\n"
    "CREATE INDEX hosts_turn ON hosts (turn);\n"
    "CREATE INDEX blocks_turn ON blocks (turn);\n"
    "CREATE INDEX facts_turn ON facts (turn);\n"
    "ALTER TABLE bodies ALTER zstd SET STORAGE EXTERNAL;\n" // it is compressed already
    "CREATE FUNCTION instr(TEXT, TEXT) RETURNS INT LANGUAGE SQL IMMUTABLE\n"
    "  AS 'SELECT position($2 IN $1)';\n"
    "CREATE FUNCTION instr(BYTEA, BYTEA) RETURNS INT LANGUAGE SQL IMMUTABLE\n"
    "  AS 'SELECT position($2 IN $1)';\n";

bool Tables_exist(Db *db) {
    return Db_number(db,
                     "SELECT count(*) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
                     " WHERE nspname = current_schema()",
                     NO_PARAMS) > 0;
}

static bool is_crawl(Db *db) {
    return Db_number(db, "SELECT num_nulls(to_regclass('counters'), to_regclass('blocks')) = 0",
                     NO_PARAMS);
}

// `format` has a %I for the name of the session's schema.
#define WITH_SCHEMA(format)                                                                        \
    "DO $$ BEGIN EXECUTE format('" format "',"                                                     \
    " (parse_ident(current_setting('search_path')))[1]); END $$"

bool Tables_create(Db *db, const StorePlace *place) {
    Db_run(db, "BEGIN", NO_PARAMS);
    const char *schema = Session_schema(place);
    Db_run(db, "SELECT pg_advisory_xact_lock(?1)",
           PARAMS(NUMBER(Hash_bytes(schema, strlen(schema)))));
    bool lacks_schema = Db_number(db, "SELECT current_schema() IS NULL", NO_PARAMS);
    if (lacks_schema)
        Db_script(db, WITH_SCHEMA("CREATE SCHEMA %I"));
    else if (is_crawl(db))
        StorePlace_refuse_taken(place, db);
    else if (Tables_exist(db))
        Db_fail(db, ERROR_USAGE, "%s holds other tables: choose another --name", db->name);

    // With the C collation, text sorts by bytes and only ASCII has case, as in SQLite.
    g_autoptr(GString) sql =
        Schema_script("timestamptz 'epoch' + r.fetched_at * interval '1 microsecond'");
    g_string_replace(sql, " INTEGER", " BIGINT", 0);
    g_string_replace(sql, " BLOB", " BYTEA", 0);
    g_string_replace(sql, " TEXT", " TEXT COLLATE \"C\"", 0);
    g_string_replace(sql, " WITHOUT ROWID", "", 0);
    g_string_append(sql, FOR_SHARING);
    g_string_append(sql, "COMMIT");
    Db_script(db, sql->str);
    return lacks_schema;
}

void Tables_check(Db *db) {
    if (!is_crawl(db))
        Db_fail(db, ERROR_USAGE, "there is no crawl at %s", db->name);
    Schema_check_format(db);
}

void Tables_drop(Db *db, bool with_schema) {
    Db_script(db,
              "DROP VIEW failures, records; DROP FUNCTION instr(TEXT, TEXT), instr(BYTEA, BYTEA);"
              "DROP TABLE counters, facts, hosts, blocks, urls, aliases, results, links, bodies,"
              " causes, failed_sitemaps, workers, commands");
    if (with_schema)
        Db_script(db, WITH_SCHEMA("DROP SCHEMA %I"));
}
