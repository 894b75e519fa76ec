#include "crawl/engine/state.h"

#include "base/format.h"

static char *why_outage(const Engine *engine, const Host *host) {
    if (host->watch.state == WATCH_CHECKING)
        return g_strdup("Several URLs went wrong; checking a page that worked");
    if (host->watch.state == WATCH_HELD)
        return g_strdup_printf("It is down, or has shut crawltop out: %s", host->watch.cause);
    return g_strdup_printf("The network seems to be down: %s", engine->judge.network.cause);
}

static char *why_backoff(const Host *host, Micros now) {
    if (host->pace.held_until > now)
        return g_strdup("The server sent Retry-After");
    if (host->until)
        return g_strdup_printf("Slowed to %.3g a second after 429 or 503", host->pace.slowed_rate);
    return g_strdup("Its URLs are waiting for their next attempt");
}

char *Portray_why(const Engine *engine, const Host *host, Micros now) {
    const Scheduler *scheduler = &engine->scheduler;
    if (host->watch.state == WATCH_HELD && !host->held)
        return why_outage(engine, host);
    switch (host->hold) {
    case HOLD_PAUSED:
        return g_strdup("You are holding it");
    case HOLD_PER_HOST:
        return g_strdup_printf("It has all the %u slots that it may use",
                               Scheduler_cap(scheduler, host));
    case HOLD_RATE:
        return g_strdup_printf("It may have %g requests a second", Scheduler_rate(scheduler, host));
    case HOLD_DELAY:
        return g_strdup_printf("%s asks for %s between requests",
                               Scheduler_delay(scheduler, host) > scheduler->limits.delay
                                   ? "Its robots.txt"
                                   : "--delay",
                               Format_span(Scheduler_delay(scheduler, host)).text);
    case HOLD_BACKOFF:
        return why_backoff(host, now);
    case HOLD_OUTAGE:
        return why_outage(engine, host);
    case HOLD_ROBOTS:
        return g_strdup("Its robots.txt has yet to come");
    default:
        return NULL;
    }
}

typedef struct {
    const Host *host; // with the most URLs
    uint64_t most, hosts;
} Holder;

static char *example_of(const Scheduler *scheduler, Hold hold, const Holder *holder, Micros now) {
    const Host *host = holder->host;
    g_autofree char *who = holder->hosts == 1
                               ? g_strdup(host->name)
                               : g_strdup_printf("%s hosts", Format_count(holder->hosts).text);
    uint32_t cap = Scheduler_cap(scheduler, host);
    if (hold == HOLD_PER_HOST)
        return g_strdup_printf("%s at %u/%u", who, cap, cap);
    if (hold == HOLD_RATE)
        return g_strdup_printf("%s at %g/s", who, Scheduler_rate(scheduler, host));
    if (hold == HOLD_DELAY)
        return g_strdup_printf("%s, %s apart", who,
                               Format_span(Scheduler_delay(scheduler, host)).text);
    if (hold == HOLD_BACKOFF && host->pace.held_until > now)
        return g_strdup_printf("%s resumes in %s", host->name,
                               Format_span(host->pace.held_until - now).text);
    if (hold == HOLD_BACKOFF)
        return g_strconcat(who, host->pace.slowed_rate > 0 ? " slowed" : " to retry", NULL);
    return g_strconcat(who, hold == HOLD_ROBOTS ? " loading rules" : " held", NULL);
}

static void count_held(Snapshot *snapshot, Holder holders[HOLD_COUNT], Hold hold, const Host *host,
                       uint64_t count) {
    if (count == 0 || hold == HOLD_NONE || hold == HOLD_EMPTY)
        return;
    snapshot->held[hold] += count;
    holders[hold].hosts++;
    if (count > holders[hold].most)
        holders[hold] = (Holder){host, count, holders[hold].hosts};
}

static Hold main_hold(const Engine *engine, const Snapshot *snapshot) {
    if (engine->paused && !engine->finished)
        return HOLD_PAUSED;
    if (snapshot->active >= snapshot->slots)
        return HOLD_NONE;
    if (engine->backlog)
        return engine->backlog;
    if (engine->scheduler.short_of_room)
        return HOLD_MEMORY;
    Hold most = HOLD_EMPTY;
    for (Hold hold = HOLD_PAUSED; hold < HOLD_EMPTY; hold++) {
        if (snapshot->held[hold] > snapshot->held[most])
            most = hold;
    }
    return most;
}

void Portray_holds(Engine *engine, Snapshot *snapshot, Micros now) {
    Holder holders[HOLD_COUNT] = {{0}};
    GHashTableIter hosts;
    g_hash_table_iter_init(&hosts, engine->scheduler.hosts);
    for (void *value; !engine->finished && g_hash_table_iter_next(&hosts, NULL, &value);) {
        const Host *host = value;
        uint64_t queued = host->ready.length + host->backlog;
        uint64_t waiting = host->tasks[TASK_WAITING];
        // Those that wait to retry share the host's hold if it outlasts their wait anyway.
        bool as_one = host->hold == HOLD_BACKOFF || host->hold == HOLD_OUTAGE;
        count_held(snapshot, holders, host->hold, host, queued + (as_one ? waiting : 0));
        count_held(snapshot, holders, HOLD_BACKOFF, host, as_one ? 0 : waiting);
    }
    for (Hold hold = HOLD_NONE; hold < HOLD_COUNT; hold++) {
        g_autofree char *example =
            holders[hold].host ? example_of(&engine->scheduler, hold, &holders[hold], now) : NULL;
        snapshot->held_example[hold] = Snapshot_keep(snapshot, example);
    }
    snapshot->held_by = main_hold(engine, snapshot);
}
