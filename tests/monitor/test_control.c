#include "fake.h"
#include "monitor/control.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static const StorePlace PLACE = {"c.crawl", NULL};

static ControlServer *start_server(const StorePlace *place, FakeCrawl *crawl) {
    signal(SIGPIPE, SIG_IGN);
    ControlServer *server = ControlServer_start(place, &crawl->remote, NULL);
    assert_non_null(server);
    return server;
}

static FakeCrawl *serve(const StorePlace *place) {
    assert_true(Store_close(Fake_store(place), NULL));
    FakeCrawl *crawl = FakeCrawl_new();
    Lab_keep(start_server(place, crawl), (GDestroyNotify)ControlServer_stop);
    return crawl;
}

static int dial(const char *request) {
    ControlAddress address;
    assert_true(ControlAddress_find(&address, PLACE.path, NULL));
    int connection = socket(AF_UNIX, SOCK_STREAM, 0);
    assert_int_equal(connect(connection, (struct sockaddr *)&address.socket, address.length), 0);
    if (request && write(connection, request, strlen(request)) > 0)
        shutdown(connection, SHUT_WR);
    return connection;
}

TEST(snapshots_and_commands_cross_the_socket) {
    serve(&PLACE);
    Remote *remote = Fake_open_remote(&PLACE);
    assert_json(Fake_look(remote, (SnapshotQuery){WITH_REQUESTS, .host = "b.test"}),
                "slots host.name requests.4999.number", "[7, 'b.test', 4999]");
    assert_string_equal(Fake_send(remote, (Command){COMMAND_SET, {"data", "a\nb"}}), "a\nb");
    assert_string_equal(Fake_send(remote, (Command){COMMAND_PAUSE}), "(none)");
    assert_string_equal(Fake_send(remote, (Command){COMMAND_ADD, {"x"}}), "usage: no URL");
    assert_contains(Fake_send(remote, (Command){COMMAND_ADD, {Lab_text("%5000000d", 1)}}), "4 MB");
}

TEST(any_path_to_the_file_finds_the_crawler) {
    const char *folder = Lab_text("%0100d/%0100d", 1, 2);
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    StorePlace deep = {Lab_text("%s/%0200d", folder, 3), NULL};
    serve(&deep);
    assert_int_equal(symlink(deep.path, PLACE.path), 0);
    assert_json(Fake_look(Fake_open_remote(&PLACE), (SnapshotQuery){0}), "slots", "7");
    assert_null(ControlServer_start(&PLACE, &FakeCrawl_new()->remote, NULL));
}

TEST(a_stopped_crawl_comes_from_the_store_until_a_crawler_appears) {
    assert_null(Remote_open(&PLACE, NULL));
    assert_true(Store_close(Fake_store(&PLACE), NULL));
    Remote *remote = Fake_open_remote(&PLACE);
    assert_json(Fake_look(remote, (SnapshotQuery){WITH_HOSTS | WITH_SETTINGS}),
                "state slots totals.queued hosts.0.name settings",
                "[3, 3, 1, 'a.test', 'concurrency = 3\\n']");
    assert_contains(Fake_send(remote, (Command){COMMAND_PAUSE}), "crawltop resume 'c.crawl'");

    ControlServer *server = start_server(&PLACE, FakeCrawl_new());
    assert_json(Fake_look(remote, (SnapshotQuery){0}), "slots", "7");
    ControlServer_stop(server);
    assert_json(Fake_look(remote, (SnapshotQuery){0}), "slots", "3");
    assert_string_equal(Lab_list("."), "c.crawl");
}

TEST(stalled_and_confused_clients_block_no_other) {
    serve(&PLACE);
    int connections[50];
    for (size_t i = 0; i < G_N_ELEMENTS(connections); i++)
        connections[i] = dial(i == 49 ? "S{\"parts\":1}" : i == 48 ? "nonsense" : NULL);
    assert_json(Fake_look(Fake_open_remote(&PLACE), (SnapshotQuery){0}), "slots", "7");
    char kind = 0;
    assert_int_equal(read(connections[48], &kind, 1), 1);
    assert_int_equal(kind, ANSWER_REFUSED);
    assert_int_equal(read(connections[0], &kind, 1), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(connections); i++)
        close(connections[i]);
}

TEST(a_command_that_timed_out_is_not_obeyed_later) {
    FakeCrawl *crawl = serve(&PLACE);
    crawl->frozen = true;
    int first = dial("C[\"pause\"]");
    wait_until(crawl->commands == 1);
    Remote *remote = Fake_open_remote(&PLACE);
    const char *said = Fake_send(remote, (Command){COMMAND_STOP});
    crawl->frozen = false;
    close(first);
    assert_contains(said, "did not answer");
    Fake_send(remote, (Command){COMMAND_RESUME});
    assert_int_equal(crawl->commands, 2);
}

TEST(another_user_gets_no_answer) {
    if (geteuid() != 0)
        skip();
    FakeCrawl *crawl = serve(&PLACE);
    ControlAddress address;
    assert_true(ControlAddress_find(&address, PLACE.path, NULL));
    pid_t child = fork();
    if (child == 0) {
        int connection = socket(AF_UNIX, SOCK_STREAM, 0);
        if (setuid(65534) != 0 ||
            connect(connection, (struct sockaddr *)&address.socket, address.length) != 0)
            _exit(2);
        char request[] = "C[\"stop\"]";
        send(connection, request, strlen(request), MSG_NOSIGNAL);
        shutdown(connection, SHUT_WR);
        _exit(read(connection, request, 1) > 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_int_equal(crawl->commands, 0);
}
