#include "crawl/keeper.h"

#include "base/error.h"
#include "base/thread.h"

#include <stdatomic.h>

#define COMMIT_EVERY (SECOND / 4)
#define AWAY_RETRY (SECOND / 2)
// With plenty queued nobody is waiting for the next batch, and a larger one is cheaper.
#define GATHER (2 * MILLISECOND)
enum { PLENTY_QUEUED = 64, MOST_BACKLOG = 32 << 20 };

struct Keeper {
    Giver *giver;
    Feeder *feeder;
    Mailbox *reports;
    pthread_t thread;
    _Atomic int64_t backlog;

    pthread_mutex_t lock;
    pthread_cond_t wake;
    GArray *orders;
    uint64_t orders_given;
    bool running, idle, stopping;

    // The thread's own.
    GArray *batch;
    uint64_t orders_done, fetches_done;
    Micros committed_at;
    uint64_t queued;
    bool failed;
};

void Report_free(Report *report) {
    g_clear_pointer(&report->news, StoreNews_free);
    g_clear_error(&report->error);
    g_free(report);
}

Keeper *Keeper_new(Giver *giver, Feeder *feeder, Mailbox *reports) {
    Keeper *keeper = g_new(Keeper, 1);
    *keeper = (Keeper){giver, feeder, reports, .orders = g_array_new(FALSE, FALSE, sizeof(Order)),
                       .batch = g_array_new(FALSE, FALSE, sizeof(Order))};
    pthread_mutex_init(&keeper->lock, NULL);
    pthread_cond_init(&keeper->wake, NULL);
    return keeper;
}

uint64_t Keeper_order(Keeper *keeper, Order order) {
    pthread_mutex_lock(&keeper->lock);
    g_array_append_val(keeper->orders, order);
    uint64_t number = ++keeper->orders_given;
    pthread_mutex_unlock(&keeper->lock);
    return number;
}

void Keeper_wake(Keeper *keeper) {
    pthread_mutex_lock(&keeper->lock);
    bool needed = keeper->idle && keeper->orders->len > 0;
    keeper->idle &= !needed;
    pthread_mutex_unlock(&keeper->lock);
    if (needed)
        pthread_cond_signal(&keeper->wake);
}

void Keeper_weigh(Keeper *keeper, int64_t bytes) {
    keeper->backlog += bytes;
}

bool Keeper_is_behind(const Keeper *keeper) {
    return keeper->backlog > MOST_BACKLOG;
}

// Both waits return false once the keeper is to stop.
static bool rest(Keeper *keeper, Micros span) {
    pthread_mutex_lock(&keeper->lock);
    if (!keeper->stopping)
        Thread_wait_until(&keeper->wake, &keeper->lock, g_get_monotonic_time() + span);
    bool going_on = !keeper->stopping;
    pthread_mutex_unlock(&keeper->lock);
    return going_on;
}

static bool take_orders(Keeper *keeper, Micros deadline) {
    pthread_mutex_lock(&keeper->lock);
    if (keeper->orders->len == 0 && !keeper->stopping && deadline > 0) {
        keeper->idle = true;
        Thread_wait_until(&keeper->wake, &keeper->lock, deadline);
        keeper->idle = false;
    }
    GArray *taken = keeper->orders;
    keeper->orders = keeper->batch;
    keeper->batch = taken;
    bool going_on = !keeper->stopping;
    pthread_mutex_unlock(&keeper->lock);
    return going_on;
}

// True if an order asked for a commit.
static bool carry_out_batch(Keeper *keeper) {
    bool commits = false;
    for (guint i = 0; i < keeper->batch->len; i++) {
        Order *order = &g_array_index(keeper->batch, Order, i);
        if (order->carry_out)
            order->carry_out(order, keeper->giver);
        keeper->fetches_done += order->is_fetch;
        commits |= order->commits;
        g_free(order->text);
        g_free(order->other_text);
    }
    keeper->orders_done += keeper->batch->len;
    g_array_set_size(keeper->batch, 0);
    return commits;
}

static void report(Keeper *keeper, StoreNews *news, GError *error, bool durable) {
    Report *made = g_new(Report, 1);
    *made = (Report){
        news,   error, keeper->orders_done, keeper->fetches_done, Feeder_remaining(keeper->feeder),
        durable};
    Mailbox_post(keeper->reports, made);
}

// Waits for a database that is away, until --give-up or until it is told to stop.
static StoreNews *sync_patiently(Keeper *keeper, bool durable) {
    Micros began = g_get_monotonic_time();
    for (;;) {
        GError *error = NULL;
        StoreNews *news = Store_sync(keeper->giver->store, durable, &error);
        if (news)
            return news;
        bool away = g_error_matches(error, CRAWLTOP_ERROR, ERROR_AWAY);
        if (away && g_get_monotonic_time() - began < keeper->giver->rules->settings->give_up) {
            report(keeper, NULL, g_error_copy(error), false);
            if (rest(keeper, AWAY_RETRY)) {
                g_error_free(error);
                continue;
            }
        }
        error->code = ERROR_FAILURE;
        report(keeper, NULL, error, false);
        return NULL;
    }
}

static void sync_store(Keeper *keeper, bool durable) {
    Scope_save(keeper->giver->scope, keeper->giver->store);
    StoreNews *news = sync_patiently(keeper, durable);
    keeper->failed = !news;
    if (!news)
        return;
    if (durable)
        keeper->committed_at = g_get_monotonic_time();
    keeper->queued = news->totals.queued;
    Feeder_hear(keeper->feeder, news);
    for (guint i = 0; i < news->facts->len; i++) {
        const Fact *fact = &g_array_index(news->facts, Fact, i);
        if (fact->value)
            Feeder_learn(keeper->feeder, fact->key, fact->value);
    }
    report(keeper, news, NULL, durable);
}

static void *keep(void *data) {
    Keeper *keeper = data;
    Thread_give_way();
    bool fed = true;
    for (bool going_on = true; going_on && !keeper->failed;) {
        going_on = take_orders(keeper, fed ? 0 : keeper->committed_at + COMMIT_EVERY);
        uint64_t fetches_before = keeper->fetches_done;
        bool commits = carry_out_batch(keeper) || !going_on;
        fed = going_on && Feeder_feed(keeper->feeder, keeper->giver);
        sync_store(keeper,
                   commits || g_get_monotonic_time() - keeper->committed_at >= COMMIT_EVERY);
        if (!fed && keeper->fetches_done > fetches_before && keeper->queued > PLENTY_QUEUED)
            rest(keeper, GATHER);
    }
    return NULL;
}

void Keeper_start(Keeper *keeper) {
    keeper->running = true;
    keeper->thread = Thread_start("keeper", keep, keeper);
}

void Keeper_stop(Keeper *keeper) {
    pthread_mutex_lock(&keeper->lock);
    keeper->stopping = true;
    pthread_cond_signal(&keeper->wake);
    pthread_mutex_unlock(&keeper->lock);
    if (keeper->running)
        pthread_join(keeper->thread, NULL);
    keeper->running = false;
    // After a fault some orders are left, and they own memory.
    take_orders(keeper, 0);
    carry_out_batch(keeper);
}

void Keeper_free(Keeper *keeper) {
    g_array_unref(keeper->orders);
    g_array_unref(keeper->batch);
    pthread_cond_destroy(&keeper->wake);
    pthread_mutex_destroy(&keeper->lock);
    g_free(keeper);
}
