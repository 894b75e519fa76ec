#include "crawl/engine/state.h"

#include "base/thread.h"
#include "crawl/facts.h"
#include "crawl/read/backfill.h"
#include "store/reader.h"

#include <inttypes.h>

void Engine_order(Engine *engine, Order order) {
    engine->last_order = Keeper_order(engine->keeper, order);
}

void Engine_fail(Engine *engine, GError *owned_error) {
    engine->stopping = true;
    if (engine->failure) {
        g_error_free(owned_error);
        return;
    }
    Log_write(LOG_ERROR, NULL, "%s", owned_error->message);
    engine->failure = owned_error;
}

Engine *Engine_new(const Settings *settings, GError **error) {
    g_autoptr(Rules) rules = Rules_new(settings, error);
    Feeder *feeder = rules ? Feeder_new(settings, error) : NULL;
    if (!feeder)
        return NULL;
    Engine *engine = g_new0(Engine, 1);
    engine->rules = Rules_ref(rules);
    engine->feeder = feeder;
    engine->scope = Scope_new();
    engine->matches = Matches_new();
    engine->answered = g_ptr_array_new();
    engine->hungry = g_ptr_array_new();
    engine->yielding = g_ptr_array_new();
    engine->hosts_by_id = g_hash_table_new(NULL, NULL);
    engine->moved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    engine->vetoes.drops = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    engine->vetoes.cancelled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    engine->remarks = g_ptr_array_new_with_free_func(g_free);
    Giver_init(&engine->giver, NULL, engine->scope, rules);

    Loop_init(engine);
    Mailbox_init(&engine->harvested, &engine->bell);
    Mailbox_init(&engine->reports, &engine->bell);
    Mailbox_init(&engine->revising.done, &engine->bell);
    Desk_init(&engine->desk, engine);
    engine->keeper = Keeper_new(&engine->giver, feeder, &engine->reports);
    engine->net = Net_new(&engine->loop, &engine->budget, Fetch_on_response, engine);
    Scheduler_init(&engine->scheduler, (Limits){0});
    engine->scheduler.drained = Intake_on_drained;
    engine->scheduler.context = engine;
    JudgeHooks hooks = {Settle_task, Settle_on_rewound, Memory_save_proof, engine};
    Judge_init(&engine->judge, &engine->scheduler, hooks, g_random_int());
    Limits_configure_net(engine);
    if (settings->cookie)
        Net_set_cookies(engine->net, settings->cookie);
    Limits_apply(engine, 0);
    return engine;
}

void Engine_close(Engine *engine) {
    if (!engine->net)
        return;
    Keeper_stop(engine->keeper);
    Loop_close(engine);
}

void Engine_free(Engine *engine) {
    Judge_clear(&engine->judge);
    Scheduler_clear(&engine->scheduler);
    Stats_clear(&engine->stats);
    Keeper_free(engine->keeper);
    Desk_clear(&engine->desk);
    Mailbox_clear(&engine->harvested);
    Mailbox_clear(&engine->reports);
    Mailbox_clear(&engine->revising.done);
    Giver_clear(&engine->giver);
    Feeder_free(engine->feeder);
    Matches_free(engine->matches);
    Scope_free(engine->scope);
    Rules_unref(engine->rules);
    GPtrArray *arrays[] = {engine->answered, engine->hungry, engine->yielding, engine->vetoes.drops,
                           engine->remarks};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_ptr_array_unref(arrays[i]);
    g_hash_table_unref(engine->hosts_by_id);
    g_hash_table_unref(engine->moved);
    g_hash_table_unref(engine->vetoes.cancelled);
    g_clear_error(&engine->failure);
    g_free(engine->store_trouble);
    g_free(engine->notice);
    g_free(engine);
}

static void recall_fact(void *key, void *value, void *data) {
    Engine *engine = data;
    const char *drop = Fact_suffix(key, FACT_DROP);
    GRegex *pattern = drop ? Filter_compile(drop, NULL) : NULL;
    if (pattern)
        g_ptr_array_add(engine->giver.drops, pattern);
    Feeder_learn(engine->feeder, key, value);
    Memory_recall(engine, key, value);
}

static void hear_while_loading(StoreNews *news, void *engine) {
    Intake_take_news(engine, news, g_get_monotonic_time());
    StoreNews_free(news);
}

static bool begin_refresh(Engine *engine, const EngineStart *start, GError **error) {
    if (!engine->refreshed &&
        !Backfill_digests(start->store, &start->place, hear_while_loading, engine, error))
        return false;
    engine->refreshed = true;
    Store_put_fact(start->store, FACT_DIGESTED, "yes");
    Store_begin_refresh(start->store);
    return true;
}

// Brings a stored crawl into line with the settings that it goes on under.
static void adopt(Engine *engine, const EngineStart *start) {
    const Rules *rules = engine->rules;
    g_hash_table_foreach(start->facts, recall_fact, engine);
    engine->vetoes.scope_changed = start->former->scope != rules->settings->scope;
    g_autoptr(Rules) former = Rules_new(start->former, NULL);
    if (start->kind == START_RESUME && former && former->stored_depth == 0 &&
        rules->stored_depth > 0)
        Store_requeue_all(start->store);
    if (rules->settings->retry_failed)
        Store_retry(start->store, &(FailureFilter){0});

    const char *recipe = g_hash_table_lookup(start->facts, FACT_RECIPE);
    if (!recipe || g_ascii_strtoull(recipe, NULL, 10) != rules->recipe)
        Revising_schedule(engine);
}

static ListsAre lists_in(const EngineStart *start) {
    if (start->kind == START_NEW || start->names_lists)
        return LISTS_NEW;
    return start->kind == START_REFRESH ? LISTS_REFRESHED : LISTS_RESUMED;
}

bool Engine_prepare(Engine *engine, const EngineStart *start, GError **error) {
    Store *store = engine->giver.store = start->store;
    const Rules *rules = engine->rules;
    engine->place = start->place;
    engine->shared = StorePlace_is_shared(&start->place);
    g_autofree char *job = Settings_to_job(rules->settings, true);
    Store_put_fact(store, FACT_SETTINGS, job);
    Store_limit_depth(store, rules->stored_depth);
    if (start->kind == START_NEW) {
        g_autofree char *recipe = g_strdup_printf("%" PRIu64, rules->recipe);
        Store_put_fact(store, FACT_RECIPE, recipe);
    } else {
        adopt(engine, start);
    }
    if (start->kind == START_REFRESH && !begin_refresh(engine, start, error))
        return false;
    Feeder_begin(engine->feeder, &engine->giver);

    g_autoptr(GHashTable) no_facts = g_hash_table_new(g_str_hash, g_str_equal);
    Loader loader = {&engine->giver,     start->facts ? start->facts : no_facts,
                     lists_in(start),    start->listener,
                     hear_while_loading, engine};
    if (!Loader_load(&loader, error))
        return false;
    // Readers that start with the crawl must find it whole.
    Feeder_feed(engine->feeder, &engine->giver);
    Scope_save(engine->scope, store);
    StoreNews *news = Store_sync(store, true, error);
    if (!news)
        return false;
    Feeder_hear(engine->feeder, news);
    engine->unfed = engine->durable_unfed = Feeder_remaining(engine->feeder);
    engine->durable_totals = news->totals;
    hear_while_loading(news, engine);
    return true;
}

void Engine_start(Engine *engine, EngineWatcher watcher) {
    engine->watcher = watcher;
    engine->began = engine->stats.began = g_get_monotonic_time();
    engine->workers = Workers_start(engine->scope, engine->matches, &engine->harvested);
    Intake_ask_for_claims(engine);
    Keeper_start(engine->keeper);
    Desk_open(&engine->desk);
    engine->thread = Thread_start("network", Loop_run, engine);
}

EndKind Engine_end_kind(const Engine *engine) {
    if (engine->failure)
        return END_FAILED;
    if (!engine->finished)
        return END_STOPPED;
    if (engine->totals.queued + engine->unfed == 0)
        return END_COMPLETE;
    return engine->out_of_time ? END_MAX_TIME : END_MAX_PAGES;
}

EngineEnd Engine_wait(Engine *engine) {
    pthread_join(engine->thread, NULL);
    g_autofree char *elapsed = g_strdup_printf("%" PRId64, engine->finished_at - engine->began);
    Store_put_fact(engine->giver.store, FACT_ELAPSED, elapsed);
    Matches_save(engine->matches, engine->giver.store);
    if (engine->notice)
        g_ptr_array_add(engine->remarks, g_strdup(engine->notice));
    if (engine->rules->settings->each && !engine->rules->recipe)
        g_ptr_array_add(engine->remarks, g_strdup("--each gives no data without a --field"));
    g_autoptr(PageReader) reader = Rules_new_reader(engine->rules, NULL);
    g_ptr_array_extend_and_steal(engine->remarks, Matches_misses(engine->matches, reader));
    Totals totals = engine->durable_totals; // after a fault, the rest was rolled back
    totals.queued += engine->durable_unfed;
    return (EngineEnd){Engine_end_kind(engine),
                       engine->failure,
                       engine->rules->settings,
                       totals,
                       engine->finished_at - engine->began,
                       engine->remarks,
                       engine->refreshed};
}

Remote *Engine_remote(Engine *engine) {
    return &engine->desk.remote;
}
