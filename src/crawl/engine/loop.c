#include "crawl/engine/state.h"

#include "base/error.h"
#include "base/format.h"

#define TICK (SECOND / 4)
#define PUBLISH_EVERY SECOND
// Reviewing is cheap while few hosts have suspects; with many, it waits this long.
#define REVIEW_EVERY (20 * MILLISECOND)
enum { FEW_WATCHES = 8, STARTS_PER_ROUND = 64, ROUNDS_PER_TURN = 8 };

uint64_t Loop_pages_begun(const Engine *engine) {
    return engine->totals.fetched + (engine->fetches_ordered - engine->fetches_done) +
           engine->scheduler.counted;
}

static void apply_page_limit(Engine *engine, Micros now) {
    int64_t most = engine->rules->settings->max_pages;
    bool spent = most > 0 && Loop_pages_begun(engine) >= (uint64_t)most;
    if (spent == engine->scheduler.pages_spent)
        return;
    engine->scheduler.pages_spent = spent;
    Scheduler_review_all(&engine->scheduler, now);
}

static void apply_time_limit(Engine *engine, Micros now) {
    Micros most = engine->rules->settings->max_time;
    bool was_out = engine->out_of_time;
    engine->out_of_time = most > 0 && now - engine->began >= most;
    if (engine->out_of_time && !was_out)
        Fetch_abort_all(engine, now);
}

// True if it stopped only to let the loop breathe.
static bool fill_slots(Engine *engine) {
    Scheduler *scheduler = &engine->scheduler;
    Micros now = g_get_monotonic_time();
    engine->backlog = Workers_are_behind(engine->workers) ? HOLD_PARSER : HOLD_NONE;
    if (Keeper_is_behind(engine->keeper) || now >= engine->leased_until)
        engine->backlog = HOLD_STORAGE;
    scheduler->paused = engine->paused || engine->out_of_time || engine->backlog;
    for (int started = 0; started < STARTS_PER_ROUND; started++) {
        apply_page_limit(engine, now);
        size_t room = engine->budget.used > 0 ? Budget_room(&engine->budget) : SIZE_MAX;
        Task *task = Scheduler_next(scheduler, room, now);
        if (!task)
            return false;
        Fetch_start(engine, task);
        now = task->attempt->response.started;
    }
    return true;
}

static bool is_held(const Host *host, Micros now) {
    return host->hold == HOLD_OUTAGE || host->watch.state != WATCH_CALM ||
           host->pace.held_until > now;
}

// A held host, if only such hosts have URLs left.
static const Host *find_stuck(const Engine *engine, Micros now) {
    const Host *stuck = NULL;
    GHashTableIter hosts;
    g_hash_table_iter_init(&hosts, engine->scheduler.hosts);
    for (void *value; g_hash_table_iter_next(&hosts, NULL, &value);) {
        const Host *host = value;
        if (host->lease != HOST_OURS || Host_queued(host) == 0)
            continue;
        if (host->held || !is_held(host, now))
            return NULL;
        stuck = host;
    }
    return stuck;
}

static void consider_giving_up(Engine *engine, Micros now) {
    const Host *stuck = engine->paused || engine->finished ? NULL : find_stuck(engine, now);
    if (!stuck || !engine->stuck_since)
        engine->stuck_since = stuck ? now : 0;
    Micros patience = engine->rules->settings->give_up;
    if (!stuck || now - engine->stuck_since < patience)
        return;
    g_autofree char *why = Portray_why(engine, stuck, now);
    Engine_fail(engine,
                g_error_new(CRAWLTOP_ERROR, ERROR_FAILURE, "gave up waiting for %s after %s. %s",
                            stuck->name, Format_span(patience).text, why ? why : ""));
}

static void publish(Engine *engine) {
    SnapshotQuery query = {.parts = WITH_REQUESTS | WITH_HOSTS | WITH_LOG | WITH_SETTINGS};
    g_autoptr(Snapshot) snapshot = Portray_snapshot(engine, &query);
    Keeper_order(engine->keeper, Order_publish(Snapshot_to_json(snapshot)));
}

static void tick(Engine *engine, Micros now) {
    engine->next_tick = now + TICK;
    consider_giving_up(engine, now);
    Intake_yield_hosts(engine, now);
    if (engine->shared && !engine->store_trouble && now >= engine->next_publish) {
        engine->next_publish = now + PUBLISH_EVERY;
        publish(engine);
    }
}

static bool is_out_of_work(const Engine *engine) {
    const Scheduler *scheduler = &engine->scheduler;
    if (engine->orders_done < engine->last_order || !Revising_is_idle(engine))
        return false;
    if (engine->out_of_time)
        return scheduler->in_state[TASK_BUSY].length == 0;
    return engine->totals.queued + engine->unfed == 0 ||
           (scheduler->pages_spent && scheduler->counted == 0);
}

// The crawl is finished once a commit has followed its last change.
static void consider_finishing(Engine *engine, Micros now) {
    if (!is_out_of_work(engine)) {
        engine->finished = false;
        engine->commit_order = 0;
        return;
    }
    if (!engine->commit_order)
        engine->commit_order =
            Keeper_order(engine->keeper, Order_commit(engine->totals.queued + engine->unfed == 0));
    if (engine->finished || engine->orders_durable < engine->commit_order)
        return;
    engine->finished = true;
    engine->finished_at = now;
    Log_write(LOG_INFO, NULL, "finished");
    if (engine->watcher.lingers)
        engine->watcher.finished(engine->watcher.context);
    else
        engine->stopping = true;
}

static void on_alarm(uv_timer_t *alarm) {
    ((Engine *)alarm->data)->alarm_due = NEVER;
}

static void set_alarm(Engine *engine, Micros due, Micros now) {
    if (due >= engine->alarm_due)
        return;
    engine->alarm_due = due;
    uv_update_time(&engine->loop);
    Micros wait = MAX(due - now, 0);
    uv_timer_start(&engine->alarm, on_alarm, (uint64_t)((wait + MILLISECOND - 1) / MILLISECOND), 0);
}

// Returns when the judge wants its next review.
static Micros review_suspects(Engine *engine, Micros now) {
    if (engine->judge.watches.length > FEW_WATCHES && now < engine->next_review)
        return engine->next_review;
    engine->next_review = now + REVIEW_EVERY;
    return Judge_review(&engine->judge, now);
}

static void take_mail(Engine *engine) {
    Mailbox_deliver(&engine->harvested, Fetch_take_harvest, engine);
    Mailbox_deliver(&engine->reports, Intake_take_report, engine);
    Desk_answer(&engine->desk);
    Revising_step(engine);
}

// All that the thread does happens here, each time before it waits. Other callbacks only wake it.
static void take_turn(uv_prepare_t *handle) {
    Engine *engine = handle->data;
    take_mail(engine);
    Micros now = g_get_monotonic_time();
    apply_time_limit(engine, now);
    if (now >= engine->next_tick)
        tick(engine, now);

    Micros due = NEVER;
    bool more = true;
    for (int round = 0; more && round < ROUNDS_PER_TURN && !engine->stopping; round++) {
        Net_drive(engine->net);
        now = g_get_monotonic_time();
        Fetch_take_responses(engine, now);
        Workers_flush(engine->workers);
        Fetch_take_barred(engine, now);
        due = review_suspects(engine, now);
        more = fill_slots(engine);
        more |= Net_has_work(engine->net) || engine->scheduler.in_state[TASK_BARRED].length > 0;
    }
    Net_close_surplus(engine->net, engine->totals.queued + engine->unfed);
    Net_rest(engine->net);
    Intake_ask_for_claims(engine);
    if (!engine->stopping)
        consider_finishing(engine, now);
    Keeper_wake(engine->keeper);
    if (engine->stopping)
        uv_stop(&engine->loop);

    Micros most = engine->rules->settings->max_time;
    if (most > 0 && !engine->out_of_time)
        due = MIN(due, engine->began + most);
    due = MIN(due, MIN(Scheduler_wake_time(&engine->scheduler), engine->next_tick));
    set_alarm(engine, more ? now : due, now);
}

static void on_bell(uv_async_t *bell) {
    (void)bell;
}

void Loop_init(Engine *engine) {
    int fault = uv_loop_init(&engine->loop);
    if (fault || (fault = uv_async_init(&engine->loop, &engine->bell, on_bell)))
        g_error("cannot start the event loop: %s", uv_strerror(fault));
    uv_prepare_init(&engine->loop, &engine->turn);
    uv_timer_init(&engine->loop, &engine->alarm);
    engine->turn.data = engine->alarm.data = engine;
    engine->alarm_due = NEVER;
}

void Loop_close(Engine *engine) {
    Mailbox_mute(&engine->harvested);
    Mailbox_mute(&engine->reports);
    Mailbox_mute(&engine->revising.done);
    Desk_close(&engine->desk);
    g_clear_pointer(&engine->net, Net_free);
    uv_close((uv_handle_t *)&engine->bell, NULL);
    uv_close((uv_handle_t *)&engine->turn, NULL);
    uv_close((uv_handle_t *)&engine->alarm, NULL);
    uv_run(&engine->loop, UV_RUN_DEFAULT);
    uv_loop_close(&engine->loop);
}

// Answers that have come are still read and stored.
static void wind_down(Engine *engine) {
    Micros now = g_get_monotonic_time();
    if (!engine->finished)
        engine->finished_at = now;
    Fetch_abort_all(engine, now);
    Revising_stop(engine);
    g_clear_pointer(&engine->workers, Workers_stop);
    Mailbox_deliver(&engine->harvested, Fetch_take_harvest, engine);
    Keeper_stop(engine->keeper);
    Mailbox_deliver(&engine->reports, Intake_take_report, engine);
    Loop_close(engine);
}

void *Loop_run(void *data) {
    Engine *engine = data;
    uv_prepare_start(&engine->turn, take_turn);
    uv_run(&engine->loop, UV_RUN_DEFAULT);
    wind_down(engine);
    engine->watcher.ended(engine->watcher.context);
    return NULL;
}
