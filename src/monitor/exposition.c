#include "monitor/exposition.h"

#include <sys/resource.h>
#include <unistd.h>

// Samples belong to the family that was begun last.
typedef struct {
    GString *text;
    const char *family;
} Exposition;

static void begin(Exposition *out, const char *type, const char *name, const char *help) {
    g_string_append_printf(out->text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
    out->family = name;
}

static void sample(Exposition *out, const char *suffix, double value) {
    g_string_append_printf(out->text, "%s%s %.15g\n", out->family, suffix, value);
}

static void labelled(Exposition *out, const char *label, const char *choice, uint64_t value) {
    g_autofree char *labels = g_strdup_printf("{%s=\"%s\"}", label, choice);
    sample(out, labels, (double)value);
}

static void single(Exposition *out, const char *type, const char *name, const char *help,
                   double value) {
    begin(out, type, name, help);
    sample(out, "", value);
}

static void add_latencies(Exposition *out, const Counters *counters) {
    begin(out, "histogram", "crawltop_request_duration_seconds",
          "Time from the start of a request to its last byte.");
    uint64_t count = 0;
    for (size_t i = 0; i < LATENCY_BUCKETS; i++) {
        g_autofree char *bucket =
            i < G_N_ELEMENTS(LATENCY_BOUNDS)
                ? g_strdup_printf("_bucket{le=\"%g\"}", (double)LATENCY_BOUNDS[i] / SECOND)
                : g_strdup("_bucket{le=\"+Inf\"}");
        count += counters->latencies[i];
        sample(out, bucket, (double)count);
    }
    sample(out, "_sum", (double)counters->latency_sum / SECOND);
    sample(out, "_count", (double)count);
}

static void add_counters(Exposition *out, const Counters *counters) {
    static const char *const CLASSES[] = {"none", "1xx", "2xx", "3xx", "4xx", "5xx"};
    begin(out, "counter", "crawltop_requests_total", "Finished requests, by class of status.");
    for (size_t i = 0; i < G_N_ELEMENTS(CLASSES); i++)
        labelled(out, "status", CLASSES[i], counters->statuses[i]);
    add_latencies(out, counters);
    begin(out, "counter", "crawltop_errors_total", "Attempts that went wrong, by reason.");
    for (Reason reason = REASON_HTTP; reason < REASON_COUNT; reason++)
        labelled(out, "reason", Reason_name(reason), counters->errors[reason]);
    single(out, "counter", "crawltop_retries_total", "Attempts after a URL's first.",
           (double)counters->retries);
    single(out, "counter", "crawltop_received_bytes_total", "Bytes of bodies received.",
           (double)counters->bytes);
    single(out, "counter", "crawltop_links_ruled_out_total",
           "Links that the scope or a filter ruled out.", (double)counters->links_ruled_out);
}

// Scripts know several holds by one name.
static void add_holds(Exposition *out, const Snapshot *snapshot) {
    begin(out, "gauge", "crawltop_held_urls", "Queued URLs that may not start now, by cause.");
    uint64_t held = 0;
    for (Hold hold = HOLD_PAUSED; hold < HOLD_EMPTY; hold++) {
        held += snapshot->held[hold];
        if (!g_str_equal(Hold_name(hold), Hold_name(hold + 1))) {
            labelled(out, "cause", Hold_name(hold), held);
            held = 0;
        }
    }
}

static void add_gauges(Exposition *out, const Snapshot *snapshot) {
    begin(out, "gauge", "crawltop_state", "1 for the state that the crawl is in.");
    for (CrawlState state = CRAWL_RUNNING; state <= CRAWL_STOPPED; state++)
        labelled(out, "state", CrawlState_name(state), state == snapshot->state);
    single(out, "gauge", "crawltop_slots", "The limit on requests in flight.", snapshot->slots);
    single(out, "gauge", "crawltop_slots_in_use", "Requests in flight.", snapshot->active);
    single(out, "gauge", "crawltop_queued_urls", "URLs that wait, not counting those in flight.",
           (double)Snapshot_waiting(snapshot));
    add_holds(out, snapshot);
    begin(out, "gauge", "crawltop_records", "Records in the whole crawl, by outcome.");
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        labelled(out, "outcome", Outcome_name(outcome), snapshot->totals.outcomes[outcome]);
    single(out, "gauge", "crawltop_hosts", "Hosts that this process knows.",
           (double)snapshot->host_count);
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / SECOND;
}

static void add_memory(Exposition *out) {
    g_autofree char *pages = NULL;
    if (!g_file_get_contents("/proc/self/statm", &pages, NULL, NULL))
        return;
    double page_size = (double)sysconf(_SC_PAGESIZE);
    char *rest;
    single(out, "gauge", "process_virtual_memory_bytes", "Size of the address space.",
           g_ascii_strtod(pages, &rest) * page_size);
    single(out, "gauge", "process_resident_memory_bytes", "Memory held in RAM.",
           g_ascii_strtod(rest, NULL) * page_size);
}

static void add_descriptors(Exposition *out) {
    g_autoptr(GDir) folder = g_dir_open("/proc/self/fd", 0, NULL);
    struct rlimit limit;
    if (!folder || getrlimit(RLIMIT_NOFILE, &limit) != 0)
        return;
    unsigned count = 0;
    while (g_dir_read_name(folder))
        count++;
    single(out, "gauge", "process_open_fds", "File descriptors in use.", count);
    single(out, "gauge", "process_max_fds", "The limit on file descriptors.",
           (double)limit.rlim_cur);
}

static void add_process(Exposition *out) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    single(out, "counter", "process_cpu_seconds_total", "User and system CPU time.",
           seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime));
    add_memory(out);
    add_descriptors(out);
}

char *Exposition_render(const Snapshot *snapshot) {
    Exposition out = {.text = g_string_new(NULL)};
    add_counters(&out, &snapshot->counters);
    add_gauges(&out, snapshot);
    add_process(&out);
    return g_string_free(out.text, FALSE);
}
