#include "monitor/merge.h"

#include "monitor/snapshot_shape.h"

// Each worker numbers its requests from 1, and the dashboard follows a request by its number.
static void renumber(GArray *requests, const char *worker) {
    for (size_t i = 0; i < requests->len; i++) {
        RequestView *request = &g_array_index(requests, RequestView, i);
        request->number = request->number << 16 | (g_str_hash(worker) & 0xFFFF);
    }
}

static void sign_new_entries(Snapshot *whole, GArray *log, const char *worker, Micros *until) {
    guint old = 0;
    while (old < log->len && g_array_index(log, LogEntry, old).time <= *until)
        old++;
    if (old > 0)
        g_array_remove_range(log, 0, old);
    for (size_t i = 0; i < log->len; i++) {
        LogEntry *entry = &g_array_index(log, LogEntry, i);
        g_autofree char *message = g_strconcat(worker, ": ", entry->message, NULL);
        entry->message = Snapshot_keep(whole, message);
        *until = entry->time;
    }
}

// The live view replaces what the store's view could only guess.
static void begin_with(Snapshot *whole, const Snapshot *first) {
    whole->state = first->state;
    whole->held_by = first->held_by;
    whole->rate = first->rate;
    whole->timeout = first->timeout;
    whole->slots = 0;
    whole->host_count = 0;
    g_array_set_size(whole->hosts, 0);
}

static void add_to_summary(Snapshot *whole, const Snapshot *part) {
    whole->state = MIN(whole->state, part->state); // running if any is, else paused if any is
    whole->elapsed = MAX(whole->elapsed, part->elapsed);
    whole->expected = MAX(whole->expected, part->expected);
    whole->totals.queued = MAX(whole->totals.queued, part->totals.queued);
    if (part->held_by != HOLD_NONE && (whole->held_by == HOLD_NONE || whole->held_by == HOLD_EMPTY))
        whole->held_by = part->held_by;
    for (Hold hold = 0; hold < HOLD_COUNT; hold++) {
        if (part->held_example[hold])
            whole->held_example[hold] = part->held_example[hold];
    }
    if (part->notice)
        whole->notice = part->notice;
}

void Merge_worker(Snapshot *whole, const char *name, const char *snapshot_json,
                  Micros *logged_until) {
    // One that has yet to publish is running, with nothing to show.
    g_autoptr(Snapshot) part = Snapshot_new();
    Shape_from_json(&SNAPSHOT_SHAPE, part, snapshot_json, whole->strings);
    renumber(part->requests, name);
    renumber(part->finished, name);
    renumber(part->retrying, name);
    sign_new_entries(whole, part->log, name, logged_until);

    if (whole->workers->len == 0)
        begin_with(whole, part);
    Shape_add(&SNAPSHOT_SHAPE, whole, part);
    add_to_summary(whole, part);
    WorkerView worker = {.name = Snapshot_keep(whole, name),
                         .state = part->state,
                         .slots = part->slots,
                         .active = part->active,
                         .hosts = part->host_count,
                         .per_second = part->pages_per_second};
    g_array_append_val(whole->workers, worker);
}

// Compares rows by the 64-bit member at an offset.
static int compare_rows(const void *a, const void *b, void *offset) {
    int64_t left = G_STRUCT_MEMBER(int64_t, a, GPOINTER_TO_SIZE(offset));
    int64_t right = G_STRUCT_MEMBER(int64_t, b, GPOINTER_TO_SIZE(offset));
    return (left > right) - (left < right);
}

static int compare_rows_backwards(const void *a, const void *b, void *offset) {
    return -compare_rows(a, b, offset);
}

static void arrange(GArray *rows, bool wanted, GCompareDataFunc compare, size_t offset) {
    g_array_sort_with_data(rows, compare, GSIZE_TO_POINTER(offset));
    g_array_set_size(rows, wanted ? MIN(rows->len, SNAPSHOT_MOST_ROWS) : 0);
}

static void filter_hosts(GArray *hosts, const char *containing) {
    for (guint i = hosts->len; i-- > 0;) {
        const char *name = g_array_index(hosts, HostView, i).name;
        if (!name || !strcasestr(name, containing))
            g_array_remove_index_fast(hosts, i);
    }
}

void Merge_finish(Snapshot *whole, const SnapshotQuery *query) {
    bool requests = query->parts & WITH_REQUESTS;
    arrange(whole->requests, requests, compare_rows_backwards, offsetof(RequestView, age));
    arrange(whole->finished, requests, compare_rows, offsetof(RequestView, ago));
    arrange(whole->retrying, requests, compare_rows, offsetof(RequestView, retry_in));
    if (query->host_filter)
        filter_hosts(whole->hosts, query->host_filter);
    arrange(whole->hosts, query->parts & WITH_HOSTS, compare_rows_backwards,
            offsetof(HostView, queued));
    arrange(whole->log, true, compare_rows, offsetof(LogEntry, time));
}
