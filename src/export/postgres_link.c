#include "export/postgres_link.h"

#include "base/clock.h"
#include "base/error.h"

#include <poll.h>

enum { PATIENCE_SECONDS = 30, WAIT_MILLISECONDS = 100 };

static bool fail(GError **error, const char *message) {
    return Error_set(error, ERROR_AWAY, "%.*s", (int)strcspn(message, "\n"), message);
}

static void ignore_notice(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *message) {
}

bool PostgresLink_connect(PostgresLink *link, const char *url, GError **error) {
    // libpq's own message would quote the URL.
    PQconninfoOption *parsed = PQconninfoParse(url, NULL);
    if (!parsed)
        return fail(error, "the URL is malformed, or has an unknown parameter");
    PQconninfoFree(parsed);

    // What comes before the URL is a default, and what comes after it holds.
    const char *const keys[] = {"connect_timeout", "fallback_application_name", "dbname",
                                "client_encoding", NULL};
    const char *const values[] = {"5", "crawltop", url, "UTF8", NULL};
    link->connection = PQconnectdbParams(keys, values, true);
    if (PQstatus(link->connection) != CONNECTION_OK || PQsetnonblocking(link->connection, 1) != 0)
        return fail(error, PQerrorMessage(link->connection));
    PQsetNoticeProcessor(link->connection, ignore_notice, NULL);
    return true;
}

void PostgresLink_close(PostgresLink *link) {
    g_clear_pointer(&link->connection, PQfinish);
}

static bool await_result(PostgresLink *link, GError **error) {
    Micros deadline = g_get_monotonic_time() + PATIENCE_SECONDS * SECOND;
    for (;;) {
        int unsent = PQflush(link->connection);
        if (unsent == 0 && !PQisBusy(link->connection))
            return true;
        if (*link->abandoned || g_get_monotonic_time() > deadline)
            return fail(error, "the server does not answer");
        struct pollfd socket = {PQsocket(link->connection), unsent ? POLLIN | POLLOUT : POLLIN, 0};
        poll(&socket, 1, WAIT_MILLISECONDS);
        if (unsent < 0 || !PQconsumeInput(link->connection))
            return fail(error, PQerrorMessage(link->connection));
    }
}

bool PostgresLink_run(PostgresLink *link, const char *sql, const char *parameter, GError **error) {
    if (parameter ? !PQsendQueryParams(link->connection, sql, 1, NULL, &parameter, NULL, NULL, 0)
                  : !PQsendQuery(link->connection, sql))
        return fail(error, PQerrorMessage(link->connection));
    g_autofree char *fault = NULL;
    while (await_result(link, error)) {
        PGresult *result = PQgetResult(link->connection);
        if (!result)
            return !fault || fail(error, fault);
        const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
        if (PQresultStatus(result) == PGRES_FATAL_ERROR && !fault)
            fault = g_strdup(message ? message : PQresultErrorMessage(result));
        PQclear(result);
    }
    return false;
}
