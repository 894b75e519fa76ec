#include "crawl/engine/state.h"

#include "base/error.h"

// Claims kept at hand: enough that no slot waits for the store, and bounded over all hosts.
enum { CLAIMS_IN_ALL = 65536, LEAST_WINDOW = 2, FIRST_SPARE = 64, MOST_SPARE = 4096 };

static void look_after(Engine *engine, Host *host) {
    if (!host->hungry)
        g_ptr_array_add(engine->hungry, host);
    host->hungry = true;
}

void Intake_on_drained(Host *host, void *engine) {
    host->starved |= host->ready.length == 0 && host->backlog > 0;
    look_after(engine, host);
}

static uint32_t window_for(const Engine *engine, const Host *host) {
    const Scheduler *scheduler = &engine->scheduler;
    uint32_t cap = Scheduler_cap(scheduler, host);
    uint32_t hosts = MAX(g_hash_table_size(engine->hosts_by_id), 1);
    uint32_t share = CLAMP(CLAIMS_IN_ALL / hosts, LEAST_WINDOW, 2 * cap + MOST_SPARE);
    uint32_t window = MAX(host->window, MIN(share, 2 * cap + FIRST_SPARE));
    return host->starved ? MIN(2 * window, MAX(share, 2 * cap + LEAST_WINDOW)) : window;
}

void Intake_ask_for_claims(Engine *engine) {
    for (guint i = 0; i < engine->hungry->len; i++) {
        Host *host = engine->hungry->pdata[i];
        host->window = window_for(engine, host);
        host->hungry = host->starved = false;
        uint32_t coming = host->ready.length + host->wanted;
        if (!host->id || host->lease != HOST_OURS || coming > host->window * 3 / 4)
            continue;
        host->wanted += host->window - coming;
        Keeper_order(engine->keeper, Order_want(host->id, host->window - coming));
    }
    g_ptr_array_set_size(engine->hungry, 0);
}

static void void_claims(Engine *engine, Micros now) {
    g_autoptr(GPtrArray) tasks = Scheduler_tasks(&engine->scheduler);
    for (guint i = 0; i < tasks->len; i++) {
        Task *task = tasks->pdata[i];
        if (!Task_is_chore(task) &&
            (task->home->lease == HOST_NOT_OURS ||
             (task->kind == TASK_PAGE && task->host->lease == HOST_NOT_OURS)))
            Fetch_withdraw(engine, task, WITHDRAW_VOID, now);
    }
}

// A host is handed over only when the next worker could start at once without breaking a limit.
static bool is_at_rest(const Scheduler *scheduler, const Host *host, Micros now) {
    const Pace *pace = &host->pace;
    return host->tasks[TASK_ACTIVE] + host->tasks[TASK_BUSY] == 0 && pace->held_until <= now &&
           Pace_next_turn(pace, Scheduler_rate(scheduler, host)) <= now &&
           pace->last_start + Scheduler_delay(scheduler, host) <= now;
}

void Intake_yield_hosts(Engine *engine, Micros now) {
    bool yielded = false;
    for (guint i = engine->yielding->len; i-- > 0;) {
        Host *host = engine->yielding->pdata[i];
        if (host->lease == HOST_WANTED && is_at_rest(&engine->scheduler, host, now)) {
            Keeper_order(engine->keeper, Order_yield(host->id));
            host->lease = HOST_NOT_OURS;
            host->wanted = 0;
            yielded = true;
        }
        if (host->lease != HOST_WANTED)
            g_ptr_array_remove_index_fast(engine->yielding, i);
    }
    if (yielded)
        void_claims(engine, now);
}

// True if the host was lost to another worker.
static bool take_host(Engine *engine, const HostNews *news, Micros now) {
    Host *host = g_hash_table_lookup(engine->hosts_by_id, GUINT_TO_POINTER(news->id));
    if (!host) {
        host = Scheduler_host(&engine->scheduler, news->name, strlen(news->name));
        host->id = news->id;
        g_hash_table_insert(engine->hosts_by_id, GUINT_TO_POINTER(news->id), host);
    }
    bool lost = news->lease == HOST_NOT_OURS && host->lease != HOST_NOT_OURS;
    if (news->lease == HOST_WANTED && host->lease != HOST_WANTED)
        g_ptr_array_add(engine->yielding, host);
    host->lease = news->lease;
    host->given = news->given;
    host->backlog = news->lease == HOST_NOT_OURS ? 0 : news->backlog;
    host->wanted = lost ? 0 : host->wanted;
    memcpy(host->outcomes, news->outcomes, sizeof host->outcomes);
    look_after(engine, host);
    Scheduler_review(&engine->scheduler, host, now);
    return lost;
}

// The rules may have changed since the URL was queued.
static bool is_ruled_out(const Engine *engine, const Claim *claim) {
    if (Filter_any_matches(engine->vetoes.drops, claim->url))
        return true;
    if (claim->traits & (TRAIT_GIVEN | TRAIT_SITEMAP))
        return false;
    bool needs_scope =
        engine->vetoes.scope_changed && claim->traits & (TRAIT_FOLLOW | TRAIT_EXTRACT);
    return !Rules_admit(engine->rules, claim->url) ||
           (needs_scope && !Scope_holds(engine->scope, engine->rules->settings->scope, claim->url));
}

static Method method_of(const Rules *rules) {
    static const char *const SAFE[] = {"GET", "HEAD", "OPTIONS", NULL};
    if (!rules->method)
        return METHOD_GET;
    return g_strv_contains(SAFE, rules->method) ? METHOD_SAFE : METHOD_UNSAFE;
}

static void take_claim(Engine *engine, Claim *claim, Micros now) {
    Host *host = g_hash_table_lookup(engine->hosts_by_id, GUINT_TO_POINTER(claim->host));
    if (host->lease == HOST_NOT_OURS) {
        g_free(claim);
        return;
    }
    host->wanted -= MIN(host->wanted, 1);
    bool by_user = Claim_is_users(claim);
    Task *task = Task_for_claim(claim, host, by_user ? method_of(engine->rules) : METHOD_GET);
    task->refreshes = engine->refreshed;
    if (is_ruled_out(engine, claim))
        Fetch_withdraw(engine, task, WITHDRAW_DROP, now);
    else if (g_hash_table_size(engine->vetoes.cancelled) > 0 &&
             g_hash_table_remove(engine->vetoes.cancelled, claim->url))
        Fetch_withdraw(engine, task, WITHDRAW_CANCEL, now);
    else if (!by_user && Redirect_is_hazard(engine, task))
        Settle_task(task, engine);
    else
        Scheduler_move(&engine->scheduler, task, TASK_READY, now);
    look_after(engine, host);
}

static void take_command(Engine *engine, const char *json) {
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    g_autoptr(GError) error = NULL;
    g_autofree char *reply = NULL;
    Command command;
    if (!Command_from_json(&command, json, strings, &error) ||
        !Engine_obey(engine, &command, &reply, &error))
        Log_write(LOG_WARNING, NULL, "a command was refused: %s", error->message);
}

void Intake_take_news(Engine *engine, const StoreNews *news, Micros now) {
    uint64_t given_before = engine->totals.given_hosts;
    engine->totals = news->totals;
    engine->leased_until = news->leased_until;
    if (engine->stopping) {
        g_ptr_array_set_free_func(news->claims, g_free);
        return;
    }
    for (guint i = 0; i < news->facts->len; i++) {
        const Fact *fact = &g_array_index(news->facts, Fact, i);
        if (fact->value)
            Memory_recall(engine, fact->key, fact->value);
    }
    if (engine->totals.given_hosts != given_before || news->facts->len > 0)
        Limits_apply(engine, now);
    bool lost = false;
    for (guint i = 0; i < news->hosts->len; i++)
        lost |= take_host(engine, &g_array_index(news->hosts, HostNews, i), now);
    if (lost)
        void_claims(engine, now);
    for (guint i = 0; i < news->claims->len; i++)
        take_claim(engine, news->claims->pdata[i], now);
    for (guint i = 0; i < news->hops->len; i++)
        Redirect_take_answer(engine, &g_array_index(news->hops, HopNews, i), now);
    for (guint i = 0; i < news->commands->len; i++)
        take_command(engine, news->commands->pdata[i]);
}

static void take_trouble(Engine *engine, const GError *error) {
    if (error && error->code != ERROR_AWAY)
        Engine_fail(engine, g_error_copy(error));
    else if (error && !engine->store_trouble)
        Log_write(LOG_WARNING, NULL, "waiting for the database: %s", error->message);
    else if (!error && engine->store_trouble)
        Log_write(LOG_INFO, NULL, "the database is back");
    g_free(engine->store_trouble);
    engine->store_trouble = error ? g_strdup(error->message) : NULL;
}

void Intake_take_report(void *data, void *context) {
    Report *report = data;
    Engine *engine = context;
    take_trouble(engine, report->error);
    if (report->news) {
        engine->unfed = report->unfed;
        engine->orders_done = report->orders_done;
        engine->fetches_done = report->fetches_done;
        if (report->durable) {
            engine->orders_durable = report->orders_done;
            engine->durable_totals = report->news->totals;
            engine->durable_unfed = report->unfed;
        }
        Intake_take_news(engine, report->news, g_get_monotonic_time());
        if (engine->orders_done >= engine->vetoes.drops_order)
            g_ptr_array_set_size(engine->vetoes.drops, 0);
    }
    Report_free(report);
}
