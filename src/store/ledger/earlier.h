// The record that a URL already has, and what a new answer makes of it in a refresh.
#pragma once

#include "store/db.h"
#include "store/store.h"

// What a record adds to the totals.
typedef struct {
    Outcome outcome;
    Reason reason;
    int status;
    const char *cause;
    bool attempted;
    uint64_t pass;
} Tally;

typedef struct {
    Tally tally;
    bool listed; // false once a retry has withdrawn it, which takes it out of the totals
    Change change;
    unsigned traits;
    bool has_content; // from this answer, or from the last before it began to fail
    uint64_t digest;
    uint64_t outline; // stands in for an unknown digest
    const char *etag, *last_modified;
} Earlier;

#define EARLIER_COLUMNS                                                                            \
    "r.id, r.outcome, r.reason, r.status, r.cause, r.attempts, r.pass, r.sequence, r.change,"      \
    " r.traits, r.digest, r.etag, r.last_modified, r.data, r.title, r.bytes"

// From a row of EARLIER_COLUMNS. One allocation: release it with g_free.
Earlier *Earlier_new(Rows *rows);
// Whether a 304 would do for a claim with these traits.
bool Earlier_may_stand(const Earlier *earlier, uint64_t pass, unsigned traits);

// Whether the answer says nothing of the page, which then keeps its links, body and digest.
bool Record_is_mishap(const Record *record);
// `earlier` may be NULL.
Change Earlier_compare(const Earlier *earlier, const Result *result, uint64_t pass);
