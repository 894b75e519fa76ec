#include "fake.h"
#include "support/postgres.h"

static TestPostgres *server;

static void close_store(void *store) {
    Store_close(store, NULL);
}

// Returns the commands that the worker has been sent.
static const char *publish(Store *worker, const char *snapshot) {
    Store_publish(worker, snapshot);
    StoreNews *news = Lab_keep(Store_sync(worker, true, NULL), (GDestroyNotify)StoreNews_free);
    assert_non_null(news);
    return Lab_join_sorted(news->commands);
}

static uint32_t slots_of(Remote *remote) {
    g_autoptr(Snapshot) snapshot = remote->snapshot(remote, &(SnapshotQuery){0}, NULL);
    return snapshot ? snapshot->slots : 0;
}

TEST(all_workers_are_shown_and_steered) {
    StorePlace place = {TestPostgres_url(server), "steered"};
    Store *one = Lab_keep(Fake_store(&place), close_store);
    Store *two = Lab_keep(Store_open(&place, STORE_EXISTING, NULL), close_store);
    Remote *remote = Fake_open_remote(&place);
    wait_until(publish(one, "{\"slots\":4,\"log\":[{\"time\":9,\"message\":\"a\"}]}") &&
               publish(two, "{\"slots\":6}") && slots_of(remote) == 10);
    assert_json(Fake_look(remote, (SnapshotQuery){WITH_LOG}), "totals.queued log.0.number",
                "[1, 1]");

    wait_until(publish(two, "{\"slots\":7,\"log\":[{\"time\":15,\"message\":\"b\"}]}") &&
               slots_of(remote) == 11);
    cJSON *log = Records_at(Fake_look(remote, (SnapshotQuery){WITH_LOG, .log_after = 1}), "log");
    assert_int_equal(cJSON_GetArraySize(log), 1);
    assert_json(log, "0.number 0.time", "[2, 15]");

    assert_string_equal(Fake_send(remote, (Command){COMMAND_SET, {"concurrency", "-1"}}),
                        "sent to 2 workers");
    wait_until(g_str_equal(publish(one, "{}"), "[\"set\",\"concurrency\",\"-1\"]"));
    wait_until(g_str_equal(publish(two, "{}"), "[\"set\",\"concurrency\",\"-1\"]"));
}

TEST(bad_values_and_secrets_never_reach_the_database) {
    static const struct {
        Command command;
        const char *complaint;
    } CASES[] = {
        {{COMMAND_SET, {"concurrency", "many"}}, "many"},
        {{COMMAND_SET, {"db", "other"}}, "cannot change"},
        {{COMMAND_SET, {"cookie", "a=hunter2"}}, "secret"},
        {{COMMAND_SET, {"user", "me:hunter2"}}, "secret"},
        {{COMMAND_SET, {"header", "X-Key: hunter2"}}, "secret"},
        {{COMMAND_SET, {"proxy", "http://me:hunter2@127.0.0.1:1"}}, "secret"},
        {{COMMAND_ADD, {"http://me:hunter2@a.test/"}}, "secret"},
        {{COMMAND_ADD, {"me:hunter2@a.test"}}, "secret"},
        {{COMMAND_EXCLUDE, {"("}}, "exclude"},
        {{COMMAND_RETRY, {"timeuot"}}, "timeuot"},
        {{COMMAND_HOST, {"a.test", "cap", "x"}}, "per-host"},
        {{COMMAND_HOST, {"a.test", "cap"}}, "cap N"},
    };
    StorePlace place = {TestPostgres_url(server), "secrets"};
    Store *worker = Lab_keep(Fake_store(&place), close_store);
    publish(worker, "{}");
    Remote *remote = Fake_open_remote(&place);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const char *said = Fake_send(remote, CASES[i].command);
        assert_contains(said, "usage: ");
        assert_contains(said, CASES[i].complaint);
        assert_null(strstr(said, "hunter2"));
    }
    Fake_send(remote, (Command){COMMAND_ADD, {"http://a.test/@me"}});
    const char *received;
    wait_until(*(received = publish(worker, "{}")));
    assert_string_equal(received, "[\"add\",\"http://a.test/@me\"]");
}

TEST(without_workers_it_is_stopped) {
    StorePlace place = {TestPostgres_url(server), "stopped"};
    assert_true(Store_close(Fake_store(&place), NULL));
    Remote *remote = Fake_open_remote(&place);
    assert_json(Fake_look(remote, (SnapshotQuery){0}), "state slots", "[3, 3]");
    assert_contains(Fake_send(remote, (Command){COMMAND_PAUSE}), "--name stopped");

    TestPostgres_restart(server);
    wait_until(slots_of(remote) == 3);
}

int main(int count, char **values) {
    server = TestPostgres_new();
    int status = Lab_run(count > 1 ? values[1] : NULL);
    TestPostgres_free(server);
    return status;
}
