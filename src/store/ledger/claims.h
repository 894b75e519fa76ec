// Hands out queued URLs, and remembers of each what its settling will need, so that settling reads
// nothing from the database.
#pragma once

#include "store/ledger/earlier.h"
#include "store/ledger/ledger.h"

// A URL that a claim covers.
typedef struct {
    UrlId id;
    bool fresh; // by a hop of this claim, and not of an earlier one
    char *url;
} Cover;

// The store's side of a claim.
typedef struct {
    UrlId id;
    HostId host;
    HostId visiting;  // where its last hop went, or 0
    unsigned traits;  // when it was claimed
    HostId home;      // its own URL's host, if it was handed on; else 0
    UrlId heir;       // the URL that a hop found it to duplicate, or 0
    GArray *covers;   // Cover, or NULL
    Earlier *earlier; // its record from before, or NULL
} Hold;

void Hold_free(void *data);
void Hold_add_cover(Hold *hold, UrlId id, const char *url, bool fresh);

// NULL if the claim is void.
Hold *Claims_find(const Ledger *ledger, UrlId id);
// Moves the URL to `state`. The hold may be freed.
void Claims_end(Ledger *ledger, Hold *hold, UrlState state);

void Claims_allow(Ledger *ledger, HostId id, uint32_t count);
// Adds to the news as many claims as are allowed.
void Claims_grant(Ledger *ledger, StoreNews *news);
// With HOST_NOT_OURS the host's allowance ends, and its claims and visitors are void.
void Claims_set_lease(Ledger *ledger, Host *host, HostLease lease);
// Queues the URLs of void claims again, which must happen before any lease is gained.
void Claims_end_void(Ledger *ledger);
void Claims_yield(Ledger *ledger, HostId id);
