// One request for one hop of a URL, and what was made of its answer. The network thread fills the
// response, then at most one worker adds its findings, and then nothing in it changes.
#pragma once

#include "crawl/robots.h"
#include "net/response.h"
#include "store/store.h"

typedef struct {
    Outcome outcome;
    Reason reason;
    const char *cause; // static
    char *message;
    bool transient; // another attempt may go better
} Verdict;

typedef struct Attempt {
    _Atomic unsigned references;
    uint64_t number;
    UrlId id;
    uint32_t depth, ordinal; // 1 for a URL's first attempt
    bool submits;            // with the user's method and body
    Response response;
    Verdict verdict;
    char *location;    // where it redirects to
    Micros fetched_at; // real time

    int64_t bytes;
    char *title;
    char *preview; // the data, if it is short enough to keep for the dashboard
    uint32_t link_count, links_ruled_out;

    char url[];
} Attempt;

// What a worker took from a body. It is large, and is freed as soon as it is stored.
typedef struct {
    char *data;
    uint64_t recipe, digest;
    GBytes *body;
    Found *links; // one allocation with their URLs
    size_t link_count;
    size_t weight; // bytes held
    Robots *robots;
} Harvest;

// Counted references; any thread may release one.
Attempt *Attempt_new(const char *url);
Attempt *Attempt_ref(Attempt *attempt);
void Attempt_unref(Attempt *attempt);

// Replaces the verdict with a failure or a skip that another attempt would not change.
void Attempt_conclude(Attempt *attempt, Outcome outcome, Reason reason, const char *cause,
                      const char *format, ...) G_GNUC_PRINTF(5, 6);
// Sets the verdict by the response's fault or status.
void Attempt_read_status(Attempt *attempt);

void Harvest_clear(Harvest *harvest);
