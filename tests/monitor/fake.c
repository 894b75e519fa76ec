#include "fake.h"

#include "base/error.h"
#include "base/hash.h"
#include "store/reader.h"

static Snapshot *take_snapshot(G_GNUC_UNUSED Remote *remote, const SnapshotQuery *query,
                               G_GNUC_UNUSED GError **error) {
    Snapshot *snapshot = Snapshot_new();
    snapshot->slots = 7;
    snapshot->host.name = Snapshot_keep(snapshot, query->host);
    snapshot->held[HOLD_STORAGE] = 1;
    snapshot->held[HOLD_MEMORY] = 2;
    snapshot->counters = (Counters){.statuses[2] = 5,
                                    .errors[REASON_TLS] = 4,
                                    .bytes = 123456789012,
                                    .latencies = {3, [LATENCY_BUCKETS - 1] = 2},
                                    .latency_sum = 61500 * MILLISECOND};
    for (uint64_t i = 0; (query->parts & WITH_REQUESTS) && i < SNAPSHOT_MOST_ROWS; i++)
        g_array_append_vals(snapshot->requests,
                            &(RequestView){.number = i, .url = "http://a.test/"}, 1);
    return snapshot;
}

static bool send_command(Remote *remote, const Command *command, char **reply, GError **error) {
    FakeCrawl *crawl = (FakeCrawl *)remote;
    crawl->commands++;
    while (crawl->frozen)
        g_usleep(MILLISECOND);
    if (command->kind == COMMAND_ADD)
        return Error_set(error, ERROR_USAGE, "no URL");
    *reply = g_strdup(command->words[1]);
    return true;
}

FakeCrawl *FakeCrawl_new(void) {
    FakeCrawl *crawl = Lab_keep(g_new0(FakeCrawl, 1), g_free);
    crawl->remote = (Remote){take_snapshot, send_command, NULL};
    return crawl;
}

Store *Fake_store(const StorePlace *place) {
    static const char URL[] = "http://a.test/";
    Store *store = Store_open(place, STORE_CREATE, NULL);
    assert_non_null(store);
    Store_limit_depth(store, 0);
    Store_put_fact(store, FACT_SETTINGS, "concurrency = 3\n");
    Store_give(store, &(Found){Hash_bytes(URL, strlen(URL)), URL, TRAIT_GIVEN}, 0);
    StoreNews_free(Store_sync(store, true, NULL));
    return store;
}

static void close_remote(void *remote) {
    ((Remote *)remote)->close(remote);
}

Remote *Fake_open_remote(const StorePlace *place) {
    Remote *remote = Remote_open(place, NULL);
    assert_non_null(remote);
    return Lab_keep(remote, close_remote);
}

cJSON *Fake_look(Remote *remote, SnapshotQuery query) {
    g_autoptr(Snapshot) snapshot = remote->snapshot(remote, &query, NULL);
    assert_non_null(snapshot);
    return Records_parse(Lab_keep(Snapshot_to_json(snapshot), g_free));
}

const char *Fake_send(Remote *remote, Command command) {
    g_autoptr(GError) error = NULL;
    g_autofree char *reply = NULL;
    if (remote->send(remote, &command, &reply, &error))
        return Lab_text("%s", reply ? reply : "(none)");
    return Lab_text("%s: %s", error->code == ERROR_USAGE ? "usage" : "fault", error->message);
}
