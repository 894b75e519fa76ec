// A private PostgreSQL server for one test program: on a free loopback port, in a temporary folder
// that goes with it, and killed if the program dies. Call it from the main thread.
#pragma once

#include <glib.h>

typedef struct TestPostgres TestPostgres;

// Where PostgreSQL is not installed, or crawltop was built without it, this says how to get it and
// exits with EXIT_SKIPPED.
TestPostgres *TestPostgres_new(void);
void TestPostgres_free(TestPostgres *server);

// postgres://postgres@127.0.0.1:PORT/postgres. Any password is accepted.
const char *TestPostgres_url(const TestPostgres *server);

// Stopping cuts every connection. Starting keeps the port and the data, and waits until it answers.
void TestPostgres_stop(TestPostgres *server);
void TestPostgres_start(TestPostgres *server);
void TestPostgres_restart(TestPostgres *server);

// Runs SQL and returns its rows as a new string: "a|b\nc|d". NULL if the SQL failed.
char *TestPostgres_query(const TestPostgres *server, const char *sql);
