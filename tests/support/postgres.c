#include "support/postgres.h"

#include "support/daemon.h"

#include <glob.h>
#include <signal.h>

struct TestPostgres {
    Daemon daemon;
    char *programs;
    char *url;
};

static char *find_programs(void) {
#ifndef HAVE_PQ
    Daemon_skip("a build with libpq", "apt-get install libpq-dev");
#endif
    glob_t found;
    g_autofree char *initdb = glob("/usr/lib/postgresql/*/bin/initdb", 0, NULL, &found) == 0
                                  ? g_strdup(found.gl_pathv[found.gl_pathc - 1])
                                  : g_find_program_in_path("initdb");
    globfree(&found);
    if (!initdb)
        Daemon_skip("a PostgreSQL server", "apt-get install postgresql");
    return g_path_get_dirname(initdb);
}

TestPostgres *TestPostgres_new(void) {
    g_autofree char *programs = find_programs();
    TestPostgres *server = g_new0(TestPostgres, 1);
    server->programs = g_steal_pointer(&programs);
    Daemon_init(&server->daemon, "postgres");
    server->url = g_strdup_printf("postgres://postgres@127.0.0.1:%d/postgres", server->daemon.port);

    g_autofree char *initdb = g_build_filename(server->programs, "initdb", NULL);
    g_autofree char *said = Daemon_run(
        &server->daemon, (const char *const[]){initdb, "--pgdata=data", "--username=postgres",
                                               "--auth=trust", "--encoding=UTF8", "--no-locale",
                                               "--no-sync", "--wal-segsize=1", NULL});
    g_assert_nonnull(said);
    TestPostgres_start(server);
    return server;
}

void TestPostgres_free(TestPostgres *server) {
    Daemon_stop(&server->daemon, SIGQUIT);
    Daemon_clear(&server->daemon);
    g_free(server->programs);
    g_free(server->url);
    g_free(server);
}

const char *TestPostgres_url(const TestPostgres *server) {
    return server->url;
}

void TestPostgres_start(TestPostgres *server) {
    g_autofree char *postgres = g_build_filename(server->programs, "postgres", NULL);
    g_autofree char *port = g_strdup_printf("--port=%d", server->daemon.port);
    Daemon_start(&server->daemon,
                 (const char *const[]){postgres, "-D", "data", port, "--listen-addresses=127.0.0.1",
                                       "--unix-socket-directories=", "--fsync=off",
                                       "--shared-buffers=32MB", "--dynamic-shared-memory-type=mmap",
                                       NULL},
                 "ready to accept connections");
}

void TestPostgres_stop(TestPostgres *server) {
    Daemon_stop(&server->daemon, SIGINT);
}

void TestPostgres_restart(TestPostgres *server) {
    TestPostgres_stop(server);
    TestPostgres_start(server);
}

char *TestPostgres_query(const TestPostgres *server, const char *sql) {
    g_autofree char *psql = g_build_filename(server->programs, "psql", NULL);
    g_autofree char *url = g_strconcat(server->url, "?client_encoding=UTF8", NULL);
    return Daemon_run(&server->daemon,
                      (const char *const[]){psql, "--no-psqlrc", "--quiet", "--no-align",
                                            "--tuples-only", "--command", sql, url, NULL});
}
