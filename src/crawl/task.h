// One URL on its way from the store's queue to its record, across hops and attempts. It belongs to
// the network thread, but for the time that a worker reads its answer.
#pragma once

#include "crawl/attempt.h"

typedef struct Host Host;
typedef struct Watch Watch;

typedef enum { TASK_PAGE, TASK_SITEMAP, TASK_ROBOTS, TASK_PROBE } TaskKind;

// Only Scheduler_move changes it.
typedef enum {
    TASK_LOOSE,   // new or done: the scheduler does not hold it
    TASK_READY,   // in its host's queue
    TASK_WAITING, // for `due`
    TASK_ACTIVE,  // on the wire, in a slot
    TASK_BUSY,    // its answer is being read, or its redirect looked up
    TASK_BARRED,  // robots.txt does not let it go
    TASK_DOUBTED, // it ended badly, but that may be the host's fault
    TASK_STATE_COUNT
} TaskState;

// What an answer says about the health of its host.
typedef enum {
    SYMPTOM_NONE,
    SYMPTOM_GOOD,
    SYMPTOM_LURED,   // redirected, perhaps to a login form
    SYMPTOM_REFUSED, // 401, 403, 429, 5xx, or a page without what --require asks for
    SYMPTOM_NETWORK,
} Symptom;

// Whether a URL is requested with the user's own method and body.
typedef enum {
    METHOD_GET,
    METHOD_SAFE,   // such as HEAD: it may be repeated, and follows every redirect
    METHOD_UNSAFE, // such as POST
} Method;

typedef enum {
    WITHDRAW_NONE,
    WITHDRAW_CANCEL, // it fails as cancelled
    WITHDRAW_DROP,   // it leaves the crawl without a record
    WITHDRAW_VOID,   // it is no longer this process's to fetch
} Withdrawal;

typedef struct {
    Watch *watch; // NULL unless it is a suspect
    GList link;
    Symptom symptom;
    Micros since;
    uint32_t attempts; // to refund if the host was at fault
    uint32_t streak;   // the last one that counted it
} Suspicion;

typedef struct Task {
    TaskKind kind;
    TaskState state;
    GList link;
    Claim *claim; // its id is 0 for robots.txt and probes
    Host *home;   // of the claim
    Host *host;   // of this hop

    char *hop;          // NULL until it is redirected
    GString *sent_url;  // NULL unless secret parameters are added to it
    GString *redirects; // likewise; as in Record
    uint32_t hops;
    bool trusted;                // this hop may be at a private address
    Method method, first_method; // of this hop, and of the claim's own URL
    bool cleared;                // robots.txt allows this hop
    bool continues;              // the next request is part of the same attempt
    bool counted;                // towards --max-pages
    bool http1_only;
    bool refreshes;        // its page will be compared with an earlier or a later one
    Withdrawal withdrawal; // asked for while it was busy
    size_t expected;       // body bytes to have room for

    uint32_t attempts;
    Micros began;   // this attempt's first hop
    Micros elapsed; // of this attempt's hops
    Micros due;
    GSequenceIter *timer;
    Suspicion suspicion;
    Watch *tests;      // the watch that a probe reports to
    char *must_end_at; // for a probe to work

    struct Transfer *transfer;
    Attempt *attempt; // the latest
    Harvest harvest;
} Task;

// Takes the claim.
Task *Task_for_claim(Claim *claim, Host *host, Method method);
Task *Task_for_chore(TaskKind kind, const char *url, Host *host, unsigned traits);
void Task_free(Task *task);

const char *Task_url(const Task *task); // of this hop
// Given by the user, and not by a sitemap.
bool Claim_is_users(const Claim *claim);
// TRAIT_TRUSTED and TRAIT_GIVEN, as far as they hold for this hop.
unsigned Task_hop_traits(const Task *task);
bool Task_is_chore(const Task *task);

// Makes a blank attempt the latest.
Attempt *Task_new_attempt(Task *task);
// Whether it may be sent again without the risk of doing something twice.
bool Task_is_repeatable(const Task *task);

// Notes the latest attempt's redirect and aims at its target. The caller moves it to that host.
void Task_follow(Task *task);
// Aims at the claim's own URL again.
void Task_rewind(Task *task);
