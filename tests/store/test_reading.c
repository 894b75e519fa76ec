// What readers see.
#include "rig.h"

#include "base/error.h"
#include "store/body.h"

static const char *text_of(const Record *record) {
    return Lab_text("%s|%s|%d|%d|%s|%s|%d|%s|%" G_GINT64_FORMAT "|%" G_GINT64_FORMAT
                    "|%u|%" G_GINT64_FORMAT "|%s|%s|%" G_GUINT64_FORMAT "|%s|%s",
                    record->final_url, record->redirects, record->outcome, record->reason,
                    record->cause, record->message, record->status, record->content_type,
                    record->bytes, record->elapsed, record->attempts, record->fetched_at,
                    record->title, record->data, record->recipe, record->etag,
                    record->last_modified);
}

TEST(a_record_comes_back_as_it_went_in) {
    Rig *rig = Rig_start("/full /bare");
    Record full = {.final_url = "http://a/end",
                   .redirects = "301 http://a/end\n",
                   .outcome = OUTCOME_FAILED,
                   .reason = REASON_TRAP,
                   .cause = "",
                   .message = "'); DROP TABLE urls; -- ?1 $1 \\",
                   .status = 599,
                   .content_type = "text/html; charset=gbk",
                   .bytes = INT64_C(1) << 40,
                   .elapsed = 41234,
                   .attempts = 3,
                   .fetched_at = INT64_C(1798884000123456),
                   .title = "0012",
                   .data = "{\"b\": \"中\\u0000\", \"a\": 9007199254740993}",
                   .recipe = UINT64_MAX,
                   .etag = "W/\"1\"",
                   .last_modified = "then"};
    Rig_settle(rig, "/full", NULL, (Result){.record = full});
    Rig_ok(rig, "/bare", "");
    assert_string_equal(text_of(Rig_record(rig, "/full")), text_of(&full));
    const Record *bare = Rig_record(rig, "/bare");
    assert_string_equal(bare->final_url, "http://a/bare");
    assert_null(bare->title);
    assert_null(bare->referrer);
    assert_int_equal(bare->traits, PAGE | TRAIT_GIVEN);
    assert_null(Rig_record(rig, "/unknown"));
}

TEST(orders_and_filters) {
    Rig *rig = Rig_start("/1 /2 /3 /4 /5");
    Rig_fail(rig, "/4", 404);
    Rig_settle(rig, "/2", "/Found", (Result){.record.title = "A 100% LAMP"});
    Rig_settle(rig, "/Found", NULL, (Result){.record.data = "[\"lamps\"]"});
    Rig_fail(rig, "/5", 0);
    Rig_settle(rig, "/1", NULL, (Result){.record = {.outcome = OUTCOME_SKIPPED}});
    const struct {
        RecordQuery query;
        const char *urls;
    } cases[] = {
        {{.order = ORDER_FILE}, "/1 /2 /4 /5 /Found"},
        {{.order = ORDER_STORED}, "/4 /2 /Found /5 /1"},
        {{.order = ORDER_REVISED}, "/4 /2 /Found /5 /1"},
        {{.order = ORDER_NEWEST}, "/1 /5 /Found /2 /4"},
        {{.order = ORDER_NEWEST, .outcomes = 1 << OUTCOME_FAILED}, "/5 /4"},
        {{.order = ORDER_REVISED, .outcomes = 1 << OUTCOME_FAILED}, "/4 /5"},
        {{.outcomes = 1 << OUTCOME_OK | 1 << OUTCOME_SKIPPED}, "/1 /2 /Found"},
        {{.failure.reason = REASON_TIMEOUT}, "/5"},
        {{.failure = {.status = 404, .cause = "refused"}}, "/4"},
        {{.failure = {.status = 404, .url = "http://a/5"}}, ""},
        {{.containing = "Lamp"}, "/2 /Found"},
        {{.containing = "fOUND"}, "/Found"},
        {{.containing = "%"}, "/2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_string_equal(Rig_list(rig, cases[i].query), cases[i].urls);
}

TEST(cursors_find_what_is_stored_or_revised_later) {
    Rig *rig = Rig_start("/ /late");
    Rig_ok(rig, "/", "/a");
    Rig_ok(rig, "/a", "/b");
    Rig_ok(rig, "/b", "");
    RecordQuery stored = {.order = ORDER_STORED}, revised = {.order = ORDER_REVISED};
    RecordCursor stored_at = {0}, revised_at = {0};
    assert_int_equal(Rig_records(rig, stored, &stored_at)->len, 3);
    assert_int_equal(Rig_records(rig, revised, &revised_at)->len, 3);

    const Record *a = Rig_record(rig, "/a");
    Store_revise(rig->store, a->id, a->sequence, "[1]", 5, 0);
    Store_revise(rig->store, a->id, a->sequence + 1, "stale", 6, 0);
    Rig_ok(rig, "/late", "/b");
    assert_int_equal(Rig_records(rig, stored, &stored_at)->len, 1);
    assert_int_equal(Rig_records(rig, revised, &revised_at)->len, 3);
    assert_int_equal(Rig_records(rig, revised, &revised_at)->len, 0);
    assert_string_equal(Rig_list(rig, revised), "/ /a /late /b");
    assert_string_equal(Rig_record(rig, "/a")->data, "[1]");
    assert_int_equal(Rig_record(rig, "/a")->recipe, 5);
}

TEST(walks_cross_long_stretches_without_records) {
    enum { COUNT = 17000, STEP = 1700 };
    Rig *rig = Rig_open(Rig_place(), STORE_CREATE);
    for (uint64_t i = 0; i < COUNT; i++) {
        Found url = Rig_found(Lab_text("%s/%u", i % STEP ? "idle" : "a", (unsigned)i), PAGE);
        Store_give(rig->store, &url, COUNT - i);
    }
    rig->appetite = COUNT / STEP;
    Rig_sync(rig);
    for (unsigned i = 0; i < COUNT; i += STEP)
        Rig_fail(rig, Lab_text("/%u", i), 404);
    const char *expected = "/15300 /13600 /11900 /10200 /8500 /6800 /5100 /3400 /1700 /0";
    assert_string_equal(Rig_list(rig, (RecordQuery){0}), expected);
    assert_string_equal(Rig_list(rig, (RecordQuery){.failure.status = 404}), expected);
    g_autoptr(GRegex) pattern = g_regex_new("idle", 0, 0, NULL);
    uint64_t count = 0;
    assert_true(StoreReader_count_queued(rig->reader, pattern, &count, NULL));
    assert_int_equal(count, COUNT - COUNT / STEP);
}

static void add_body(G_GNUC_UNUSED const Record *record, const void *packed, size_t length,
                     void *text) {
    g_autoptr(BodyCodec) codec = BodyCodec_new();
    g_autoptr(GString) body = g_string_new("none");
    if (packed)
        assert_true(BodyCodec_unpack(codec, packed, length, body, NULL));
    g_string_append_printf(text, "[%s]", body->str);
}

static const char *bodies(Rig *rig) {
    g_autoptr(GString) text = g_string_new("");
    for (RecordCursor cursor = {0}; !cursor.at_end;)
        assert_true(StoreReader_records(rig->reader, &(RecordQuery){.bodies = true}, &cursor, 9,
                                        add_body, text, NULL));
    return Lab_text("%s", text->str);
}

TEST(bodies_are_kept_until_dropped) {
    Rig *rig = Rig_start("/text /empty /none");
    g_autoptr(BodyCodec) codec = BodyCodec_new();
    Rig_settle(rig, "/text", NULL, (Result){.body = BodyCodec_pack(codec, "hello", 5)});
    Rig_settle(rig, "/empty", NULL, (Result){.body = BodyCodec_pack(codec, "", 0)});
    Rig_ok(rig, "/none", "");
    assert_string_equal(bodies(rig), "[hello][][none]");
    Store_begin_refresh(rig->store);
    Rig_sync(rig);
    Rig_fail(rig, "/text", 503);
    Rig_fail(rig, "/empty", 410);
    assert_string_equal(bodies(rig), "[hello][none][none]");
    Store_drop_bodies(rig->store);
    Rig_sync(rig);
    assert_string_equal(bodies(rig), "[none][none][none]");
}

TEST(large_data_comes_in_small_batches) {
    Rig *rig = Rig_start("/a /b");
    const char *data = Lab_text("{\"text\":\"%*s\"}", 9 << 20, "");
    Rig_settle(rig, "/a", NULL, (Result){.record.data = data});
    Rig_settle(rig, "/b", NULL, (Result){.record.data = data});
    g_autoptr(GString) seen = g_string_new("");
    assert_true(StoreReader_records(rig->reader, &(RecordQuery){0}, &(RecordCursor){0}, 9, add_body,
                                    seen, NULL));
    assert_string_equal(seen->str, "[none]");
    assert_string_equal(bodies(rig), "[none][none]");
}

TEST(a_damaged_body_is_an_error) {
    g_autoptr(BodyCodec) codec = BodyCodec_new();
    g_autoptr(GBytes) packed = BodyCodec_pack(codec, "some text", 9);
    g_autoptr(GString) body = g_string_new("");
    const char *frame = g_bytes_get_data(packed, NULL);
    for (size_t cut = 0; cut < g_bytes_get_size(packed); cut++)
        assert_false(BodyCodec_unpack(codec, frame, cut, body, NULL));
}

static void add_cause(const CauseGroup *group, void *text) {
    g_string_append_printf(text, "[%s %d %s x%u, %s x%u, at %d]", Reason_name(group->reason),
                           group->status, group->cause ? group->cause : "-", (unsigned)group->count,
                           group->host, (unsigned)group->host_count, (int)group->last_at);
}

static void add_host(const HostNews *host, void *text) {
    g_string_append_printf(text, "[%s %u %u]", host->name, (unsigned)host->backlog,
                           (unsigned)host->outcomes[OUTCOME_FAILED]);
}

TEST(summaries_of_causes_and_hosts) {
    Rig *rig = Rig_start("/1 bb/1 bb/2 bb/3 bb/4 bc/1 bc/2 /2");
    Rig_fail(rig, "/1", 404);
    Rig_fail(rig, "bb/1", 404);
    Rig_fail(rig, "bb/2", 404);
    Rig_fail(rig, "bb/3", 0);
    Rig_fail(rig, "/2", 500);
    Store_retry(rig->store, &(FailureFilter){.status = 500});
    Rig_sync(rig);
    g_autoptr(GString) text = g_string_new("");
    assert_true(StoreReader_causes(rig->reader, add_cause, text, NULL));
    assert_string_equal(text->str,
                        "[http 404 refused x3, bb x2, at 1404][timeout 0 - x1, bb x1, at 1000]");
    assert_true(
        StoreReader_hosts(rig->reader, NULL, 2, add_host, g_string_truncate(text, 0), NULL));
    assert_true(StoreReader_hosts(rig->reader, "BB", SIZE_MAX, add_host, text, NULL));
    assert_string_equal(text->str, "[bc 2 0][a 1 1][bb 1 3]");
    Totals totals;
    assert_true(StoreReader_totals(rig->reader, &totals, NULL));
    assert_memory_equal(&totals, &rig->totals, sizeof totals);
}

TEST(who_links_to_a_failure) {
    Rig *rig = Rig_start("/ /given");
    Rig_ok(rig, "/", "/a /dead /dead /moved");
    g_autofree char *referrer = StoreReader_referrer(rig->reader, Rig_claim(rig, "/a")->id);
    assert_string_equal(referrer, "http://a/");
    assert_null(StoreReader_referrer(rig->reader, Rig_claim(rig, "/given")->id));
    Rig_hop(rig, "/moved", "/away");
    Rig_settle(
        rig, "/moved", NULL,
        (Result){.record = {.outcome = OUTCOME_FAILED, .redirects = Rig_redirects("/away")}});
    Rig_ok(rig, "/a", "/dead /away");
    Rig_fail(rig, "/dead", 404);
    Rig_fail(rig, "/given", 404);
    assert_string_equal(Rig_linked_from(rig, "/dead"), "/ /a");
    assert_string_equal(Rig_linked_from(rig, "/moved"), "/ /a");
    assert_string_equal(Rig_linked_from(rig, "/given"), "");
}

TEST(facts_by_prefix) {
    Rig *rig = Rig_start("");
    const Fact facts[] = {{"a%", "0"},   {"a%中", "1"}, {"a%x", "2"}, {"ab", "3"},
                          {"a%x", NULL}, {"A%", "4"},   {"a%", "5"}};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        Store_put_fact(rig->store, facts[i].key, facts[i].value);
    Rig_reopen(rig);
    g_autoptr(GHashTable) found = StoreReader_facts(rig->reader, "a%", NULL);
    assert_int_equal(g_hash_table_size(found), 2);
    assert_string_equal(g_hash_table_lookup(found, "a%"), "5");
    assert_string_equal(g_hash_table_lookup(found, "a%中"), "1");
}

TEST(long_keys_that_differ_only_at_the_end_are_two_facts) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(3);
    g_autoptr(GString) start = g_string_new("long:");
    while (start->len < 8000) // random, so that it cannot be compressed
        g_string_append_unichar(start, (gunichar)g_rand_int_range(dice, 0x4E00, 0x9000));
    const char *one = Lab_text("%s1", start->str), *two = Lab_text("%s2", start->str);
    Rig *rig = Rig_start("/");
    Store_put_fact(rig->store, one, "old");
    Store_put_fact(rig->store, two, "b");
    Store_put_fact(rig->store, one, "a");
    Rig_reopen(rig);
    g_autoptr(GHashTable) found = StoreReader_facts(rig->reader, "long:", NULL);
    assert_int_equal(g_hash_table_size(found), 2);
    assert_string_equal(g_hash_table_lookup(found, one), "a");
    assert_string_equal(g_hash_table_lookup(found, two), "b");
}

TEST(a_crawl_is_never_overwritten_and_may_be_discarded) {
    StorePlace place = Rig_place();
    g_autoptr(GError) missing = NULL;
    assert_false(Store_exists(&place));
    assert_null(Store_open(&place, STORE_EXISTING, &missing));
    assert_int_equal(missing->code, ERROR_USAGE);
    assert_null(StoreReader_open(&place, NULL));
    assert_false(Store_exists(&place));

    Store_discard(Store_open(&place, STORE_CREATE, NULL));
    assert_false(Store_exists(&place));
    Rig_close(Rig_open(place, STORE_CREATE));
    g_autoptr(GError) taken = NULL;
    assert_null(Store_open(&place, STORE_CREATE, &taken));
    assert_int_equal(taken->code, ERROR_USAGE);
    assert_contains(taken->message, "crawltop resume");
    assert_true(Store_exists(&place));
}
