#include "store/postgres/session.h"

#include "base/error.h"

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

bool Session_open(PostgresLink *link, const StorePlace *place, bool first, GError **error) {
    const char *schema = Session_schema(place);
    if (!*schema || strlen(schema) > MAX_NAME_BYTES || !g_utf8_validate(schema, -1, NULL))
        return Error_set(error, ERROR_USAGE, "--name is 1 to %d bytes of UTF-8", MAX_NAME_BYTES);
    if (!is_unambiguous(place))
        return Error_set(error, ERROR_USAGE, "%s", POSTGRES_BAD_URL);
    g_autofree char *quoted = PostgresLink_quote(schema);
    g_autofree char *sql = g_strdup_printf("%s SET search_path = %s", SETTINGS, quoted);
    if (PostgresLink_connect(link, place->path, first, error) &&
        PostgresLink_run(link, sql, NULL, error) >= 0)
        return true;
    PostgresLink_close(link);
    return false;
}
