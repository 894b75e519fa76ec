#include "store/postgres/link.h"

#include "base/clock.h"
#include "base/error.h"

#include <poll.h>

enum { PATIENCE_SECONDS = 30, WAIT_MILLISECONDS = 100 };

static bool fail_with(GError **error, ErrorCode code, const char *message) {
    return Error_set(error, code, "%.*s", (int)strcspn(message, "\n"), message);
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

bool PostgresLink_fail(const PostgresLink *link, const PGresult *result, GError **error) {
    const char *state = result ? PQresultErrorField(result, PG_DIAG_SQLSTATE) : NULL;
    if (!state)
        return fail_with(error, ERROR_AWAY, PQerrorMessage(link->connection));
    if (g_str_equal(state, "55P03"))
        return fail_with(error, ERROR_AWAY, "another worker or program is holding a lock");
    if (g_str_equal(state, "53100"))
        return fail_with(error, ERROR_FAILURE, "the server's disk is full");
    return fail_with(error, code_for(state), PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
}

static void ignore_notice(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *message) {
}

// Any other encoding refuses the first page with a character that it lacks.
static bool holds_any_text(const PGconn *connection) {
    const char *encoding = PQparameterStatus(connection, "server_encoding");
    return g_strcmp0(encoding, "UTF8") == 0 || g_strcmp0(encoding, "SQL_ASCII") == 0;
}

bool PostgresLink_connect(PostgresLink *link, const char *url, bool first, GError **error) {
    // libpq's own message would quote the URL.
    PQconninfoOption *parsed = PQconninfoParse(url, NULL);
    if (!parsed)
        return fail_with(error, ERROR_USAGE, POSTGRES_BAD_URL);
    PQconninfoFree(parsed);

    // What comes before the URL is a default, and what comes after it holds.
    const char *const keys[] = {"connect_timeout", "fallback_application_name", "dbname",
                                "client_encoding", NULL};
    const char *const values[] = {"5", "crawltop", url, "UTF8", NULL};
    link->connection = PQconnectdbParams(keys, values, true);
    if (PQstatus(link->connection) != CONNECTION_OK || PQsetnonblocking(link->connection, 1) != 0) {
        bool refused = first && PQpingParams(keys, values, true) == PQPING_OK;
        fail_with(error, refused ? ERROR_USAGE : ERROR_AWAY, PQerrorMessage(link->connection));
    } else if (!holds_any_text(link->connection)) {
        fail_with(error, ERROR_USAGE, "the database's encoding must be UTF8");
    } else {
        PQsetNoticeProcessor(link->connection, ignore_notice, NULL);
        return true;
    }
    PostgresLink_close(link);
    return false;
}

void PostgresLink_close(PostgresLink *link) {
    g_clear_pointer(&link->connection, PQfinish);
}

bool PostgresLink_await(PostgresLink *link, GError **error) {
    PGconn *connection = link->connection;
    for (Micros silence = 0; PQisBusy(connection);) {
        int unsent = PQflush(connection); // this may also receive
        if (unsent < 0)
            return PostgresLink_fail(link, NULL, error);
        if (!PQisBusy(connection))
            break;
        if ((link->abandoned && *link->abandoned) || silence >= PATIENCE_SECONDS * SECOND)
            return fail_with(error, ERROR_AWAY, "the server does not answer");
        struct pollfd socket = {PQsocket(connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        bool stirred = poll(&socket, 1, WAIT_MILLISECONDS) > 0;
        silence = stirred ? 0 : silence + WAIT_MILLISECONDS * MILLISECOND;
        if (!PQconsumeInput(connection))
            return PostgresLink_fail(link, NULL, error);
    }
    return true;
}

int PostgresLink_run(PostgresLink *link, const char *sql, const char *parameter, GError **error) {
    bool sound =
        (parameter ? PQsendQueryParams(link->connection, sql, 1, NULL, &parameter, NULL, NULL, 0)
                   : PQsendQuery(link->connection, sql)) ||
        PostgresLink_fail(link, NULL, error);
    for (int rows = 0; sound && PostgresLink_await(link, error);) {
        PGresult *result = PQgetResult(link->connection);
        if (!result)
            return rows;
        rows = PQntuples(result);
        sound =
            PQresultStatus(result) != PGRES_FATAL_ERROR || PostgresLink_fail(link, result, error);
        PQclear(result);
    }
    return -1;
}

char *PostgresLink_quote(const char *name) {
    g_autoptr(GString) doubled = g_string_new(name);
    g_string_replace(doubled, "\"", "\"\"", 0);
    return g_strconcat("\"", doubled->str, "\"", NULL);
}
