// The engine's state, and the calls between its parts. Network thread only, once that has started.
#pragma once

#include "crawl/engine.h"
#include "crawl/engine/stats.h"
#include "crawl/orders.h"
#include "crawl/read/reviser.h"
#include "crawl/read/workers.h"
#include "crawl/schedule/judge.h"
#include "net/net.h"

// Where other threads leave a question for the network thread.
typedef struct {
    Remote remote;
    Engine *engine;
    Mailbox calls;
    pthread_mutex_t lock;
    pthread_cond_t answered;
    bool opened, closed;
} Desk;

// What the user has ruled out, while claims that were granted before may still be on their way.
typedef struct {
    GPtrArray *drops;      // GRegex
    uint64_t drops_order;  // the keeper's order that makes them needless
    GHashTable *cancelled; // URLs
    bool scope_changed;
} Vetoes;

// Applying changed fields to stored pages.
typedef struct {
    Reviser *reviser;
    Mailbox done;
    uint64_t due_order; // a pass is due once this order is durable; 0 if none is
    bool began;         // in this run
    bool complete;      // the last pass was
} Revising;

struct Engine {
    Rules *rules;
    Scope *scope;
    Matches *matches;
    Feeder *feeder;
    Giver giver;
    StorePlace place;
    bool shared, refreshed;

    pthread_t thread;
    uv_loop_t loop;
    uv_async_t bell;
    uv_prepare_t turn;
    uv_timer_t alarm;
    Micros alarm_due, next_tick, next_review, next_publish;
    EngineWatcher watcher;

    Budget budget;
    Net *net;
    Scheduler scheduler;
    Judge judge;
    Workers *workers;
    Keeper *keeper;
    Mailbox harvested, reports;
    Desk desk;
    Vetoes vetoes;
    Revising revising;
    Stats stats;

    GPtrArray *answered; // tasks whose responses have come
    GPtrArray *hungry;   // hosts that may need more claims
    GPtrArray *yielding; // hosts that another worker wants
    GHashTable *hosts_by_id;
    GHashTable *moved; // names of given hosts that redirect to another

    // The store, as of its last report.
    Totals totals, durable_totals;
    uint64_t unfed, durable_unfed;
    uint64_t last_order; // of those that change what is queued or recorded
    uint64_t orders_done, orders_durable, commit_order;
    uint64_t fetches_ordered, fetches_done;
    Micros leased_until;
    char *store_trouble;

    bool paused, out_of_time, finished, stopping;
    Hold backlog; // HOLD_STORAGE or HOLD_PARSER while that keeps slots idle
    Micros began, finished_at;
    Micros stuck_since; // only held hosts have been left; 0 if not
    uint64_t attempts;
    GError *failure;
    char *notice;
    GPtrArray *remarks;
};

// engine.c
void Engine_order(Engine *engine, Order order); // one that the crawl's end has to wait for
void Engine_fail(Engine *engine, GError *owned_error);
EndKind Engine_end_kind(const Engine *engine);

// loop.c: the thread's life, and when the crawl is over
void Loop_init(Engine *engine);
void *Loop_run(void *data);
void Loop_close(Engine *engine);
uint64_t Loop_pages_begun(const Engine *engine);

// limits.c: puts the rules into effect
void Limits_apply(Engine *engine, Micros now);
void Limits_configure_net(Engine *engine);

// fetch.c: from a slot to a verdict
void Fetch_start(Engine *engine, Task *task);
bool Fetch_sends_secrets(Engine *engine, const char *url);
void Fetch_on_response(void *task, void *engine);
void Fetch_take_responses(Engine *engine, Micros now);
void Fetch_take_harvest(void *task, void *engine);
void Fetch_take_barred(Engine *engine, Micros now);
void Fetch_conclude(Engine *engine, Task *task, Micros now);
// Puts the requests in flight back in the queue.
void Fetch_abort_all(Engine *engine, Micros now);
// Ends a page or sitemap wherever it is; a busy one when it comes back.
void Fetch_withdraw(Engine *engine, Task *task, Withdrawal how, Micros now);

// redirect.c
// False if the response is no redirect; else it sees to the task.
bool Redirect_follow(Engine *engine, Task *task, Micros now);
void Redirect_take_answer(Engine *engine, const HopNews *news, Micros now);
// Skips the task's latest attempt if its discovered URL is a trap or logs out.
bool Redirect_is_hazard(const Engine *engine, Task *task);

// intake.c: from the store to the scheduler
void Intake_take_report(void *data, void *context);
void Intake_take_news(Engine *engine, const StoreNews *news, Micros now);
void Intake_on_drained(Host *host, void *engine);
void Intake_ask_for_claims(Engine *engine);
void Intake_yield_hosts(Engine *engine, Micros now);

// memory.c: the engine's own facts
void Memory_recall(Engine *engine, const char *key, const char *value);
void Memory_save_proof(Host *host, void *data);
void Memory_save_host(Engine *engine, const Host *host);
void Memory_note_move(Engine *engine, const Host *from);

// settle.c: from a verdict to the store
void Settle_task(Task *task, void *data);
void Settle_on_rewound(Task *task, void *engine);

// revising.c
void Revising_schedule(Engine *engine);
void Revising_step(Engine *engine);
bool Revising_is_idle(const Engine *engine);
void Revising_stop(Engine *engine);

// steer.c, set.c
bool Engine_obey(Engine *engine, const Command *command, char **reply, GError **error);
bool Engine_set(Engine *engine, const char *name, const char *value, char **reply, GError **error);

// desk.c
void Desk_init(Desk *desk, Engine *engine);
void Desk_open(Desk *desk);
void Desk_answer(Desk *desk);
void Desk_close(Desk *desk);
void Desk_clear(Desk *desk);

// portray*.c: snapshots
Snapshot *Portray_snapshot(Engine *engine, const SnapshotQuery *query);
void Portray_requests(Engine *engine, const SnapshotQuery *query, Snapshot *snapshot, Micros now);
void Portray_holds(Engine *engine, Snapshot *snapshot, Micros now);
void Portray_hosts(Engine *engine, const SnapshotQuery *query, Snapshot *snapshot, Micros now);
// A new sentence on why a host waits, or NULL.
char *Portray_why(const Engine *engine, const Host *host, Micros now);
