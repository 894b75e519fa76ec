// Plays the engine's part against a store: in a file, or in PostgreSQL if STORE_BACKEND says so.
// A URL is written "/path", on the host "a", or "host/path". Lists are parted by spaces.
// All that it hands out lasts until the test ends.
#pragma once

#include "store/reader.h"
#include "support/lab.h"
#include "support/postgres.h"

enum { PAGE = TRAIT_FOLLOW | TRAIT_EXTRACT };

typedef struct {
    StorePlace place;
    Store *store; // NULL while closed
    StoreReader *reader;
    uint32_t appetite; // claims that it wants of each host; 0 is no end
    uint64_t position;

    // What the news has said.
    GHashTable *claims; // by URL as written here, after "map:" for a sitemap
    GHashTable *hosts;  // HostNews by name
    HopNews hop;
    GString *heard; // facts and commands
    Totals totals;
    Micros leased_until;
} Rig;

// The program's server, started on first use.
TestPostgres *Rig_server(void);
// A place that has no crawl yet.
StorePlace Rig_place(void);
Rig *Rig_open(StorePlace place, StoreMode mode);
// A new crawl of these URLs, synced.
Rig *Rig_start(const char *urls);
void Rig_close(Rig *rig);
void Rig_reopen(Rig *rig);

const char *Rig_url(const char *written);
const char *Rig_written(const char *url);
Found Rig_found(const char *written, unsigned traits);

// Syncs until nothing more is granted, also if the connection is lost on the way.
void Rig_sync(Rig *rig);
// One sync, whose fault is the caller's.
bool Rig_try_sync(Rig *rig, bool durable, GError **error);
void Rig_give(Rig *rig, const char *urls, unsigned traits);
// The URLs that are claimed, sorted.
const char *Rig_claimed(const Rig *rig);
const Claim *Rig_claim(const Rig *rig, const char *url);
const HostNews *Rig_host(const Rig *rig, const char *name);

// Notes a claim's end, without a sync. A link may end in "?" to be only checked.
void Rig_note(Rig *rig, const char *url, const char *links, Result result);
void Rig_settle(Rig *rig, const char *url, const char *links, Result result);
void Rig_ok(Rig *rig, const char *url, const char *links);
// Status 0 is a time-out.
void Rig_fail(Rig *rig, const char *url, int status);
const char *Rig_redirects(const char *hops);
// Asks for the last of `hops`.
HopAnswer Rig_hop(Rig *rig, const char *url, const char *hops);
// Settles a claim that was redirected: as a duplicate if `links` is NULL.
void Rig_arrive(Rig *rig, const char *url, const char *hops, const char *links);

// Copies of all the records that a query finds from `cursor` (NULL: the start), a few a call.
GPtrArray *Rig_records(Rig *rig, RecordQuery query, RecordCursor *cursor);
// NULL if it has none.
const Record *Rig_record(Rig *rig, const char *url);
const char *Rig_list(Rig *rig, RecordQuery query);
// Each record in file order, as "url=depth<referrer", or as "url=change".
const char *Rig_paths(Rig *rig);
const char *Rig_changes(Rig *rig);
// The pages that link to a failed URL.
const char *Rig_linked_from(Rig *rig, const char *url);

#define assert_no_error(error)                                                                     \
    do {                                                                                           \
        if (error)                                                                                 \
            fail_msg("%s", (error)->message);                                                      \
    } while (0)
