// A connection to PostgreSQL on which no call waits for ever, and whose errors hold no password.
// It belongs to one thread at a time. Errors are ERROR_AWAY, and only say why.
#pragma once

#include <glib.h>
#include <libpq-fe.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    PGconn *connection;
    const atomic_bool *abandoned; // ends any wait
} PostgresLink;

bool PostgresLink_connect(PostgresLink *link, const char *url, GError **error);
void PostgresLink_close(PostgresLink *link);

// Runs several statements, or one whose $1 is `parameter`.
bool PostgresLink_run(PostgresLink *link, const char *sql, const char *parameter, GError **error);
