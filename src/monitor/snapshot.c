#include "monitor/snapshot.h"

#include "base/error.h"
#include "monitor/snapshot_shape.h"

#include <cJSON.h>

const Micros LATENCY_BOUNDS[LATENCY_BUCKETS - 1] = {
    10 * MILLISECOND,   25 * MILLISECOND,  50 * MILLISECOND, 100 * MILLISECOND,
    250 * MILLISECOND,  500 * MILLISECOND, SECOND,           2500 * MILLISECOND,
    5000 * MILLISECOND, 10 * SECOND,       30 * SECOND,
};

const char *Hold_name(Hold hold) {
    static const char *const NAMES[HOLD_COUNT] = {
        [HOLD_PAUSED] = "paused",  [HOLD_PER_HOST] = "per_host", [HOLD_RATE] = "rate",
        [HOLD_DELAY] = "delay",    [HOLD_BACKOFF] = "backoff",   [HOLD_OUTAGE] = "outage",
        [HOLD_ROBOTS] = "robots",  [HOLD_STORAGE] = "storage",   [HOLD_PARSER] = "storage",
        [HOLD_MEMORY] = "storage", [HOLD_EMPTY] = "empty",
    };
    return NAMES[hold];
}

const char *CrawlState_name(CrawlState state) {
    static const char *const NAMES[] = {"running", "paused", "finished", "stopped"};
    return NAMES[state];
}

Snapshot *Snapshot_new(void) {
    Snapshot *snapshot = g_new0(Snapshot, 1);
    snapshot->requests = g_array_new(FALSE, TRUE, sizeof(RequestView));
    snapshot->finished = g_array_new(FALSE, TRUE, sizeof(RequestView));
    snapshot->retrying = g_array_new(FALSE, TRUE, sizeof(RequestView));
    snapshot->hosts = g_array_new(FALSE, TRUE, sizeof(HostView));
    snapshot->log = g_array_new(FALSE, TRUE, sizeof(LogEntry));
    snapshot->workers = g_array_new(FALSE, TRUE, sizeof(WorkerView));
    snapshot->strings = g_string_chunk_new(4096);
    return snapshot;
}

void Snapshot_free(Snapshot *snapshot) {
    if (!snapshot)
        return;
    g_array_unref(snapshot->requests);
    g_array_unref(snapshot->finished);
    g_array_unref(snapshot->retrying);
    g_array_unref(snapshot->hosts);
    g_array_unref(snapshot->log);
    g_array_unref(snapshot->workers);
    g_string_chunk_free(snapshot->strings);
    g_free(snapshot);
}

const char *Snapshot_keep(Snapshot *snapshot, const char *text) {
    return text ? g_string_chunk_insert(snapshot->strings, text) : NULL;
}

void Snapshot_add_entry(Snapshot *snapshot, const LogEntry *entry) {
    LogEntry kept = *entry;
    kept.url = Snapshot_keep(snapshot, entry->url);
    kept.message = Snapshot_keep(snapshot, entry->message);
    g_array_append_val(snapshot->log, kept);
}

static void keep_entry(const LogEntry *entry, void *snapshot) {
    Snapshot_add_entry(snapshot, entry);
}

void Snapshot_add_log(Snapshot *snapshot, uint64_t after) {
    Log_recent(after, keep_entry, snapshot);
}

uint64_t Snapshot_waiting(const Snapshot *snapshot) {
    return snapshot->totals.queued - MIN(snapshot->totals.queued, snapshot->active);
}

char *Snapshot_status_json(const Snapshot *snapshot) {
    cJSON *status = cJSON_CreateObject();
    cJSON_AddStringToObject(status, "state", CrawlState_name(snapshot->state));
    cJSON_AddNumberToObject(status, "concurrency", snapshot->slots);
    cJSON_AddNumberToObject(status, "active", snapshot->active);
    cJSON_AddNumberToObject(status, "queued", (double)Snapshot_waiting(snapshot));
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        cJSON_AddNumberToObject(status, Outcome_name(outcome),
                                (double)snapshot->totals.outcomes[outcome]);
    const char *hold = Hold_name(snapshot->held_by);
    cJSON_AddItemToObject(status, "held_by", hold ? cJSON_CreateString(hold) : cJSON_CreateNull());
    char *json = cJSON_PrintUnformatted(status);
    cJSON_Delete(status);
    return json;
}

char *Snapshot_to_json(const Snapshot *snapshot) {
    return Shape_to_json(&SNAPSHOT_SHAPE, snapshot);
}

Snapshot *Snapshot_from_json(const char *json, GError **error) {
    g_autoptr(Snapshot) snapshot = Snapshot_new();
    if (Shape_from_json(&SNAPSHOT_SHAPE, snapshot, json, snapshot->strings))
        return g_steal_pointer(&snapshot);
    Error_set(error, ERROR_FAILURE, "the crawler's answer is cut off or garbled");
    return NULL;
}
