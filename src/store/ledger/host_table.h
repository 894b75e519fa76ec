// Every known host, by id and by name, with lists of those that need attention, so that no sync
// looks at them all.
#pragma once

#include "store/db.h"
#include "store/ledger/block_queue.h"
#include "store/store.h"

typedef enum {
    HOSTS_UNSAVED,
    HOSTS_UNTOLD,  // the next news must have them
    HOSTS_READY,   // may have both a backlog and an allowance
    HOSTS_YIELDED, // given up since the last commit
    HOST_LIST_COUNT
} HostList;

typedef struct {
    HostId id;
    bool given;
    uint32_t queued; // claimed or not
    uint32_t outcomes[OUTCOME_COUNT];

    // This process's own.
    HostLease lease;
    uint32_t claimed, allowance;
    unsigned lists; // a bit for each HostList that it is on
    BlockQueue queue;

    char name[];
} Host;

typedef struct {
    GPtrArray *by_id; // from id 1
    GHashTable *by_name;
    GPtrArray *lists[HOST_LIST_COUNT];
    uint32_t busy, busy_ours; // hosts with queued URLs, and those of them that are HOST_OURS
    HostLease first_lease;    // of a new host
    Host *recent;             // the last that was looked up by URL
} HostTable;

void HostTable_init(HostTable *table, HostLease first_lease);
void HostTable_clear(HostTable *table);

// NULL if there is none.
static inline Host *HostTable_get(const HostTable *table, HostId id) {
    return id - 1 < table->by_id->len ? table->by_id->pdata[id - 1] : NULL;
}

// The host of a clean URL, added if it is new.
Host *HostTable_for_url(HostTable *table, const char *url);
// Forgets the hosts whose ids are above `last`.
void HostTable_truncate(HostTable *table, HostId last);

void HostTable_list(HostTable *table, Host *host, HostList list);
// Empties a list into a new array.
GPtrArray *HostTable_take(HostTable *table, HostList list);
// The one way that these two members change.
void HostTable_set(HostTable *table, Host *host, uint32_t queued, HostLease lease);
// Notes that a stored member has changed.
void HostTable_changed(HostTable *table, Host *host);

// Takes in the rows that were written in turn `from` or later.
void HostTable_load(HostTable *table, Db *db, uint64_t from);
void HostTable_save(HostTable *table, Db *db, uint64_t turn);
void HostTable_tell(HostTable *table, StoreNews *news);
