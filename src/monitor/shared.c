#include "monitor/shared.h"

#include "base/error.h"
#include "monitor/merge.h"
#include "monitor/stopped.h"
#include "settings/options.h"
#include "settings/settings.h"

#include <pthread.h>

enum { REMEMBERED_ENTRIES = 1000 };

typedef struct {
    Remote remote;
    StorePlace place;

    pthread_mutex_t lock;
    StoreReader *reader;
    Snapshot *merging;
    // The workers' logs as one, numbered in the order that the entries were first seen here.
    GArray *log;
    uint64_t last_number;
    GHashTable *logged_until; // from a worker's name to a Micros
} SharedRemote;

static void clear_entry(void *element) {
    LogEntry *entry = element;
    g_free((char *)entry->url);
    g_free((char *)entry->message);
}

static void merge_worker(const char *name, const char *snapshot, void *context) {
    SharedRemote *shared = context;
    if (!g_hash_table_contains(shared->logged_until, name))
        g_hash_table_insert(shared->logged_until, g_strdup(name), g_new0(Micros, 1));
    Merge_worker(shared->merging, name, snapshot, g_hash_table_lookup(shared->logged_until, name));
}

static void remember_log(SharedRemote *shared, GArray *news) {
    for (size_t i = 0; i < news->len; i++) {
        LogEntry entry = g_array_index(news, LogEntry, i);
        entry.number = ++shared->last_number;
        entry.url = g_strdup(entry.url);
        entry.message = g_strdup(entry.message);
        g_array_append_val(shared->log, entry);
    }
    g_array_set_size(news, 0);
    if (shared->log->len > REMEMBERED_ENTRIES)
        g_array_remove_range(shared->log, 0, shared->log->len - REMEMBERED_ENTRIES);
}

static Snapshot *merge_workers(SharedRemote *shared, const SnapshotQuery *query, GError **error) {
    g_autoptr(Snapshot) whole = Stopped_snapshot(shared->reader, query, error);
    shared->merging = whole;
    if (!whole || !StoreReader_workers(shared->reader, merge_worker, shared, error))
        return NULL;
    Merge_finish(whole, query);
    remember_log(shared, whole->log);
    for (size_t i = 0; (query->parts & WITH_LOG) && i < shared->log->len; i++) {
        const LogEntry *entry = &g_array_index(shared->log, LogEntry, i);
        if (entry->number > query->log_after)
            Snapshot_add_entry(whole, entry);
    }
    return g_steal_pointer(&whole);
}

static Snapshot *take_snapshot(Remote *remote, const SnapshotQuery *query, GError **error) {
    SharedRemote *shared = (SharedRemote *)remote;
    pthread_mutex_lock(&shared->lock);
    Snapshot *snapshot = merge_workers(shared, query, error);
    pthread_mutex_unlock(&shared->lock);
    return snapshot;
}

static bool refuse_secret(const char *what, GError **error) {
    return Error_set(error, ERROR_USAGE,
                     "%s holds a secret, and commands reach workers through the database; "
                     "give it to `crawltop resume` on each worker instead",
                     what);
}

static bool check_value(const char *name, const char *value, GError **error) {
    g_autoptr(Settings) trial = Settings_new();
    return Settings_set(trial, name, value, error);
}

static bool check_setting(const char *name, const char *value, GError **error) {
    bool is_step = g_str_equal(name, "concurrency") && (*value == '+' || *value == '-');
    g_autoptr(Settings) trial = Settings_new();
    if (!Settings_set(trial, name, value + is_step, error))
        return false;
    const Option *option = Option_find(name);
    if (!option || !Option_is(option, TRAIT_LIVE))
        return Error_set(error, ERROR_USAGE, "--%s cannot change while the crawl runs", name);
    g_autofree char *job = Settings_to_job(trial, true);
    g_autoptr(Settings) without = Settings_new();
    g_autofree char *secrets = Settings_missing_secrets(without, job);
    return !secrets || refuse_secret(secrets, error);
}

static bool check_url(const char *url, GError **error) {
    if (g_regex_match_simple("^\\s*(\\w+:[/\\\\]*)?[^/?#]*@", url, G_REGEX_RAW, 0))
        return refuse_secret("the URL", error);
    return true;
}

static bool check_retry(const char *what, GError **error) {
    Reason reason;
    if (!what || Reason_parse(what, &reason))
        return true;
    if (!strpbrk(what, ".:/"))
        return Error_set(error, ERROR_USAGE, "\"%s\" is neither a URL nor a reason", what);
    return check_url(what, error);
}

static bool check_host_action(const char *action, const char *value, GError **error) {
    if (!value && g_strv_contains((const char *const[]){"hold", "release", "drop", NULL}, action))
        return true;
    if (value && (g_str_equal(action, "cap") || g_str_equal(action, "rate")))
        return check_value(g_str_equal(action, "cap") ? "per-host" : "rate", value, error);
    return Error_set(error, ERROR_USAGE, "a host takes hold, release, drop, cap N or rate N");
}

// Workers send no answer, so what they would refuse is refused here.
static bool check_command(const Command *command, GError **error) {
    const char *const *words = command->words;
    switch (command->kind) {
    case COMMAND_SET:
        return check_setting(words[0], words[1], error);
    case COMMAND_EXCLUDE:
        return check_value("exclude", words[0], error);
    case COMMAND_ADD:
    case COMMAND_CANCEL:
        return check_url(words[0], error);
    case COMMAND_RETRY:
        return check_retry(words[0], error);
    case COMMAND_HOST:
        return check_host_action(words[1], words[2], error);
    default:
        return true;
    }
}

static void count_worker(G_GNUC_UNUSED const char *name, G_GNUC_UNUSED const char *snapshot,
                         void *count) {
    ++*(unsigned *)count;
}

static bool send_command(Remote *remote, const Command *command, char **reply, GError **error) {
    SharedRemote *shared = (SharedRemote *)remote;
    if (!check_command(command, error))
        return false;
    g_autofree char *json = Command_to_json(command);
    if (!g_utf8_validate(json, -1, NULL))
        return Error_set(error, ERROR_USAGE, "a command for a shared crawl must be UTF-8");
    unsigned workers = 0;
    pthread_mutex_lock(&shared->lock);
    bool sent = StoreReader_workers(shared->reader, count_worker, &workers, error) &&
                (workers ? StoreReader_broadcast(shared->reader, json, error)
                         : Stopped_refuse(&shared->place, error));
    pthread_mutex_unlock(&shared->lock);
    if (sent)
        *reply = g_strdup_printf("sent to %u worker%s", workers, workers == 1 ? "" : "s");
    return sent;
}

static void close_remote(Remote *remote) {
    SharedRemote *shared = (SharedRemote *)remote;
    StoreReader_close(shared->reader);
    g_array_unref(shared->log);
    g_hash_table_unref(shared->logged_until);
    g_free((char *)shared->place.path);
    g_free((char *)shared->place.name);
    g_free(shared);
}

Remote *SharedRemote_new(const StorePlace *place, StoreReader *reader) {
    SharedRemote *shared = g_new(SharedRemote, 1);
    *shared = (SharedRemote){
        .remote = {take_snapshot, send_command, close_remote},
        .place = {g_strdup(place->path), g_strdup(place->name)},
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .reader = reader,
        .log = g_array_new(FALSE, FALSE, sizeof(LogEntry)),
        .logged_until = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    g_array_set_clear_func(shared->log, clear_entry);
    return &shared->remote;
}
