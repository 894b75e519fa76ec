#include "ui/work/watch.h"

#include "settings/ini.h"

#include <string.h>

#define FAST_PACE (250 * MILLISECOND)
#define SLOW_PACE SECOND
#define STIR_LASTS (2 * SECOND)
#define SETTINGS_LAST (2 * SECOND)
#define PATIENCE (3 * SECOND)

typedef struct {
    Errand errand;
    Watch *watch;
    Remote *crawl;
    SnapshotQuery query;
    Snapshot *snapshot;
} Look;

static SnapshotQuery copy_query(const SnapshotQuery *query) {
    SnapshotQuery copy = *query;
    copy.host = g_strdup(query->host);
    copy.host_filter = g_strdup(query->host_filter);
    return copy;
}

static void clear_query(SnapshotQuery *query) {
    g_free((char *)query->host);
    g_free((char *)query->host_filter);
}

static bool same_query(const SnapshotQuery *a, const SnapshotQuery *b) {
    return a->parts == b->parts && a->request == b->request && !g_strcmp0(a->host, b->host) &&
           !g_strcmp0(a->host_filter, b->host_filter);
}

void Watch_init(Watch *watch, Crew *crew, Remote *crawl) {
    *watch = (Watch){.crew = crew,
                     .crawl = crawl,
                     .latest = Snapshot_new(),
                     .settings = Settings_new(),
                     .stale = true,
                     .answered_at = g_get_monotonic_time()};
}

void Watch_clear(Watch *watch) {
    Watch_freeze(watch, false);
    Snapshot_free(watch->latest);
    Settings_free(watch->settings);
    g_free(watch->job);
    g_free(watch->fault);
    clear_query(&watch->asked);
}

const Snapshot *Watch_shown(const Watch *watch) {
    return watch->frozen ? watch->frozen : watch->latest;
}

void Watch_freeze(Watch *watch, bool frozen) {
    if (watch->frozen && watch->frozen != watch->latest)
        Snapshot_free(watch->frozen);
    watch->frozen = frozen ? watch->latest : NULL;
    watch->frozen_parts = watch->latest_parts;
}

static void set_fault(Watch *watch, const char *fault) {
    g_free(watch->fault);
    watch->fault = g_strdup(fault);
}

// A file that one setting names may be out of this process's reach; the others still count.
static bool set_if_possible(const char *name, const char *value, void *settings,
                            G_GNUC_UNUSED GError **error) {
    Settings_set(settings, name, value ? value : "yes", NULL);
    return true;
}

static void adopt_settings(Watch *watch, const char *job) {
    if (!job || !g_strcmp0(job, watch->job))
        return;
    g_autoptr(Settings) before = watch->settings;
    watch->settings = Settings_new();
    Ini_read(job, strlen(job), "", set_if_possible, watch->settings, NULL);
    g_autofree char *old_fields = Settings_show(before, "field");
    g_autofree char *new_fields = Settings_show(watch->settings, "field");
    watch->fields_changed |= watch->job && g_strcmp0(old_fields, new_fields) != 0;
    g_free(watch->job);
    watch->job = g_strdup(job);
}

static void adopt(Watch *watch, Snapshot *snapshot, unsigned parts) {
    if (memcmp(&snapshot->totals, &watch->latest->totals, sizeof(Totals)) != 0)
        watch->changed_at = watch->answered_at;
    if (watch->latest != watch->frozen)
        Snapshot_free(watch->latest);
    watch->latest = snapshot;
    watch->latest_parts = parts;
    watch->has_answer = true;
    if (!watch->frozen)
        watch->shown_at = g_get_real_time();
    adopt_settings(watch, snapshot->settings);
    if (watch->frozen && (parts & ~watch->frozen_parts))
        Watch_freeze(watch, true); // another view needs what the frozen one lacks
}

static void take_look(Errand *errand, G_GNUC_UNUSED StoreReader *reader) {
    Look *look = (Look *)errand;
    look->snapshot = look->crawl->snapshot(look->crawl, &look->query, &errand->error);
}

static void finish_look(Errand *errand) {
    Look *look = (Look *)errand;
    Watch *watch = look->watch;
    watch->outstanding--;
    watch->is_new = true;
    watch->answered_at = g_get_monotonic_time();
    set_fault(watch, errand->error ? errand->error->message : NULL);
    if (look->snapshot)
        adopt(watch, g_steal_pointer(&look->snapshot),
              look->query.parts & ~(unsigned)WITH_SETTINGS);
}

static void release_look(Errand *errand) {
    Look *look = (Look *)errand;
    g_clear_pointer(&look->snapshot, Snapshot_free);
    clear_query(&look->query);
}

static void send_look(Watch *watch, const SnapshotQuery *query, bool awaited, Micros now) {
    Look *look = g_new0(Look, 1);
    *look = (Look){{take_look, finish_look, release_look, .awaited = awaited},
                   watch,
                   watch->crawl,
                   copy_query(query),
                   NULL};
    if (watch->stale || now - watch->settings_at > SETTINGS_LAST) {
        look->query.parts |= WITH_SETTINGS;
        watch->settings_at = now;
    }
    clear_query(&watch->asked);
    watch->asked = copy_query(query);
    watch->stale = false;
    watch->outstanding++;
    watch->ticked_at = now;
    Crew_post(watch->crew, LANE_CRAWL, &look->errand);
}

void Watch_ask(Watch *watch, const SnapshotQuery *query) {
    Micros now = g_get_monotonic_time();
    bool urgent = watch->stale || !same_query(query, &watch->asked);
    bool due = now >= Watch_next_tick(watch);
    if (urgent ? watch->outstanding < 2 : due && watch->outstanding == 0) {
        if (watch->outstanding == 0)
            watch->answered_at = now;
        send_look(watch, query, urgent, now);
    } else if (due) {
        watch->ticked_at = now;
        watch->is_new = true;
        if (now - watch->answered_at > PATIENCE)
            set_fault(watch, "the crawl does not answer");
    }
}

Micros Watch_next_tick(const Watch *watch) {
    const Snapshot *crawl = watch->latest;
    bool moving = crawl->state == CRAWL_RUNNING || crawl->active > 0 ||
                  watch->ticked_at < MAX(watch->stirred_at, watch->changed_at) + STIR_LASTS;
    return watch->ticked_at + (moving ? FAST_PACE : SLOW_PACE);
}

void Watch_stir(Watch *watch) {
    watch->stirred_at = g_get_monotonic_time();
}

void Watch_expect_change(Watch *watch) {
    watch->stale = true;
    watch->changed_at = g_get_monotonic_time();
}
