// This process among a shared crawl's workers: its row in `workers`, and the hosts that it leases.
// All of a worker's leases end together, when another removes its expired row.
//
// Workers write in turns, under one lock, and each first takes in what the others wrote. So the
// rules see the whole crawl, nothing can deadlock, and sequence numbers rise in commit order.
#pragma once

#include "store/ledger/ledger.h"

typedef struct {
    Ledger *ledger;
    int64_t id;
    char *name;
    bool lost_hosts;   // and the engine has not heard: it must, before it is given any again
    Micros renewed_at; // monotonic, before the last committed renewal was sent
    Micros checked_in_at;
    Micros evicts_from;   // after a stall, the others get time to renew
    Micros takes_from;    // after yielding, they get time to take
    double lately_stored; // records, in about the time that it takes to move a host
} Worker;

void Worker_init(Worker *worker, Ledger *ledger);
void Worker_clear(Worker *worker);
// Gives back all hosts, in a turn of its own.
void Worker_leave(Worker *worker);

// Begins a transaction and waits for the turn.
void Worker_await_turn(const Worker *worker);
// Ends the session that has the turn, if it has long been waiting for its client.
void Worker_unblock(const Worker *worker);
// The last turn that it committed; 0 if it has been evicted.
uint64_t Worker_last_turn(const Worker *worker);

// Evicts the expired, and asks who is left. Worker_check_in reads and frees the answer.
Rows *Worker_call_roll(Worker *worker);
// The fence: if this worker is not on the roll, its claims are void before any result is stored.
// Returns each other worker's number of busy hosts.
GArray *Worker_check_in(Worker *worker, Rows *roll);
// Releases the yielded hosts, then takes hosts or marks them as wanted, towards a fair share.
void Worker_balance(Worker *worker, const GArray *peers);
void Worker_try_lease(Worker *worker, Host *host);
// `snapshot` may be NULL.
void Worker_renew(const Worker *worker, const char *snapshot);
// Makes the ledger's leases those in the database.
void Worker_reload_leases(Worker *worker);
Micros Worker_leased_until(const Worker *worker);
