#include "monitor/snapshot_shape.h"

#include "monitor/snapshot.h"

static const Member REQUEST_MEMBERS[] = {
    {ONE(RequestView, number)},
    {ONE(RequestView, id)},
    {ONE(RequestView, url)},
    {ONE(RequestView, depth)},
    {ONE(RequestView, attempt)},
    {ONE(RequestView, most_attempts)},
    {ONE(RequestView, phase), .choices = PHASE_COUNT},
    {ONE(RequestView, age)},
    {MANY(RequestView, phases)},
    {ONE(RequestView, bytes)},
    {ONE(RequestView, status)},
    {ONE(RequestView, reason), .choices = REASON_COUNT},
    {ONE(RequestView, cause)},
    {ONE(RequestView, message)},
    {ONE(RequestView, location)},
    {ONE(RequestView, title)},
    {ONE(RequestView, data)},
    {ONE(RequestView, links)},
    {ONE(RequestView, ago)},
    {ONE(RequestView, retry_in)},
    {ONE(RequestView, redirects)},
    {ONE(RequestView, request_headers)},
    {ONE(RequestView, response_headers)},
};
static const Shape REQUEST = SHAPE(REQUEST_MEMBERS);

static const Member HOST_MEMBERS[] = {
    {ONE(HostView, name)},      {ONE(HostView, hold), .choices = HOLD_COUNT},
    {ONE(HostView, hold_left)}, {ONE(HostView, why)},
    {ONE(HostView, active)},    {ONE(HostView, cap)},
    {ONE(HostView, rate)},      {ONE(HostView, delay)},
    {ONE(HostView, slowed)},    {ONE(HostView, queued)},
    {MANY(HostView, outcomes)}, {ONE(HostView, per_second)},
    {ONE(HostView, median)},
};
static const Shape HOST = SHAPE(HOST_MEMBERS);

static const Member HOST_DETAIL_MEMBERS[] = {
    {ONE(HostDetail, name)},      {ONE(HostDetail, robots)},   {ONE(HostDetail, next_url)},
    {MANY(HostDetail, statuses)}, {ONE(HostDetail, requests)}, {ONE(HostDetail, reused)},
    {MANY(HostDetail, medians)},  {MANY(HostDetail, history)},
};
static const Shape HOST_DETAIL = SHAPE(HOST_DETAIL_MEMBERS);

static const Member ONE_SECOND_MEMBERS[] = {
    {ONE(Second, pages), .adds = true},
    {ONE(Second, errors), .adds = true},
    {ONE(Second, bytes), .adds = true},
};
static const Shape ONE_SECOND = SHAPE(ONE_SECOND_MEMBERS);

static const Member WORKER_MEMBERS[] = {
    {ONE(WorkerView, name)},  {ONE(WorkerView, state), .choices = CRAWL_STOPPED + 1},
    {ONE(WorkerView, slots)}, {ONE(WorkerView, active)},
    {ONE(WorkerView, hosts)}, {ONE(WorkerView, per_second)},
};
static const Shape WORKER = SHAPE(WORKER_MEMBERS);

static const Member LOG_ENTRY_MEMBERS[] = {
    {ONE(LogEntry, number)},
    {ONE(LogEntry, time)},
    {ONE(LogEntry, level), .choices = LOG_ERROR + 1},
    {ONE(LogEntry, url)},
    {ONE(LogEntry, message)},
};
static const Shape LOG_ENTRY = SHAPE(LOG_ENTRY_MEMBERS);

static const Member COUNTERS_MEMBERS[] = {
    {MANY(Counters, statuses), .adds = true},       {MANY(Counters, errors), .adds = true},
    {ONE(Counters, retries), .adds = true},         {ONE(Counters, bytes), .adds = true},
    {MANY(Counters, latencies), .adds = true},      {ONE(Counters, latency_sum), .adds = true},
    {ONE(Counters, links_ruled_out), .adds = true},
};
static const Shape COUNTERS = SHAPE(COUNTERS_MEMBERS);

static const Member TOTALS_MEMBERS[] = {
    {ONE(Totals, queued)},  {MANY(Totals, outcomes)},   {MANY(Totals, reasons)},
    {ONE(Totals, fetched)}, {ONE(Totals, given_hosts)},
};
static const Shape TOTALS = SHAPE(TOTALS_MEMBERS);

static const Member SNAPSHOT_MEMBERS[] = {
    {ONE(Snapshot, state), .choices = CRAWL_STOPPED + 1},
    {ONE(Snapshot, elapsed)},
    {ONE(Snapshot, totals), .shape = &TOTALS},
    {ONE(Snapshot, expected)},
    {ONE(Snapshot, slots), .adds = true},
    {ONE(Snapshot, active), .adds = true},
    {MANY(Snapshot, in_phase), .adds = true},
    {ONE(Snapshot, rate)},
    {ONE(Snapshot, timeout)},
    {ONE(Snapshot, pages_per_second), .adds = true},
    {ONE(Snapshot, bytes_per_second), .adds = true},
    {MANY(Snapshot, history), .shape = &ONE_SECOND, .adds = true},
    {ONE(Snapshot, counters), .shape = &COUNTERS, .adds = true},
    {ONE(Snapshot, held_by), .choices = HOLD_COUNT},
    {MANY(Snapshot, held), .adds = true},
    {MANY(Snapshot, held_example)},
    {ONE(Snapshot, notice)},
    {ONE(Snapshot, host_count), .adds = true},
    {ONE(Snapshot, retrying_count), .adds = true},
    {ONE(Snapshot, requests), .shape = &REQUEST, .adds = true},
    {ONE(Snapshot, finished), .shape = &REQUEST, .adds = true},
    {ONE(Snapshot, retrying), .shape = &REQUEST, .adds = true},
    {ONE(Snapshot, hosts), .shape = &HOST, .adds = true},
    {ONE(Snapshot, log), .shape = &LOG_ENTRY, .adds = true},
    {ONE(Snapshot, workers), .shape = &WORKER},
    {ONE(Snapshot, host), .shape = &HOST_DETAIL},
    {ONE(Snapshot, settings)},
};
const Shape SNAPSHOT_SHAPE = SHAPE(SNAPSHOT_MEMBERS);

static const Member QUERY_MEMBERS[] = {
    {ONE(SnapshotQuery, parts)},       {ONE(SnapshotQuery, request)},   {ONE(SnapshotQuery, host)},
    {ONE(SnapshotQuery, host_filter)}, {ONE(SnapshotQuery, log_after)},
};
const Shape QUERY_SHAPE = SHAPE(QUERY_MEMBERS);
