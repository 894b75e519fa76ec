// A connection to PostgreSQL on which no call waits for ever, for the store and for outputs. It
// belongs to one thread at a time. Errors only say why, and are ERROR_AWAY if waiting may help.
#pragma once

#include <glib.h>
#include <libpq-fe.h>
#include <stdatomic.h>
#include <stdbool.h>

#define POSTGRES_BAD_URL                                                                           \
    "the URL is malformed or has an unknown parameter; in a password, write @ as %40, / as %2F and % as %25"

typedef struct {
    PGconn *connection;           // NULL while closed
    const atomic_bool *abandoned; // optional; ends any wait
} PostgresLink;

// A server that turns the `first` connection down is ERROR_USAGE.
bool PostgresLink_connect(PostgresLink *link, const char *url, bool first, GError **error);
void PostgresLink_close(PostgresLink *link);

// Sends and receives until PQgetResult will not block.
bool PostgresLink_await(PostgresLink *link, GError **error);
// Explains a bad result, or with NULL the call that just failed. Returns false.
bool PostgresLink_fail(const PostgresLink *link, const PGresult *result, GError **error);

// Runs several statements, or one whose $1 is `parameter`. Returns how many rows the last one gave,
// or -1, after which the link must be closed.
int PostgresLink_run(PostgresLink *link, const char *sql, const char *parameter, GError **error);

// An identifier in quotes, as a new string.
char *PostgresLink_quote(const char *name);
