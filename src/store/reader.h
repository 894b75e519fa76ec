// The reading side of a crawl, in this process or another, running or not. It sees what has been
// committed, and holds no transaction between calls, so a slow user blocks nothing. A reader
// belongs to one thread. What a visitor is shown lasts only for that visit, and it must not call a
// reader.
#pragma once

#include "store/store.h"

typedef struct StoreReader StoreReader;

// ":memory:" opens the crawl that this process has there.
StoreReader *StoreReader_open(const StorePlace *place, GError **error);
void StoreReader_close(StoreReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoreReader, StoreReader_close)

bool StoreReader_totals(StoreReader *reader, Totals *totals, GError **error);
// The facts whose keys start with `prefix`, of up to 63 characters, as a new table from key to
// value.
GHashTable *StoreReader_facts(StoreReader *reader, const char *prefix, GError **error);

typedef enum {
    ORDER_FILE,   // given URLs by position, then the rest as they were found
    ORDER_STORED, // by sequence
    ORDER_NEWEST, // by sequence, backwards
    // Like ORDER_STORED, but a record also comes again when its depth, data or change is revised.
    ORDER_REVISED,
} RecordOrder;

// Members that are zero or NULL pick all.
typedef struct {
    RecordOrder order;
    unsigned outcomes;      // a bit for each Outcome
    FailureFilter failure;  // its `url` finds any one record
    bool changed;           // not CHANGE_SAME
    const char *containing; // in the URL, title or data, ignoring ASCII case
    bool bodies;            // show each record's body
} RecordQuery;

// A place in an order. Zero is the start. After the end, a later call finds what was stored since.
typedef struct {
    uint64_t part, key;
    bool at_end;           // the last call reached the end
    size_t visited, bytes; // the records that it showed, and the size of their bodies and data
} RecordCursor;

// `body` is for BodyCodec_unpack; NULL if not asked for or not kept. Must not block.
typedef void (*RecordVisitor)(const Record *record, const void *body, size_t length, void *context);

// Visits the next records, at most `limit`. A call takes bounded time and memory, so it may visit
// fewer or none before the end: go on until `at_end`.
bool StoreReader_records(StoreReader *reader, const RecordQuery *query, RecordCursor *cursor,
                         size_t limit, RecordVisitor visit, void *context, GError **error);

// Visits the first `limit` records, or all there are, however many calls that takes.
bool StoreReader_first_records(StoreReader *reader, const RecordQuery *query, size_t limit,
                               RecordVisitor visit, void *context, GError **error);

// A table from each failed URL's id (GUINT_TO_POINTER) to a GPtrArray of the URLs that link to it.
GHashTable *StoreReader_linked_from(StoreReader *reader, GError **error);
// The page that a URL was found on, settled or not, as a new string; NULL if there is none.
char *StoreReader_referrer(StoreReader *reader, UrlId id);

// Failures alike in reason, status and cause.
typedef struct {
    Reason reason;
    int status;
    const char *cause;
    uint64_t count;
    const char *host; // the one with the most
    uint64_t host_count;
    Micros last_at; // real time
} CauseGroup;

// Largest first. The time does not grow with the number of records.
bool StoreReader_causes(StoreReader *reader, void (*visit)(const CauseGroup *group, void *context),
                        void *context, GError **error);
// At most `limit` hosts whose names hold `containing` (NULL: all), longest queue first.
// `backlog` is all that is queued.
bool StoreReader_hosts(StoreReader *reader, const char *containing, size_t limit,
                       void (*visit)(const HostNews *host, void *context), void *context,
                       GError **error);
// How many queued URLs match, claimed or not.
bool StoreReader_count_queued(StoreReader *reader, GRegex *pattern, uint64_t *count,
                              GError **error);
// Sitemaps that could not be read; only `url` and `message` are set.
bool StoreReader_failed_sitemaps(StoreReader *reader, RecordVisitor visit, void *context,
                                 GError **error);

// For a shared crawl: each live worker's name and what it last published.
bool StoreReader_workers(StoreReader *reader,
                         void (*visit)(const char *name, const char *snapshot, void *context),
                         void *context, GError **error);
// For a shared crawl: sends text to every live worker.
bool StoreReader_broadcast(StoreReader *reader, const char *command, GError **error);

// The key of the fact that holds the crawl's settings, as the text of a job file.
#define FACT_SETTINGS "settings"
// And of the one that says how many microseconds its last run took.
#define FACT_ELAPSED "elapsed"
