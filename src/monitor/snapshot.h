// A running crawl at one moment, for the dashboard, `ctl` and metrics. What is stored (records,
// failures by cause) is read from the store instead. Times are spans, so that they mean the same in
// another process. A snapshot owns its strings; they come from servers, and may be NULL.
#pragma once

#include "base/log.h"
#include "base/phase.h"
#include "store/record.h"

typedef enum { CRAWL_RUNNING, CRAWL_PAUSED, CRAWL_FINISHED, CRAWL_STOPPED } CrawlState;

// What keeps a host's URLs, or all slots, waiting.
typedef enum {
    HOLD_NONE,
    HOLD_PAUSED, // the whole crawl, or a host that the user holds
    HOLD_PER_HOST,
    HOLD_RATE,
    HOLD_DELAY,
    HOLD_BACKOFF, // Retry-After, slowed by 429 or 503, or waiting to retry
    HOLD_OUTAGE,
    HOLD_ROBOTS,
    HOLD_STORAGE,
    HOLD_PARSER, // `storage` to scripts
    HOLD_MEMORY, // the budget for bodies; `storage` to scripts
    HOLD_EMPTY,
    HOLD_COUNT
} Hold;

enum { HISTORY_SECONDS = 240, LATENCY_BUCKETS = 12, SNAPSHOT_MOST_ROWS = 5000 };

// Upper bounds of all latency buckets but the last.
extern const Micros LATENCY_BOUNDS[LATENCY_BUCKETS - 1];

// A request in flight, just finished, or waiting for its next attempt.
typedef struct {
    uint64_t number; // of the attempt; never reused
    UrlId id;        // 0 for robots.txt and probes
    const char *url; // of this hop
    uint32_t depth, attempt, most_attempts;
    Phase phase;
    Micros age;                 // since it started; once finished, how long it took
    Micros phases[PHASE_COUNT]; // time in each, or -1 if it was not entered
    int64_t bytes;
    int status;

    // Once finished.
    Reason reason;
    const char *cause;
    const char *message;
    const char *location; // where it redirects to
    const char *title, *data;
    uint32_t links;
    Micros ago;
    Micros retry_in; // -1 if no further attempt is due

    // Only for the request that the query names. Secrets are masked.
    const char *redirects; // as in Record
    const char *request_headers, *response_headers;
} RequestView;

typedef struct {
    const char *name;
    Hold hold;
    Micros hold_left; // or -1 if it has no known end
    const char *why;  // a sentence on the hold, without the time left
    uint32_t active, cap;
    double rate; // the limit, as slowed; 0 is none
    Micros delay;
    bool slowed; // by 429 or 503
    uint64_t queued;
    uint64_t outcomes[OUTCOME_COUNT];
    double per_second;
    Micros median; // of recent requests, or -1
} HostView;

// More on the host that the query names.
typedef struct {
    const char *name;   // NULL if there is no such host
    const char *robots; // "fetched 2m ago; 3 rules apply; 14 URLs skipped"
    const char *next_url;
    uint64_t statuses[6]; // by first digit; [0] is no answer
    uint64_t requests, reused;
    Micros medians[PHASE_COUNT]; // or -1
    uint32_t history[60];        // requests in each second, oldest first
} HostDetail;

typedef struct {
    uint32_t pages, errors;
    uint64_t bytes;
} Second;

typedef struct {
    const char *name;
    CrawlState state;
    uint32_t slots, active;
    uint64_t hosts;
    double per_second;
} WorkerView;

// Counters since this process began.
typedef struct {
    uint64_t statuses[6]; // requests, by first digit; [0] is no answer
    uint64_t errors[REASON_COUNT];
    uint64_t retries, bytes;
    uint64_t latencies[LATENCY_BUCKETS];
    Micros latency_sum;
    uint64_t links_ruled_out; // by scope or filters
} Counters;

typedef struct {
    CrawlState state;
    Micros elapsed;
    Totals totals;     // `queued` includes what is in flight and what patterns have yet to give
    uint64_t expected; // URLs in all, or 0 if links may add more
    uint32_t slots, active;
    uint32_t in_phase[PHASE_COUNT];
    double rate; // the limit for a given host; 0 is none
    Micros timeout;
    double pages_per_second, bytes_per_second;
    Second history[HISTORY_SECONDS]; // whole seconds, oldest first
    Counters counters;

    Hold held_by;                         // the main cause of idle slots; HOLD_NONE if none is idle
    uint64_t held[HOLD_COUNT];            // queued URLs, by what holds them
    const char *held_example[HOLD_COUNT]; // "2 hosts at 4/4", "blog.example.org asks for 2s"
    const char *notice; // something the user should know: too few descriptors, database away

    uint64_t host_count, retrying_count;
    // Empty unless the query asks, and at most SNAPSHOT_MOST_ROWS long.
    GArray *requests; // RequestView, oldest first
    GArray *finished; // RequestView, newest first
    GArray *retrying; // RequestView, soonest first
    GArray *hosts;    // HostView, in no order; the busiest if there are too many
    GArray *log;      // LogEntry
    GArray *workers;  // WorkerView; only for a shared crawl
    HostDetail host;
    const char *settings; // job text, with no secrets, if asked for

    GStringChunk *strings;
} Snapshot;

typedef enum {
    WITH_REQUESTS = 1 << 0, // requests, finished and retrying
    WITH_HOSTS = 1 << 1,
    WITH_LOG = 1 << 2,
    WITH_SETTINGS = 1 << 3,
} SnapshotParts;

typedef struct {
    unsigned parts;
    uint64_t request;        // number of the request to show in full, or 0
    const char *host;        // name of the host to show in full, or NULL
    const char *host_filter; // only hosts whose names hold this, or NULL
    uint64_t log_after;
} SnapshotQuery;

Snapshot *Snapshot_new(void);
void Snapshot_free(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, Snapshot_free)

// A copy of `text` (NULL stays NULL) that lasts as long as the snapshot.
const char *Snapshot_keep(Snapshot *snapshot, const char *text);
// Fills `log` from this process's log.
void Snapshot_add_log(Snapshot *snapshot, uint64_t after);
// Appends a copy of `entry` to `log`.
void Snapshot_add_entry(Snapshot *snapshot, const LogEntry *entry);

// A hold as scripts know it; NULL for HOLD_NONE.
const char *Hold_name(Hold hold);
const char *CrawlState_name(CrawlState state);

// What users are shown as queued: the URLs left, but for the requests in flight.
uint64_t Snapshot_waiting(const Snapshot *snapshot);
// What `ctl status` prints, as a new string without a newline.
char *Snapshot_status_json(const Snapshot *snapshot);

// The whole snapshot, for another process. A new member needs its row in snapshot_shape.c.
char *Snapshot_to_json(const Snapshot *snapshot);
Snapshot *Snapshot_from_json(const char *json, GError **error);
