// Decides which URL starts next, within every limit, taking hosts in turn. It does all the queueing
// and no I/O, and the time is always an argument. Network thread only.
#pragma once

#include "crawl/schedule/host.h"

typedef struct {
    uint32_t slots;
    uint32_t given_cap, other_cap; // requests in flight to one host
    double rate;                   // for one host; 0 is none, below 0 follows its cap
    Micros delay;
    bool ignore_robots;
} Limits;

enum { USUAL_HOST_CAP = 6, RATE_PER_SLOT = 5, MOST_AUTOMATIC_SLOTS = 128 };

// The limits for these settings, where a number below 0 is left to crawltop.
Limits Limits_derive(int64_t concurrency, int64_t per_host, uint64_t given_hosts,
                     uint32_t most_slots);

typedef struct {
    Limits limits;
    bool paused;
    bool network_lost;  // only hosts that have answered before may be tried
    bool pages_spent;   // no page may start that has not been counted
    bool short_of_room; // the last Scheduler_next stopped for it

    GHashTable *hosts;                 // by name
    GQueue turns;                      // hosts that may start a request
    GQueue stranded;                   // hosts that wait for the network
    GSequence *resting;                // hosts, by `until`
    GSequence *waiting;                // tasks, by `due`
    GQueue in_state[TASK_STATE_COUNT]; // the active, busy, barred and doubted tasks, oldest first
    uint64_t counted;                  // tasks that have begun and count towards --max-pages

    // Called when a host's queue has grown shorter. It must not call the scheduler.
    void (*drained)(Host *host, void *context);
    void *context;
} Scheduler;

void Scheduler_init(Scheduler *scheduler, Limits limits);
// Frees the hosts and all tasks that it holds.
void Scheduler_clear(Scheduler *scheduler);

Host *Scheduler_host(Scheduler *scheduler, const char *name, size_t length);
Host *Scheduler_host_of(Scheduler *scheduler, const char *url);
uint32_t Scheduler_cap(const Scheduler *scheduler, const Host *host);
double Scheduler_rate(const Scheduler *scheduler, const Host *host);
Micros Scheduler_delay(const Scheduler *scheduler, const Host *host);

// The one place where a task changes state. Before TASK_WAITING, set its `due`. A task that has
// begun goes ahead of its host's others. Only a loose task may be given another host.
void Scheduler_move(Scheduler *scheduler, Task *task, TaskState state, Micros now);

// Call after changing anything that bears on whether a host, or any host, may start a request.
void Scheduler_review(Scheduler *scheduler, Host *host, Micros now);
void Scheduler_review_all(Scheduler *scheduler, Micros now);
void Scheduler_lose_network(Scheduler *scheduler, bool lost, Micros now);

// Gives a slot to the next task that may start and expects at most `room` bytes, or returns NULL.
// Unless the task `continues`, that is a new attempt.
// Tasks that robots.txt bars gather in `in_state[TASK_BARRED]`.
Task *Scheduler_next(Scheduler *scheduler, size_t room, Micros now);
// When time alone could let another task start.
Micros Scheduler_wake_time(const Scheduler *scheduler);

// A new array of the tasks that it holds.
GPtrArray *Scheduler_tasks(const Scheduler *scheduler);
