// What a database must bring to be a store. The rules are in ledger/, once for all of them; a back
// end opens connections and decides when to commit.
#pragma once

#include "store/batch.h"

typedef struct {
    bool (*exists)(const StorePlace *place);
    // Returns a Store that is the first member of the back end's own type.
    Store *(*open)(const StorePlace *place, StoreMode mode, GError **error);
    StoreNews *(*sync)(Store *store, bool durable, GError **error);
    // Frees the store without committing. With `discard`, removes the crawl.
    void (*close)(Store *store, bool discard);
    // A connection for reading a crawl whose format has been checked.
    Db *(*connect)(const StorePlace *place, GError **error);
    const char *drop_bodies; // a script
} Backend;

struct Store {
    const Backend *backend;
    Ledger ledger;
    Batch batch;
    char *snapshot; // not yet published
};

extern const Backend SQLITE_BACKEND;
extern const Backend POSTGRES_BACKEND;

// NULL if this build lacks it.
const Backend *StorePlace_backend(const StorePlace *place, GError **error);
// The refusal to create a crawl over another.
void StorePlace_refuse_taken(const StorePlace *place, Db *db);

StoreNews *StoreNews_new(void);
// Frees its claims too, for news that nobody will get.
void StoreNews_discard(StoreNews *news);
// Adds the claims, hosts and totals.
void StoreNews_complete(StoreNews *news, Ledger *ledger);
