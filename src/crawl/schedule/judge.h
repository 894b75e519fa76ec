// Decides what follows an attempt: a record, another attempt, or a hold on its host.
//
// A bad result on a host that has answered well is only a suspect. It stands once a later request
// or a probe works, and goes back to the queue if the probe fails. So no record is ever taken back.
// Like the scheduler it does no I/O, and the time is always an argument.
#pragma once

#include "crawl/schedule/scheduler.h"

// None of these may call the judge or the scheduler.
typedef struct {
    void (*settled)(Task *task, void *context); // takes a loose page or sitemap
    void (*rewound)(Task *task, void *context); // it starts again from its own URL
    void (*proven)(Host *host, void *context);  // its latest proof is worth storing
    void *context;
} JudgeHooks;

enum { RECENT_HOSTS = 4 };

typedef struct {
    Scheduler *scheduler;
    JudgeHooks hooks;
    uint32_t retries;
    Micros retry_wait;
    GRand *jitter;

    Watch network;              // over the hosts that have never answered
    GQueue watches;             // those with suspects
    Host *recent[RECENT_HOSTS]; // proven, for probing the network; the latest first
    uint32_t network_probes;
    Micros last_answer, last_silence; // the second from a proven host
} Judge;

void Judge_init(Judge *judge, Scheduler *scheduler, JudgeHooks hooks, uint32_t seed);
void Judge_clear(Judge *judge);

// Tells the host's pace of a response, as soon as it has come.
void Judge_response(Judge *judge, const Task *task, Micros now);
// Takes a busy or barred task whose latest attempt has its verdict.
void Judge_attempt(Judge *judge, Task *task, Micros now);
// Decides on suspects that no further request will speak for. Returns when to call it again.
Micros Judge_review(Judge *judge, Micros now);

// Makes any task loose and clears it of suspicion, for the caller to settle or free.
void Judge_withdraw(Judge *judge, Task *task, Micros now);
// Probes every held host at once.
void Judge_probe_now(Judge *judge, Micros now);
// Notes that `host` has a proof, from this run or an earlier one.
void Judge_remember(Judge *judge, Host *host);
