#include "crawl/engine/state.h"

#include "base/format.h"

static Micros median_or_none(float median) {
    return median > 0 ? (Micros)median : -1;
}

static Micros hold_left(const Host *host, Micros now) {
    const Task *probe = host->watch.probe;
    if (probe && probe->state == TASK_WAITING)
        return MAX(MAX(probe->due, host->pace.held_until) - now, 0);
    return host->until ? MAX(host->until - now, 0) : -1;
}

static Hold shown_hold(const Scheduler *scheduler, const Host *host) {
    if (host->watch.state == WATCH_HELD && !host->held)
        return HOLD_OUTAGE;
    // A host that has every slot waits for -c, not for a cap of its own.
    bool has_all = host->tasks[TASK_ACTIVE] >= scheduler->limits.slots;
    return host->hold == HOLD_PER_HOST && has_all ? HOLD_NONE : host->hold;
}

static HostView view_of(Engine *engine, const Host *host, Snapshot *snapshot, Micros now) {
    const Scheduler *scheduler = &engine->scheduler;
    g_autofree char *why = Portray_why(engine, host, now);
    g_autofree char *sentence = why ? g_strconcat(why, ".", NULL) : NULL;
    HostView view = {
        .name = Snapshot_keep(snapshot, host->name),
        .hold = shown_hold(scheduler, host),
        .hold_left = hold_left(host, now),
        .why = Snapshot_keep(snapshot, sentence),
        .active = host->tasks[TASK_ACTIVE],
        .cap = Scheduler_cap(scheduler, host),
        .rate = Pace_rate(&host->pace, Scheduler_rate(scheduler, host)),
        .delay = Scheduler_delay(scheduler, host),
        .slowed = host->pace.slowed_rate > 0,
        .queued = Host_queued(host) - MIN(host->claims, host->tasks[TASK_ACTIVE]),
        .per_second = Stats_host_history(&engine->stats, host, now, NULL),
        .median = median_or_none(host->stats.median),
    };
    memcpy(view.outcomes, host->outcomes, sizeof view.outcomes);
    return view;
}

static char *describe_robots(const Engine *engine, const Host *host, Micros now) {
    const Gate *gate = &host->gates[host->gates[1].state != GATE_UNKNOWN];
    if (engine->scheduler.limits.ignore_robots)
        return g_strdup("ignored");
    if (gate->state == GATE_FAILED)
        return g_strdup_printf("could not be fetched: %s", gate->failure->verdict.message);
    if (gate->state != GATE_OPEN)
        return g_strdup(gate->state == GATE_LOADING ? "loading" : "not fetched yet");
    if (!gate->robots)
        return g_strdup("none; everything is allowed");
    return g_strdup_printf("fetched %s ago; rules that apply: %zu; URLs skipped: %s",
                           Format_span(now - gate->fetched_at).text,
                           Robots_rule_count(gate->robots), Format_count(host->stats.barred).text);
}

static void describe(Engine *engine, Host *host, Snapshot *snapshot, Micros now) {
    HostDetail *detail = &snapshot->host;
    const Task *next = g_queue_peek_head(&host->ready);
    g_autofree char *robots = describe_robots(engine, host, now);
    detail->name = Snapshot_keep(snapshot, host->name);
    detail->robots = Snapshot_keep(snapshot, robots);
    detail->next_url = next ? Snapshot_keep(snapshot, Task_url(next)) : NULL;
    detail->requests = host->stats.requests;
    detail->reused = host->stats.reused;
    for (size_t i = 0; i < G_N_ELEMENTS(detail->statuses); i++)
        detail->statuses[i] = host->stats.statuses[i];
    for (size_t i = 0; i < PHASE_COUNT; i++)
        detail->medians[i] = median_or_none(host->stats.phase_medians[i]);
    Stats_host_history(&engine->stats, host, now, detail->history);
}

// With too many to list, those with requests in flight come first, then those with a queue.
static int rank_of(const Host *host) {
    if (host->tasks[TASK_ACTIVE] > 0 || host->held || host->watch.state == WATCH_HELD)
        return 0;
    return Host_queued(host) > 0 ? 1 : 2;
}

static bool is_shown(const Host *host, const SnapshotQuery *query) {
    return host->lease != HOST_NOT_OURS && (host->id || host->stats.requests > 0) &&
           (!query->host_filter || strcasestr(host->name, query->host_filter));
}

void Portray_hosts(Engine *engine, const SnapshotQuery *query, Snapshot *snapshot, Micros now) {
    GHashTable *table = engine->scheduler.hosts;
    snapshot->host_count = g_hash_table_size(engine->hosts_by_id);
    Host *named = query->host ? g_hash_table_lookup(table, query->host) : NULL;
    if (named)
        describe(engine, named, snapshot, now);
    for (int rank = 0; query->parts & WITH_HOSTS && rank <= 2; rank++) {
        GHashTableIter hosts;
        g_hash_table_iter_init(&hosts, table);
        for (void *host; snapshot->hosts->len < SNAPSHOT_MOST_ROWS &&
                         g_hash_table_iter_next(&hosts, NULL, &host);) {
            if (rank_of(host) != rank || !is_shown(host, query))
                continue;
            HostView view = view_of(engine, host, snapshot, now);
            g_array_append_val(snapshot->hosts, view);
        }
    }
}
