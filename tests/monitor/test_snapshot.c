#include "base/error.h"
#include "monitor/command.h"
#include "monitor/merge.h"
#include "monitor/snapshot_shape.h"
#include "support/records.h"

static void fill_struct(const Shape *shape, char *base, GRand *random);

static void fill_value(const Member *member, void *at, GRand *random) {
    static const char *const TEXTS[] = {NULL, "", "plain", "\"\\\n\x01 中"};
    int32_t number = (int32_t)g_rand_int(random);
    switch (member->type) {
    case MEMBER_FLAG:
        *(bool *)at = number & 1;
        break;
    case MEMBER_INT:
    case MEMBER_UINT32:
        *(uint32_t *)at = member->choices ? (uint32_t)number % member->choices : (uint32_t)number;
        break;
    case MEMBER_INT64:
        *(int64_t *)at = number % 9 ? number * INT64_C(1000003) : NEVER;
        break;
    case MEMBER_UINT64:
        *(uint64_t *)at = (uint32_t)number * UINT64_C(1000003);
        break;
    case MEMBER_DOUBLE:
        *(double *)at = number / 8.0;
        break;
    case MEMBER_TEXT:
        *(const char **)at = TEXTS[number & 3];
        break;
    case MEMBER_STRUCT:
        fill_struct(member->shape, at, random);
        break;
    case MEMBER_ROWS: {
        GArray *rows = g_array_set_size(*(GArray **)at, number & 3);
        for (size_t i = 0; i < rows->len; i++)
            fill_struct(member->shape, rows->data + i * g_array_get_element_size(rows), random);
    }
    }
}

static void fill_struct(const Shape *shape, char *base, GRand *random) {
    for (const Member *member = shape->members; member < shape->members + shape->count; member++) {
        for (size_t i = 0; i < MAX(member->count, 1); i++)
            fill_value(member, base + member->offset + i * member->size, random);
    }
}

static void assert_same_struct(const Shape *shape, const char *a, const char *b);

static void assert_same_value(const Member *member, const void *a, const void *b) {
    if (member->type == MEMBER_TEXT) {
        assert_int_equal(g_strcmp0(*(char *const *)a, *(char *const *)b), 0);
    } else if (member->type == MEMBER_STRUCT) {
        assert_same_struct(member->shape, a, b);
    } else if (member->type == MEMBER_ROWS) {
        GArray *left = *(GArray *const *)a, *right = *(GArray *const *)b;
        assert_int_equal(left->len, right->len);
        for (size_t i = 0, size = g_array_get_element_size(left); i < left->len; i++)
            assert_same_struct(member->shape, left->data + i * size, right->data + i * size);
    } else {
        assert_memory_equal(a, b, member->size);
    }
}

static void assert_same_struct(const Shape *shape, const char *a, const char *b) {
    for (const Member *member = shape->members; member < shape->members + shape->count; member++) {
        for (size_t i = 0, at = member->offset; i < MAX(member->count, 1); i++, at += member->size)
            assert_same_value(member, a + at, b + at);
    }
}

TEST(random_snapshots_survive_json) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 50; round++) {
        g_autoptr(Snapshot) sent = Snapshot_new();
        fill_struct(&SNAPSHOT_SHAPE, (char *)sent, random);
        g_autofree char *json = Snapshot_to_json(sent);
        g_autoptr(Snapshot) received = Snapshot_from_json(json, NULL);
        assert_same_struct(&SNAPSHOT_SHAPE, (char *)sent, (char *)received);
    }
}

// Only padding may lie between the rows, so a member without one shows as a gap.
static void assert_covers(const Shape *shape, size_t size, const Snapshot *sample) {
    size_t end = 0;
    for (const Member *member = shape->members; member < shape->members + shape->count; member++) {
        if (member->offset - end >= MIN(member->size, sizeof(uint64_t)))
            fail_msg("a member before %s has no row", member->name);
        end = member->offset + member->size * MAX(member->count, 1);
        if (member->type == MEMBER_STRUCT)
            assert_covers(member->shape, member->size, sample);
        if (member->type == MEMBER_ROWS)
            assert_covers(
                member->shape,
                g_array_get_element_size(G_STRUCT_MEMBER(GArray *, sample, member->offset)),
                sample);
    }
    assert_in_range(size - end, 0, sizeof(uint32_t));
}

TEST(every_member_has_a_row) {
    g_autoptr(Snapshot) sample = Snapshot_new();
    assert_covers(&SNAPSHOT_SHAPE, offsetof(Snapshot, strings), sample);
    assert_covers(&QUERY_SHAPE, sizeof(SnapshotQuery), sample);
}

TEST(odd_json_gives_a_usable_snapshot_or_an_error) {
    g_autoptr(Snapshot) odd = Snapshot_from_json(
        "{\"state\":9,\"slots\":-4,\"active\":1e99,\"notice\":5,\"in_phase\":[1,2,3,4,5,6,7],"
        "\"hosts\":[7,{\"hold\":99}],\"newer\":true}",
        NULL);
    assert_int_equal(odd->state, CRAWL_RUNNING);
    assert_int_equal(odd->slots, 0);
    assert_int_equal(odd->in_phase[PHASE_DOWNLOAD], 5);
    assert_int_equal(g_array_index(odd->hosts, HostView, 1).hold, HOLD_NONE);
    assert_null(odd->notice);
    assert_null(Snapshot_from_json("{\"slots\":", NULL));

    odd->notice = "\xff";
    assert_contains(Lab_keep(Snapshot_to_json(odd), g_free), "\"notice\":\"\uFFFD\"");
}

TEST(status_is_what_scripts_expect) {
    Snapshot snapshot = {.state = CRAWL_PAUSED,
                         .slots = 12,
                         .active = 1,
                         .totals = {.queued = 5000000000, .outcomes = {4, 3, 2}},
                         .held_by = HOLD_PARSER};
    assert_string_equal(
        Lab_keep(Snapshot_status_json(&snapshot), g_free),
        "{\"state\":\"paused\",\"concurrency\":12,\"active\":1,\"queued\":4999999999,"
        "\"ok\":4,\"failed\":3,\"skipped\":2,\"held_by\":\"storage\"}");
    snapshot.held_by = HOLD_NONE;
    assert_contains(Lab_keep(Snapshot_status_json(&snapshot), g_free), "\"held_by\":null");
    for (Hold hold = HOLD_PAUSED; hold < HOLD_COUNT; hold++)
        assert_non_null(Hold_name(hold));
}

static const char *complaint_about(const char *json) {
    g_autoptr(GStringChunk) strings = g_string_chunk_new(64);
    g_autoptr(GError) error = NULL;
    assert_false(Command_from_json(&(Command){0}, json, strings, &error));
    assert_int_equal(error->code, ERROR_USAGE);
    return Lab_text("%s", error->message);
}

TEST(commands_survive_json_and_bad_ones_are_explained) {
    Command sent, received;
    assert_true(Command_parse(&sent, (const char *[]){"set", "header", "A: \"b\""}, 3, NULL));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(64);
    assert_true(
        Command_from_json(&received, Lab_keep(Command_to_json(&sent), g_free), strings, NULL));
    assert_int_equal(received.kind, COMMAND_SET);
    assert_string_equal(received.words[1], "A: \"b\"");
    assert_null(received.words[2]);

    assert_contains(complaint_about("[\"paws\"]"), "\"paws\"; use status, pause, resume");
    assert_contains(complaint_about("[\"set\",\"rate\"]"), "set OPTION VALUE");
    assert_contains(complaint_about("[\"stop\",\"now\"]"), "usage");
    assert_contains(complaint_about("[\"retry\",\"a\",\"b\",\"c\",\"d\"]"), "short JSON array");
    assert_contains(complaint_about("[\"add\",1]"), "short JSON array");
    assert_false(Command_parse(&sent, NULL, 0, NULL));
}

TEST(workers_merge_into_one_crawl) {
    g_autoptr(Snapshot) whole = Snapshot_new();
    *whole->totals.outcomes = 70;
    whole->slots = 99;
    Merge_worker(whole, "one",
                 "{\"state\":1,\"slots\":4,\"active\":1,\"held_by\":11,\"history\":[{\"pages\":2}],"
                 "\"totals\":{\"outcomes\":[60]},\"counters\":{\"retries\":3},"
                 "\"requests\":[{\"number\":1,\"age\":5}],\"hosts\":[{\"name\":\"a.test\"}],"
                 "\"log\":[{\"time\":10,\"message\":\"old\"},{\"time\":30,\"message\":\"late\"}]}",
                 &(Micros){10});
    Merge_worker(whole, "two",
                 "{\"slots\":6,\"active\":2,\"held_by\":3,\"history\":[{\"pages\":5}],"
                 "\"counters\":{\"retries\":4},\"requests\":[{\"number\":1,\"age\":9}],"
                 "\"hosts\":[{\"name\":\"b.test\"}],\"log\":[{\"time\":20,\"message\":\"early\"}]}",
                 &(Micros){0});
    Merge_finish(whole, &(SnapshotQuery){WITH_REQUESTS | WITH_HOSTS, .host_filter = "B."});

    assert_json(Records_parse(Lab_keep(Snapshot_status_json(whole), g_free)),
                "state concurrency active ok held_by", "['running', 10, 3, 70, 'rate']");
    cJSON *json = Records_parse(Lab_keep(Snapshot_to_json(whole), g_free));
    assert_json(json, "history.0.pages counters.retries requests.0.age", "[7, 7, 9]");
    assert_json(json, "hosts", "[{'name': 'b.test'}]");
    assert_json(json, "log",
                "[{'time': 20, 'message': 'two: early'}, {'time': 30, 'message': 'one: late'}]");
    assert_json(json, "workers.0", "{'name': 'one', 'state': 1, 'slots': 4, 'active': 1}");
    assert_true(Records_number(json, "requests.0.number") !=
                Records_number(json, "requests.1.number"));
}
