#include "crawl/engine/stats.h"

enum { RATE_SECONDS = 3 }; // whole ones that a rate is taken over, beside the one under way

void Stats_clear(Stats *stats) {
    for (size_t i = 0; i < RECENT_ATTEMPTS; i++)
        g_clear_pointer(&stats->recent[i], Attempt_unref);
}

static uint32_t second_at(const Stats *stats, Micros now) {
    return (uint32_t)(MAX(now - stats->began, 0) / SECOND);
}

static Second *present(Stats *stats, Micros now) {
    for (uint32_t second = second_at(stats, now); stats->second < second;)
        stats->history[++stats->second % G_N_ELEMENTS(stats->history)] = (Second){0};
    return &stats->history[stats->second % G_N_ELEMENTS(stats->history)];
}

// Steps towards each sample, and so comes to rest at their median without keeping any.
static void follow_median(float *median, Micros sample) {
    float value = (float)MAX(sample, 1);
    if (*median == 0)
        *median = value;
    else
        *median = CLAMP(value, *median * 0.89F, *median * 1.125F);
}

static void count_for_host(HostStats *stats, const Response *response, size_t digit,
                           uint32_t second) {
    stats->statuses[digit]++;
    stats->requests++;
    stats->reused += response->sent && !response->entered[PHASE_CONNECT];
    follow_median(&stats->median, response->ended - response->started);
    Micros spans[PHASE_COUNT];
    Response_phase_spans(response, response->ended, spans);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
        if (spans[phase] >= 0)
            follow_median(&stats->phase_medians[phase], spans[phase]);
    }
    if (second >= stats->second + HOST_HISTORY_SECONDS)
        stats->second = second - HOST_HISTORY_SECONDS;
    while (stats->second < second)
        stats->history[++stats->second % HOST_HISTORY_SECONDS] = 0;
    uint16_t *count = &stats->history[stats->second % HOST_HISTORY_SECONDS];
    if (*count < UINT16_MAX)
        ++*count;
}

void Stats_count_response(Stats *stats, Host *host, const Response *response) {
    Counters *counters = &stats->counters;
    size_t digit = (size_t)MIN(response->status / 100, 5);
    Micros latency = response->ended - response->started;
    size_t bucket = 0;
    while (bucket < LATENCY_BUCKETS - 1 && latency > LATENCY_BOUNDS[bucket])
        bucket++;
    counters->statuses[digit]++;
    counters->latencies[bucket]++;
    counters->latency_sum += latency;
    counters->bytes += response->received;
    present(stats, response->ended)->bytes += response->received;
    count_for_host(&host->stats, response, digit, stats->second);
}

void Stats_count_attempt(Stats *stats, Attempt *attempt, Micros now) {
    stats->counters.links_ruled_out += attempt->links_ruled_out;
    if (attempt->id && attempt->verdict.outcome == OUTCOME_FAILED) {
        stats->counters.errors[attempt->verdict.reason]++;
        present(stats, now)->errors++;
    }
    if (!attempt->response.started)
        return;
    Attempt **place = &stats->recent[stats->recent_count++ % RECENT_ATTEMPTS];
    g_clear_pointer(place, Attempt_unref);
    *place = Attempt_ref(attempt);
}

void Stats_count_page(Stats *stats, Micros now) {
    present(stats, now)->pages++;
}

static double rate_span(const Stats *stats, Micros now) {
    Micros age = MAX(now - stats->began, 1);
    return (double)MIN(age, RATE_SECONDS * SECOND + age % SECOND) / SECOND;
}

void Stats_describe(Stats *stats, Snapshot *snapshot, Micros now) {
    Second sum = *present(stats, now);
    for (uint32_t age = 1; age <= MIN(stats->second, HISTORY_SECONDS); age++) {
        Second past = stats->history[(stats->second - age) % G_N_ELEMENTS(stats->history)];
        snapshot->history[HISTORY_SECONDS - age] = past;
        sum.pages += age <= RATE_SECONDS ? past.pages : 0;
        sum.bytes += age <= RATE_SECONDS ? past.bytes : 0;
    }
    snapshot->counters = stats->counters;
    snapshot->pages_per_second = sum.pages / rate_span(stats, now);
    snapshot->bytes_per_second = (double)sum.bytes / rate_span(stats, now);
}

static uint32_t requests_in(const HostStats *stats, int64_t second) {
    bool kept =
        second >= 0 && second <= stats->second && stats->second - second < HOST_HISTORY_SECONDS;
    return kept ? stats->history[second % HOST_HISTORY_SECONDS] : 0;
}

double Stats_host_history(const Stats *stats, const Host *host, Micros now,
                          uint32_t history[HOST_HISTORY_SECONDS]) {
    int64_t second = second_at(stats, now);
    for (int64_t age = 1; history && age <= HOST_HISTORY_SECONDS; age++)
        history[HOST_HISTORY_SECONDS - age] = requests_in(&host->stats, second - age);
    uint32_t sum = 0;
    for (int64_t age = 0; age <= RATE_SECONDS; age++)
        sum += requests_in(&host->stats, second - age);
    return sum / rate_span(stats, now);
}
