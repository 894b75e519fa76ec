#include "crawl/engine/state.h"

enum { BODY_BUDGET = 256 << 20 };

static bool are_equal(const Limits *a, const Limits *b) {
    return a->slots == b->slots && a->given_cap == b->given_cap && a->other_cap == b->other_cap &&
           a->rate == b->rate && a->delay == b->delay && a->ignore_robots == b->ignore_robots;
}

static void note_lack_of_descriptors(Engine *engine, uint32_t slots, uint32_t wanted) {
    g_clear_pointer(&engine->notice, g_free);
    if (slots == wanted)
        return;
    engine->notice = g_strdup_printf(
        "using %u slots, not %u: too few file descriptors (see ulimit -n)", slots, wanted);
    if (slots != engine->scheduler.limits.slots)
        Log_write(LOG_WARNING, NULL, "%s", engine->notice);
}

void Limits_apply(Engine *engine, Micros now) {
    const Settings *settings = engine->rules->settings;
    engine->judge.retries = (uint32_t)settings->retries;
    engine->judge.retry_wait = settings->retry_wait;
    engine->budget.limit = MAX(BODY_BUDGET, (size_t)settings->max_size);

    // A site that has moved is still one site, and keeps all the slots.
    uint64_t moved = MIN(g_hash_table_size(engine->moved), engine->totals.given_hosts);
    uint64_t given = engine->totals.given_hosts - moved;
    Limits limits = Limits_derive(settings->concurrency, settings->per_host, given,
                                  Net_most_requests(engine->net));
    limits.rate = settings->rate;
    limits.delay = settings->delay;
    limits.ignore_robots = settings->ignore_robots;
    note_lack_of_descriptors(engine, limits.slots,
                             Limits_derive(settings->concurrency, 0, given, UINT32_MAX).slots);
    if (are_equal(&limits, &engine->scheduler.limits))
        return;
    engine->scheduler.limits = limits;
    Scheduler_review_all(&engine->scheduler, now);
}

void Limits_configure_net(Engine *engine) {
    const Settings *settings = engine->rules->settings;
    NetOptions options = {
        .agent = Rules_agent(engine->rules),
        .proxy = settings->proxy,
        .cacert = settings->cacert,
        .headers = settings->headers,
        .user = settings->user,
        .insecure = settings->insecure,
        .timeout = settings->timeout,
        .is_text = Page_type_is_text,
    };
    Net_configure(engine->net, &options);
}
