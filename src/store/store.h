// The writing side of a crawl, in a SQLite file or shared through PostgreSQL. The store decides
// what is new, how deep it is and what is left to fetch. It belongs to one thread at a time.
//
// Calls without a GError only note what is wanted. Store_sync carries it out, in order and in one
// transaction, and is where faults show.
#pragma once

#include "store/record.h"

typedef struct Store Store;

typedef struct {
    const char *path; // a file, ":memory:" or postgres://...
    const char *name; // the schema in PostgreSQL; NULL is "crawltop"
} StorePlace;

// A URL that the store has handed out to be fetched. One allocation: release it with g_free.
typedef struct {
    UrlId id;
    HostId host;
    uint32_t depth;
    unsigned traits;
    const char *url;
    const char *redirects;            // as in Record, if another worker began it; else NULL
    const char *etag, *last_modified; // in a refresh, of the stored answer; else NULL
} Claim;

typedef struct {
    uint64_t hash; // Hash_bytes of the URL
    const char *url;
    unsigned traits;
} Found;

// How a claim ended. The store calls `release` when it needs none of this any more.
typedef struct Result {
    const Claim *claim;
    Record record;
    GBytes *body; // from BodyCodec_pack, or NULL
    // The page's links, one deeper than itself. From a sitemap: given URLs, in order, and sitemaps.
    const Found *links;
    size_t link_count;
    uint64_t digest;   // a refresh calls a page changed if this differs; 0 if unknown
    bool not_modified; // a 304: the stored answer, data and links stand
    void (*release)(struct Result *result);
} Result;

typedef enum {
    HOST_OURS,    // this process may fetch from it
    HOST_WANTED,  // let its requests end, then call Store_yield
    HOST_NOT_OURS // its claims, and those that last hopped to it, are void: results are dropped
} HostLease;

typedef struct {
    HostId id;
    const char *name;
    HostLease lease;
    bool given;       // has a given URL, or one's redirect leads to it
    uint64_t backlog; // queued and not claimed
    uint64_t outcomes[OUTCOME_COUNT];
} HostNews;

typedef enum {
    HOP_GO,        // fetch it
    HOP_DUPLICATE, // another URL or its redirect covers it, and inherits the depth and traits
    HOP_HANDED_ON, // its host is another worker's, who gets the claim
} HopAnswer;

typedef struct {
    void *token;
    HopAnswer answer;
    HostId host; // of the hop, for HOP_GO
} HopNews;

// A named piece of text that the crawl keeps for its own use: settings, cursors, scope.
typedef struct {
    const char *key;
    const char *value;
} Fact;

// What a sync brought. The caller owns it, and may pass it to another thread.
typedef struct {
    GArray *hosts;       // HostNews, for each that is new to us or changed; before its claims
    GPtrArray *claims;   // Claim; the array does not free them
    GArray *hops;        // HopNews
    GArray *facts;       // Fact, that other workers wrote
    GPtrArray *commands; // text from StoreReader_broadcast
    GStringChunk *strings;
    Totals totals; // of the whole crawl
    Micros
        leased_until; // monotonic; start no request after it. NEVER for a crawl that is not shared
} StoreNews;

void StoreNews_free(StoreNews *news);

typedef enum { STORE_CREATE, STORE_EXISTING } StoreMode;

// Whether a crawl, or some other file, is at `place`.
bool Store_exists(const StorePlace *place);
// Whether several workers can be at `place`.
bool StorePlace_is_shared(const StorePlace *place);
// The place for messages and commands: without any password.
char *StorePlace_show(const StorePlace *place);

// Refuses, with ERROR_USAGE: creating over a crawl (pointing to `resume`), a file that is no crawl
// or of a newer format, and a file that another crawler has open. Claims of a dead process are
// void.
Store *Store_open(const StorePlace *place, StoreMode mode, GError **error);
// Commits, gives back all claims and leaves a single file. Frees the store even if it fails.
bool Store_close(Store *store, GError **error);
// Closes and removes a crawl that was just created and proved useless.
void Store_discard(Store *store);

// Does all that was noted and grants claims. With `durable` it is committed, and visible to
// readers, on return; without, a store may put that off to save time. Call it at least four times a
// second. After ERROR_AWAY nothing is lost: call it again. After any other error, only close.
StoreNews *Store_sync(Store *store, bool durable, GError **error);

// A NULL value removes the fact.
void Store_put_fact(Store *store, const char *key, const char *value);

// Adds a given URL or a sitemap at depth 0. Files list given URLs by `position`, which is below
// 2^62 and need not rise from call to call; a URL given twice keeps the lower one.
void Store_give(Store *store, const Found *url, uint64_t position);
// URLs deeper than this are parked, until a shorter path or a higher limit releases them.
// Set it before the first sync.
void Store_limit_depth(Store *store, uint32_t depth);

// Allows `count` more claims on a host, lowest id first, now or whenever it has URLs.
// Losing or yielding the host ends the allowance.
void Store_want(Store *store, HostId host, uint32_t count);
// Asks whether a claim may follow the last of its `redirects`. HOP_GO makes the claim cover that
// URL, so that links to it lead to this record. A given URL is never a duplicate, nor a hop that
// the claim covers itself. `claim` and `redirects` must last until the answer comes.
void Store_hop(Store *store, const Claim *claim, const char *redirects, void *token);
// The claim starts again from its own URL, and no longer covers its hops.
void Store_forget_hops(Store *store, UrlId id);
// Records a claim's end, replacing any earlier record. If the URL has gained TRAIT_FOLLOW or
// TRAIT_EXTRACT since it was claimed, or gains one later, it is queued again.
void Store_settle(Store *store, Result *result);
// Ends a claim without a record: the URL leaves the queue for good.
void Store_drop(Store *store, const Claim *claim);
// Replaces the data and digest of a record, unless it has been replaced since it was read with
// `sequence`.
void Store_revise(Store *store, UrlId id, uint64_t sequence, const char *data, uint64_t recipe,
                  uint64_t digest);

// Picks records. A member that is zero or NULL picks all.
typedef struct {
    Reason reason;
    int status;
    const char *cause;
    const char *url;
} FailureFilter;

// Queues failed URLs and sitemaps again. They have no record until they settle anew.
void Store_retry(Store *store, const FailureFilter *filter);
// Drops the queued and parked URLs that match and are not claimed.
void Store_drop_matching(Store *store, GRegex *pattern);
// Queues every URL that has an `ok` record again.
void Store_requeue_all(Store *store);
// Removes all bodies and gives their space back.
void Store_drop_bodies(Store *store);

// Starts a pass that fetches the given URLs and sitemaps again, and other URLs as links lead to
// them. Records gain `change`. A page that fails other than with 404 or 410 keeps its links, body
// and digest, and is `same`. An unfinished pass goes on when the store is next opened.
void Store_begin_refresh(Store *store);
// Call when nothing is queued: marks what a pass did not reach as `gone`. Without a pass, no
// effect.
void Store_end_refresh(Store *store);

// Lets another worker have a HOST_WANTED host. Its unsettled claims are void.
void Store_yield(Store *store, HostId host);
// Leaves this worker's state for StoreReader_workers. No effect on a crawl that is not shared.
void Store_publish(Store *store, const char *snapshot);
