// Counts what requests do, for the dashboard and metrics. Network thread only.
#pragma once

#include "crawl/schedule/host.h"

enum { RECENT_ATTEMPTS = 128 };

typedef struct {
    Micros began;
    Counters counters;
    Second history[HISTORY_SECONDS + 1]; // a ring, with the second under way
    uint32_t second;
    Attempt *recent[RECENT_ATTEMPTS]; // a ring
    uint64_t recent_count;
} Stats;

void Stats_clear(Stats *stats);

void Stats_count_response(Stats *stats, Host *host, const Response *response);
// For an attempt that has its verdict or its redirect.
void Stats_count_attempt(Stats *stats, Attempt *attempt, Micros now);
void Stats_count_page(Stats *stats, Micros now);

// Fills the counters, history and rates.
void Stats_describe(Stats *stats, Snapshot *snapshot, Micros now);
// Requests in each of the last seconds, oldest first. Returns their recent rate.
double Stats_host_history(const Stats *stats, const Host *host, Micros now,
                          uint32_t history[HOST_HISTORY_SECONDS]);
