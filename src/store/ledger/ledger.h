// A writer's picture of the crawl, on which all the rules work, whichever database is behind it.
// The rules change it and write rows as they go; Ledger_save writes the rest before a commit.
// It belongs to the store's thread.
#pragma once

#include "store/counters.h"
#include "store/ledger/host_table.h"
#include "store/ledger/url_table.h"

typedef struct Ledger Ledger;

struct Ledger {
    Db *db;
    UrlTable urls;
    HostTable hosts;
    Counters counters;
    Counters stored;       // as they are in the database
    GHashTable *holds;     // from a claimed URL's id to its Hold (claims.h)
    GPtrArray *ended;      // in a shared crawl, the Holds that ended since the last commit
    bool lost_leases;      // so some holds may be void
    GArray *granted;       // ids of the claims in the latest news
    GArray *to_spread;     // ids whose stored links have yet to hear of their depth (paths.h)
    GByteArray *link_list; // room to pack one

    // In a shared crawl: leases the host if nobody has it. NULL otherwise.
    void (*try_lease)(Ledger *ledger, Host *host);
};

void Ledger_init(Ledger *ledger, Db *db, void (*try_lease)(Ledger *ledger, Host *host));
void Ledger_clear(Ledger *ledger);

// Takes in all that was written in turn `from` or later; 0 loads the whole crawl.
void Ledger_load(Ledger *ledger, uint64_t from);
void Ledger_save(Ledger *ledger);

static inline Node *Ledger_node(const Ledger *ledger, UrlId id) {
    return UrlTable_node(&ledger->urls, id);
}

// Not for a covered URL, which has none.
static inline Host *Ledger_host(const Ledger *ledger, UrlId id) {
    return HostTable_get(&ledger->hosts, Ledger_node(ledger, id)->host);
}

// Whether an id from a row names a URL. If not, the database is failed as damaged.
bool Ledger_check_id(Ledger *ledger, int64_t id);

// Adds a URL, parked and unreached. `position` is negative unless it is given.
UrlId Ledger_add(Ledger *ledger, uint64_t hash, const char *url, UrlId referrer, int64_t position);
// The one way that a URL changes state, with the counts and queues that follow from it.
void Ledger_move(Ledger *ledger, UrlId id, UrlState state);
// Queues or parks a URL, as its depth decides.
void Ledger_admit(Ledger *ledger, UrlId id);
// Parks a URL, and has it belong to `host`.
void Ledger_rehost(Ledger *ledger, UrlId id, const Host *host);
void Ledger_mark_given(Ledger *ledger, Host *host);
