#include "monitor/stopped.h"

#include "base/error.h"
#include "settings/settings.h"

static void add_host(const HostNews *host, void *context) {
    Snapshot *snapshot = context;
    HostView view = {.name = Snapshot_keep(snapshot, host->name),
                     .hold = host->backlog ? HOLD_NONE : HOLD_EMPTY,
                     .hold_left = -1,
                     .queued = host->backlog,
                     .median = -1};
    memcpy(view.outcomes, host->outcomes, sizeof view.outcomes);
    g_array_append_val(snapshot->hosts, view);
    snapshot->host_count++;
}

static bool add_settings(Snapshot *snapshot, StoreReader *reader, bool with_text, GError **error) {
    g_autoptr(GHashTable) facts = StoreReader_facts(reader, FACT_SETTINGS, error);
    if (!facts)
        return false;
    const char *job = g_hash_table_lookup(facts, FACT_SETTINGS);
    if (with_text)
        snapshot->settings = Snapshot_keep(snapshot, job);
    // A crawl can be browsed even if its settings name a file that is gone.
    g_autoptr(Settings) settings = Settings_new();
    if (job)
        Settings_read_job(settings, job, strlen(job), "the crawl's settings", NULL);
    snapshot->slots = (uint32_t)MAX(settings->concurrency, 0);
    snapshot->rate = MAX(settings->rate, 0);
    snapshot->timeout = settings->timeout;
    return true;
}

static bool add_elapsed(Snapshot *snapshot, StoreReader *reader, GError **error) {
    g_autoptr(GHashTable) facts = StoreReader_facts(reader, FACT_ELAPSED, error);
    const char *elapsed = facts ? g_hash_table_lookup(facts, FACT_ELAPSED) : NULL;
    snapshot->elapsed = elapsed ? g_ascii_strtoll(elapsed, NULL, 10) : 0;
    return facts != NULL;
}

Snapshot *Stopped_snapshot(StoreReader *reader, const SnapshotQuery *query, GError **error) {
    g_autoptr(Snapshot) snapshot = Snapshot_new();
    if (!StoreReader_totals(reader, &snapshot->totals, error) ||
        !add_elapsed(snapshot, reader, error) ||
        !add_settings(snapshot, reader, query->parts & WITH_SETTINGS, error))
        return NULL;
    if ((query->parts & WITH_HOSTS) &&
        !StoreReader_hosts(reader, query->host_filter, SNAPSHOT_MOST_ROWS, add_host, snapshot,
                           error))
        return NULL;
    snapshot->state = snapshot->totals.queued ? CRAWL_STOPPED : CRAWL_FINISHED;
    return g_steal_pointer(&snapshot);
}

bool Stopped_refuse(const StorePlace *place, GError **error) {
    g_autofree char *shown = StorePlace_show(place);
    g_autofree char *quoted = g_shell_quote(shown);
    bool named = StorePlace_is_shared(place) && place->name;
    return Error_set(error, ERROR_USAGE,
                     "the crawl is not running; continue it with: crawltop resume %s%s%s", quoted,
                     named ? " --name " : "", named ? place->name : "");
}
