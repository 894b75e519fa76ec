// All that the network thread knows of one host. Politeness goes by name and port, so http and
// https share their limits; each has its own robots.txt.
#pragma once

#include "crawl/schedule/pace.h"
#include "crawl/task.h"
#include "monitor/snapshot.h"

typedef enum { GATE_UNKNOWN, GATE_LOADING, GATE_OPEN, GATE_FAILED } GateState;

typedef struct {
    GateState state;
    Robots *robots;   // NULL allows all
    Attempt *failure; // why robots.txt could not be had
    bool trusted;     // it was allowed to be at a private address
    Micros fetched_at;
} Gate;

typedef enum {
    WATCH_CALM,
    WATCH_CHECKING, // a probe will tell whether the suspects' results stand
    WATCH_HELD,
} WatchState;

// Looks out for an outage, a ban or an expired login.
struct Watch {
    Host *host; // NULL for the one that watches the network as a whole
    WatchState state;
    GQueue suspects; // tasks that went wrong since the last good request started, oldest first
    uint32_t streak, streak_length;
    char *lure; // where the redirected suspects were sent
    Micros last_wrong, released_at, probe_wait;
    Task *probe;
    char *cause; // of the hold
    GList link;  // among the watches with suspects
};

// A URL that worked, and where it ended.
typedef struct {
    char *url, *final_url;
    unsigned traits; // as Task_hop_traits
} Proof;

enum { HOST_HISTORY_SECONDS = 60 };

typedef struct {
    uint32_t statuses[6];
    uint32_t requests, reused, barred;
    float median, phase_medians[PHASE_COUNT]; // 0 before the first
    uint32_t second;                          // of the crawl, when `history` was last written
    uint16_t history[HOST_HISTORY_SECONDS];   // a ring
} HostStats;

struct Host {
    char *name;
    HostId id; // 0 until the store has named it
    HostLease lease;
    bool given;
    bool multiplexes;
    uint64_t backlog;
    uint64_t outcomes[OUTCOME_COUNT];
    uint32_t window, wanted; // claims to keep at hand, and those asked for
    bool hungry, starved;    // it is to be asked for; it ran dry while the store had more

    bool held;    // by the user
    uint32_t cap; // the user's, or 0
    double rate;  // the user's, or below 0

    GQueue chores, ready; // both hold TASK_READY; chores go first
    uint32_t tasks[TASK_STATE_COUNT];
    uint32_t claims;     // the tasks that are no chores
    uint32_t being_read; // answers that workers have
    Pace pace;
    Gate gates[2]; // http, https

    Watch watch;
    Proof proofs[2]; // the latest first
    Micros proof_saved_at;
    bool may_scout; // may start one request although the network seems lost

    // The scheduler's view, as of its last review.
    Hold hold;
    Micros until;
    GQueue *line; // the scheduler's queue that it stands in, or NULL
    GList link;
    GSequenceIter *timer;

    HostStats stats;
};

Host *Host_new(const char *name, size_t length);
void Host_free(Host *host);

Gate *Host_gate(Host *host, const char *url);
Micros Host_crawl_delay(const Host *host);

bool Host_is_proven(const Host *host);
// `final_url` is NULL if it is `url`.
void Host_prove(Host *host, const char *url, const char *final_url, unsigned traits);

// Pages and sitemaps that have yet to settle, here or in the store.
uint64_t Host_queued(const Host *host);
