// The one thread that writes the store. Other threads give it orders, which it carries out in
// batches, and it reports what each batch brought.
#pragma once

#include "crawl/mailbox.h"
#include "crawl/source/feeder.h"

typedef struct Keeper Keeper;

typedef struct {
    StoreNews *news; // NULL with an error
    GError *error;   // ERROR_AWAY while it waits for the database; after any other it is done
    uint64_t orders_done;
    uint64_t fetches_done; // orders that were marked `is_fetch`
    uint64_t unfed;        // URLs that patterns have yet to give
    bool durable;
} Report;

void Report_free(Report *report);

typedef struct Order {
    // On the keeper's thread. It is called even after a fault, when the store takes no more notice.
    void (*carry_out)(const struct Order *order, Giver *giver);
    void *data;
    char *text, *other_text; // freed afterwards
    uint64_t number, other_number;
    bool is_fetch;
    bool commits; // make it durable at once
} Order;

// The giver, with its store, and the feeder are the keeper's until it is stopped.
Keeper *Keeper_new(Giver *giver, Feeder *feeder, Mailbox *reports);
void Keeper_start(Keeper *keeper);
// Commits what is left. Its reports say how that went.
void Keeper_stop(Keeper *keeper);
void Keeper_free(Keeper *keeper);

// Any thread. Returns the order's number, which `orders_done` will reach. It may wait for
// Keeper_wake.
uint64_t Keeper_order(Keeper *keeper, Order order);
void Keeper_wake(Keeper *keeper);

// Accounts for the memory of results that the store has yet to release. Any thread.
void Keeper_weigh(Keeper *keeper, int64_t bytes);
bool Keeper_is_behind(const Keeper *keeper);
