#include "support/mongo.h"

#include "support/daemon.h"

#include <signal.h>

struct TestMongo {
    Daemon daemon;
    char *program;
    char *url;
};

TestMongo *TestMongo_new(void) {
#ifndef HAVE_MONGOC
    Daemon_skip("a build with libmongoc", "apt-get install libmongoc-dev");
#endif
    char *program = g_find_program_in_path("mongod");
    if (!program)
        Daemon_skip("mongod on the PATH", "micromamba install -c conda-forge mongodb");
    TestMongo *server = g_new0(TestMongo, 1);
    server->program = program;
    Daemon_init(&server->daemon, NULL);
    server->url = g_strdup_printf("mongodb://127.0.0.1:%d/test", server->daemon.port);
    TestMongo_start(server);
    return server;
}

void TestMongo_free(TestMongo *server) {
    Daemon_stop(&server->daemon, SIGKILL);
    Daemon_clear(&server->daemon);
    g_free(server->program);
    g_free(server->url);
    g_free(server);
}

const char *TestMongo_url(const TestMongo *server) {
    return server->url;
}

void TestMongo_start(TestMongo *server) {
    g_autofree char *port = g_strdup_printf("--port=%d", server->daemon.port);
    Daemon_start(&server->daemon,
                 (const char *const[]){server->program, port, "--bind_ip=127.0.0.1", "--dbpath=.",
                                       "--nounixsocket", "--wiredTigerCacheSizeGB=0.25",
                                       "--setParameter=diagnosticDataCollectionEnabled=false",
                                       NULL},
                 "Waiting for connections");
}

void TestMongo_stop(TestMongo *server) {
    Daemon_stop(&server->daemon, SIGTERM);
}
