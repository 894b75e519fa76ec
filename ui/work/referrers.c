#include "ui/work/referrers.h"

enum { MOST_KNOWN = 2000 };

typedef struct {
    Errand errand;
    GHashTable *known;
    UrlId id;
    char *url;
} Lookup;

void Referrers_init(Referrers *referrers, Crew *crew) {
    *referrers = (Referrers){crew, g_hash_table_new_full(NULL, NULL, NULL, g_free), 0};
}

void Referrers_clear(Referrers *referrers) {
    g_hash_table_unref(referrers->known);
}

static void look_up(Errand *errand, StoreReader *reader) {
    Lookup *lookup = (Lookup *)errand;
    lookup->url = StoreReader_referrer(reader, lookup->id);
}

static void remember(Errand *errand) {
    Lookup *lookup = (Lookup *)errand;
    g_hash_table_insert(lookup->known, GUINT_TO_POINTER(lookup->id), g_steal_pointer(&lookup->url));
}

static void release(Errand *errand) {
    g_free(((Lookup *)errand)->url);
}

static gboolean is_unknown(G_GNUC_UNUSED void *id, void *url, G_GNUC_UNUSED void *context) {
    return url == NULL;
}

const char *Referrers_find(Referrers *referrers, UrlId id) {
    // A URL can be in flight before the link to it is committed, so "none" is asked again.
    Micros now = g_get_monotonic_time();
    if (now > referrers->swept_at + SECOND) {
        g_hash_table_foreach_remove(referrers->known, is_unknown, NULL);
        referrers->swept_at = now;
    }
    void *url = NULL;
    if (id == 0 || g_hash_table_lookup_extended(referrers->known, GUINT_TO_POINTER(id), NULL, &url))
        return url;
    if (g_hash_table_size(referrers->known) >= MOST_KNOWN)
        g_hash_table_remove_all(referrers->known);
    g_hash_table_insert(referrers->known, GUINT_TO_POINTER(id), NULL);
    Lookup *lookup = g_new0(Lookup, 1);
    *lookup = (Lookup){{look_up, remember, .release = release}, referrers->known, id, NULL};
    Crew_post(referrers->crew, LANE_STORE, &lookup->errand);
    return NULL;
}
