#include "crawl/engine/state.h"

static CrawlState state_of(const Engine *engine) {
    if (engine->finished)
        return CRAWL_FINISHED;
    return engine->paused ? CRAWL_PAUSED : CRAWL_RUNNING;
}

static uint64_t expected_total(const Engine *engine, const Totals *totals) {
    const Settings *settings = engine->rules->settings;
    uint64_t settled = 0;
    for (size_t i = 0; i < OUTCOME_COUNT; i++)
        settled += totals->outcomes[i];
    uint64_t known = settled + totals->queued;
    uint64_t limit = (uint64_t)settings->max_pages + settled - MIN(totals->fetched, settled);
    if (settings->max_pages > 0 && known >= limit)
        return limit;
    return engine->rules->stored_depth == 0 || engine->finished ? known : 0;
}

Snapshot *Portray_snapshot(Engine *engine, const SnapshotQuery *query) {
    Micros now = g_get_monotonic_time();
    const Scheduler *scheduler = &engine->scheduler;
    const Settings *settings = engine->rules->settings;
    Snapshot *snapshot = Snapshot_new();
    snapshot->state = state_of(engine);
    snapshot->elapsed = (engine->finished ? engine->finished_at : now) - engine->began;
    snapshot->totals = engine->totals;
    snapshot->totals.queued += engine->unfed;
    snapshot->expected = expected_total(engine, &snapshot->totals);
    snapshot->slots = scheduler->limits.slots;
    snapshot->active = scheduler->in_state[TASK_ACTIVE].length;
    snapshot->rate = Scheduler_rate(scheduler, &(Host){.given = true, .rate = -1});
    snapshot->timeout = settings->timeout;
    snapshot->notice =
        Snapshot_keep(snapshot, engine->store_trouble ? engine->store_trouble : engine->notice);
    Stats_describe(&engine->stats, snapshot, now);
    Portray_requests(engine, query, snapshot, now);
    Portray_holds(engine, snapshot, now);
    Portray_hosts(engine, query, snapshot, now);
    if (query->parts & WITH_LOG)
        Snapshot_add_log(snapshot, query->log_after);
    if (query->parts & WITH_SETTINGS) {
        g_autofree char *job = Settings_to_job(settings, false);
        snapshot->settings = Snapshot_keep(snapshot, job);
    }
    return snapshot;
}
