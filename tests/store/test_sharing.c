// Several workers on one crawl in PostgreSQL.
#include "relay.h"
#include "rig.h"

#include "base/error.h"

#include <pthread.h>

static const char *sql(const Rig *rig, const char *statement) {
    const char *text = Lab_text("SET search_path = %s; %s", rig->place.name, statement);
    char *rows = TestPostgres_query(Rig_server(), text);
    assert_non_null(rows);
    return Lab_keep(rows, g_free);
}

static StorePlace new_place(void) {
    static unsigned count;
    return (StorePlace){TestPostgres_url(Rig_server()), Lab_text("shared%u", ++count)};
}

static Rig *first_worker(const char *urls) {
    Rig *rig = Rig_open(new_place(), STORE_CREATE);
    Rig_give(rig, urls, PAGE);
    return rig;
}

static Rig *join(const Rig *other) {
    Rig *rig = Rig_open(other->place, STORE_EXISTING);
    Rig_sync(rig);
    return rig;
}

// Syncs, with no host resting, and says what is claimed.
static const char *claimed(Rig *rig) {
    sql(rig, "UPDATE hosts SET free_at = '-infinity'");
    Rig_sync(rig);
    return Rig_claimed(rig);
}

TEST(workers_share_out_hosts_and_see_each_others_finds) {
    Rig *one = first_worker("/");
    Rig *two = join(one);
    assert_string_equal(Rig_claimed(two), "");
    Rig_ok(one, "/", "/a b/1");
    assert_string_equal(Rig_claimed(one), "/a");
    assert_string_equal(claimed(two), "b/1");
    Rig_ok(two, "b/1", "/ /a /b b/2");
    Rig_ok(two, "b/2", "/c");
    assert_string_equal(claimed(one), "/a /b /c");
    Rig_ok(one, "/c", "");
    Rig_give(two, "b/2", PAGE);
    assert_string_equal(Rig_paths(one), "/=0 b/2=0 b/1=1</ /c=1<b/2");
    Rig_sync(one);
    assert_memory_equal(&one->totals, &two->totals, sizeof(Totals));
    assert_true(one->leased_until < g_get_monotonic_time() + 10 * SECOND);

    Rig_close(one);
    assert_string_equal(claimed(two), "/a /b");
}

TEST(hosts_spread_out_when_a_worker_joins) {
    Rig *one = first_worker("/1 /2 /3 /4 b/1 b/2 b/3 b/4 b/5");
    assert_int_equal(Rig_hop(one, "/1", "b/moved"), HOP_GO);
    Rig *two = join(one);
    Rig_sync(one);
    assert_int_equal(Rig_host(one, "a")->lease, HOST_OURS);
    assert_int_equal(Rig_host(one, "b")->lease, HOST_WANTED);
    Rig_ok(one, "b/1", "");
    assert_string_equal(claimed(two), "");

    Store_yield(one->store, Rig_host(one, "b")->id);
    Rig_note(one, "b/2", "/never", (Result){0});
    Rig_note(one, "/1", "/never", (Result){0}); // it was visiting the host
    Rig_sync(one);
    assert_int_equal(Rig_host(one, "b")->lease, HOST_NOT_OURS);
    assert_string_equal(Rig_claimed(one), "/1 /2 /3 /4");
    assert_string_equal(claimed(two), "b/2 b/3 b/4 b/5");
    assert_string_equal(Rig_list(two, (RecordQuery){0}), "b/1");
}

TEST(a_worker_that_lost_its_lease_stores_nothing) {
    Rig *frozen = first_worker("/1 /2");
    Rig *other = Rig_open(frozen->place, STORE_EXISTING);
    sql(other, "UPDATE workers SET expires = now() - interval '1 second'");
    assert_string_equal(claimed(other), "/1 /2");
    Rig_fail(other, "/1", 404);
    Rig_note(frozen, "/1", "/never", (Result){0});
    assert_int_equal(Rig_hop(frozen, "/2", "/3"), HOP_HANDED_ON);
    assert_int_equal(Rig_host(frozen, "a")->lease, HOST_NOT_OURS);
    assert_int_equal(frozen->totals.queued, 1);
    assert_int_equal(Rig_record(frozen, "/1")->status, 404);

    Rig_close(other);
    assert_string_equal(claimed(frozen), "/2");
}

TEST(a_hop_to_anothers_host_hands_the_claim_on) {
    Rig *one = first_worker("/go");
    Rig *two = join(one);
    Rig_give(two, "b/1", PAGE);
    assert_int_equal(Rig_hop(one, "/go", "c/free"), HOP_GO);
    assert_int_equal(Rig_host(one, "c")->lease, HOST_OURS);
    assert_int_equal(Rig_hop(one, "/go", "c/free b/end"), HOP_HANDED_ON);
    assert_string_equal(claimed(two), "/go b/1");
    assert_string_equal(Rig_claim(two, "/go")->redirects, Rig_redirects("c/free b/end"));
    assert_int_equal(Rig_claim(two, "/go")->host, Rig_host(two, "b")->id);
    Rig_arrive(two, "/go", "c/free b/end", "b/end c/free");
    assert_int_equal(two->totals.queued, 1);

    g_hash_table_remove(one->claims, "/go");
    Store_requeue_all(one->store);
    Rig_sync(one);
    assert_null(Rig_claim(one, "/go")->redirects);
    assert_int_equal(Rig_host(one, "a")->outcomes[OUTCOME_OK], 1);
}

static void add_snapshot(const char *name, const char *snapshot, void *text) {
    assert_contains(name, g_get_host_name());
    g_string_append(text, snapshot);
}

TEST(facts_commands_and_snapshots_reach_the_others) {
    Rig *one = first_worker("");
    Rig *two = join(one);
    Store_put_fact(one->store, "k", "v");
    Store_publish(one->store, "[one]");
    Store_publish(two->store, "[two]");
    Rig_sync(one);
    assert_true(StoreReader_broadcast(one->reader, "pause", NULL));
    Rig_sync(two);
    Store_put_fact(two->store, "k", NULL);
    Rig_sync(two);
    Rig_sync(one);
    Rig_sync(one);
    assert_string_equal(one->heard->str, "k=-;pause;");
    assert_string_equal(two->heard->str, "k=v;pause;");

    g_autoptr(GString) text = g_string_new("");
    assert_true(StoreReader_workers(one->reader, add_snapshot, text, NULL));
    Rig_close(two);
    assert_true(StoreReader_workers(one->reader, add_snapshot, text, NULL));
    assert_string_equal(text->str, "[one][two][one]");
}

TEST(a_restart_is_waited_out) {
    Rig *rig = first_worker("/");
    TestPostgres_stop(Rig_server());
    Rig_note(rig, "/", "/a", (Result){0});
    g_autoptr(GError) writing = NULL;
    g_autoptr(GError) reading = NULL;
    Totals totals;
    bool synced = Rig_try_sync(rig, true, &writing);
    bool read = StoreReader_totals(rig->reader, &totals, &reading);
    TestPostgres_start(Rig_server());
    assert_false(synced || read);
    assert_int_equal(writing->code, ERROR_AWAY);
    assert_int_equal(reading->code, ERROR_AWAY);
    assert_string_equal(claimed(rig), "/a");
    assert_string_equal(Rig_paths(rig), "/=0");
}

TEST(a_turn_happens_once_wherever_the_connection_is_lost) {
    Relay *relay = Relay_start(TestPostgres_url(Rig_server()));
    for (int nth = 1; nth <= 14; nth++) {
        Rig *rig = Rig_open((StorePlace){Relay_url(relay), new_place().name}, STORE_CREATE);
        Rig_give(rig, "/ /hop /fail", PAGE);
        assert_true(StoreReader_broadcast(rig->reader, "once", NULL));
        Store_retry(rig->store, &(FailureFilter){0}); // a second time, it would find /fail
        Rig_note(rig, "/fail", NULL, (Result){.record.outcome = OUTCOME_FAILED});
        Rig_note(rig, "/", "/a b/", (Result){0});
        Relay_cut(relay, nth);
        assert_int_equal(Rig_hop(rig, "/hop", "c/"), HOP_GO);
        Relay_cut(relay, 0);
        assert_int_equal(rig->hop.host, Rig_host(rig, "c")->id);
        assert_string_equal(claimed(rig), "/a /hop b/");
        assert_string_equal(rig->heard->str, "once;");
        assert_string_equal(sql(rig, "SELECT sequence FROM results ORDER BY 1"), "1\n2");
        Rig_close(rig);
    }
}

static void *sync_once(void *rig) {
    GError *error = NULL;
    Rig_try_sync(rig, true, &error);
    return error;
}

TEST(a_worker_that_freezes_in_its_turn_does_not_stop_the_others) {
    Relay *relay = Relay_start(TestPostgres_url(Rig_server()));
    Rig *frozen = Rig_open((StorePlace){Relay_url(relay), new_place().name}, STORE_CREATE);
    Rig_give(frozen, "/", PAGE);
    Rig *other =
        Rig_open((StorePlace){TestPostgres_url(Rig_server()), frozen->place.name}, STORE_EXISTING);
    Rig_note(frozen, "/", "/a", (Result){0});
    Relay_hold_replies(relay, true);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, sync_once, frozen), 0);
    wait_until(*sql(other, "SELECT pid FROM pg_locks WHERE locktype = 'advisory'"));
    Rig_give(other, "b/", PAGE);
    Relay_hold_replies(relay, false);
    g_autoptr(GError) error = NULL;
    pthread_join(thread, (void **)&error);
    assert_true(g_error_matches(error, CRAWLTOP_ERROR, ERROR_AWAY));
    assert_string_equal(Rig_claimed(other), "b/");
    assert_string_equal(claimed(frozen), "/a");
    assert_string_equal(Rig_paths(other), "/=0");
}

TEST(no_message_holds_the_password) {
    const char *server = strchr(TestPostgres_url(Rig_server()), '@') + 1;
    const char *const urls[] = {
        Lab_text("postgres://postgres:hush@%s", server),
        Lab_text("postgres://nobody:hush@%s", server),
        Lab_text("postgres://postgres:a@hush@%s", server),
        Lab_text("postgres://postgres:hush/hush@%s", server),
        Lab_text("postgres://postgres:hush%%zz@%s", server),
        Lab_text("postgresql://postgres@%s?password=hush&unknown=1", server),
        Lab_text("postgres://postgres@%s?sslmode=disable&pass%%77ord=hush", server),
        Lab_text("postgres://%s?user=a@b&password=x@hush", server),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(Store_open(&(StorePlace){urls[i], "absent"}, STORE_EXISTING, &error));
        assert_int_equal(error->code, ERROR_USAGE);
        assert_contains(error->message, server);
        assert_null(strstr(error->message, "hush"));
    }
}

TEST(the_views_work_and_other_tables_are_left_alone) {
    Rig *rig = first_worker("/");
    Rig_fail(rig, "/", 404);
    assert_string_equal(sql(rig, "SELECT url, reason, status FROM failures"), "http://a/|http|404");
    sql(rig, "CREATE SCHEMA busy; CREATE TABLE busy.mine (a INT)");
    g_autoptr(GError) error = NULL;
    assert_null(Store_open(&(StorePlace){rig->place.path, "busy"}, STORE_CREATE, &error));
    assert_contains(error->message, "other tables");
}
