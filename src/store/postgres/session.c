#include "store/postgres/session.h"

enum { MAX_NAME_BYTES = 63 };

// The server ends a transaction whose worker has frozen before the others give up waiting for it.
// Every query is written for an index, and tables grow faster than their statistics.
static const char SETTINGS[] =
    "SET idle_in_transaction_session_timeout = '3s'; SET lock_timeout = '4s';"
    "SET default_transaction_isolation = 'read committed'; SET enable_seqscan = off;"
    "SET enable_bitmapscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;"
    "SET jit = off; SET max_parallel_workers_per_gather = 0;"
    "SELECT set_config('synchronous_commit', 'local', false)"
    " WHERE current_setting('synchronous_commit') = 'off';";

const char *Session_schema(const StorePlace *place) {
    return place->name ? place->name : "crawltop";
}

static void fail_with(Db *db, ErrorCode code, const char *message) {
    Db_fail(db, code, "%s: %.*s", db->name, (int)strcspn(message, "\n"), message);
}

static ErrorCode code_for(const char *state) {
    // Connections, rollbacks, shutdowns, time-outs, too many clients, and a standby after
    // fail-over.
    static const char *const PASSING[] = {"08", "40", "57", "25P03", "53300", "25006"};
    for (size_t i = 0; i < G_N_ELEMENTS(PASSING); i++)
        if (g_str_has_prefix(state, PASSING[i]))
            return ERROR_AWAY;
    return g_str_equal(state, "42501") ? ERROR_USAGE : ERROR_FAILURE; // not permitted
}

void Session_fail(const PGconn *session, const PGresult *result, Db *db) {
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (!state)
        fail_with(db, ERROR_AWAY, PQerrorMessage(session));
    else if (g_str_equal(state, "55P03"))
        fail_with(db, ERROR_AWAY, "another worker or program is holding a lock");
    else if (g_str_equal(state, "53100"))
        fail_with(db, ERROR_FAILURE, "the server's disk is full");
    else
        fail_with(db, code_for(state), PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
}

// libpq's messages quote a URL that it cannot parse, and the host, port and database, which is
// where the rest of a password goes after an unescaped @ or /.
static bool is_unambiguous(const StorePlace *place) {
    g_autofree char *shown = StorePlace_show(place);
    PQconninfoOption *whole = PQconninfoParse(place->path, NULL);
    PQconninfoOption *plain = PQconninfoParse(shown, NULL);
    bool same = whole && plain;
    for (size_t i = 0; same && whole[i].keyword; i++)
        same = whole[i].dispchar[0] == '*' || g_strcmp0(whole[i].val, plain[i].val) == 0;
    PQconninfoFree(whole);
    PQconninfoFree(plain);
    return same;
}

static void ignore_notice(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *message) {
}

static void configure(PGconn *session, const char *schema, Db *db) {
    PQsetNoticeProcessor(session, ignore_notice, NULL);
    const char *encoding = PQparameterStatus(session, "server_encoding");
    if (g_strcmp0(encoding, "UTF8") != 0 && g_strcmp0(encoding, "SQL_ASCII") != 0)
        fail_with(db, ERROR_USAGE, "the database's encoding must be UTF8");
    g_autoptr(GString) quoted = g_string_new(schema);
    g_string_replace(quoted, "\"", "\"\"", 0);
    g_autofree char *sql = g_strdup_printf("%s SET search_path = \"%s\"", SETTINGS, quoted->str);
    PGresult *result = PQexec(session, sql);
    if (PQresultStatus(result) != PGRES_COMMAND_OK || PQsetnonblocking(session, 1) != 0)
        Session_fail(session, result, db);
    PQclear(result);
}

PGconn *Session_open(const StorePlace *place, bool first, Db *db) {
    const char *schema = Session_schema(place);
    if (!*schema || strlen(schema) > MAX_NAME_BYTES || !g_utf8_validate(schema, -1, NULL))
        Db_fail(db, ERROR_USAGE, "--name %s: a name is 1 to %d bytes of UTF-8", schema,
                MAX_NAME_BYTES);
    else if (!is_unambiguous(place))
        fail_with(
            db, ERROR_USAGE,
            "the URL is malformed or has an unknown parameter; in a password, write @ as %40, "
            "/ as %2F and % as %25");
    if (db->fault)
        return NULL;

    // The URL may override what comes before it.
    const char *const keys[] = {"connect_timeout", "fallback_application_name", "dbname",
                                "client_encoding", NULL};
    const char *const values[] = {"5", "crawltop", place->path, "UTF8", NULL};
    PGconn *session = PQconnectdbParams(keys, values, true);
    if (PQstatus(session) == CONNECTION_OK) {
        configure(session, schema, db);
    } else {
        bool refused = first && PQpingParams(keys, values, true) == PQPING_OK;
        fail_with(db, refused ? ERROR_USAGE : ERROR_AWAY, PQerrorMessage(session));
    }
    if (db->fault)
        g_clear_pointer(&session, PQfinish);
    return session;
}
