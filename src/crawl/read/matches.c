#include "crawl/read/matches.h"

#include "crawl/facts.h"

#include <pthread.h>

struct Matches {
    pthread_mutex_t lock;
    GHashTable *matched; // labels
    GHashTable *missed;  // from label to hint, which may be NULL
};

Matches *Matches_new(void) {
    Matches *matches = g_new(Matches, 1);
    pthread_mutex_init(&matches->lock, NULL);
    matches->matched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    matches->missed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return matches;
}

void Matches_free(Matches *matches) {
    pthread_mutex_destroy(&matches->lock);
    g_hash_table_unref(matches->matched);
    g_hash_table_unref(matches->missed);
    g_free(matches);
}

void Matches_add(Matches *matches, const PageReader *reader) {
    pthread_mutex_lock(&matches->lock);
    for (size_t i = 0; i < PageReader_selector_count(reader); i++) {
        SelectorReport report = PageReader_report(reader, i);
        if (report.matched)
            g_hash_table_add(matches->matched, g_strdup(report.label));
        else if (report.tried && !g_hash_table_lookup(matches->missed, report.label))
            g_hash_table_insert(matches->missed, g_strdup(report.label), g_strdup(report.hint));
    }
    pthread_mutex_unlock(&matches->lock);
}

void Matches_learn(Matches *matches, const char *key) {
    const char *label = Fact_suffix(key, FACT_MATCHED);
    pthread_mutex_lock(&matches->lock);
    if (label)
        g_hash_table_add(matches->matched, g_strdup(label));
    pthread_mutex_unlock(&matches->lock);
}

static void save_label(void *label, void *value, void *store) {
    (void)value;
    g_autofree char *key = g_strconcat(FACT_MATCHED, label, NULL);
    Store_put_fact(store, key, "yes");
}

void Matches_save(Matches *matches, Store *store) {
    pthread_mutex_lock(&matches->lock);
    g_hash_table_foreach(matches->matched, save_label, store);
    pthread_mutex_unlock(&matches->lock);
}

GPtrArray *Matches_misses(Matches *matches, const PageReader *current) {
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    pthread_mutex_lock(&matches->lock);
    for (size_t i = 0; i < PageReader_selector_count(current); i++) {
        const char *label = PageReader_report(current, i).label;
        void *hint;
        if (!g_hash_table_contains(matches->matched, label) &&
            g_hash_table_lookup_extended(matches->missed, label, NULL, &hint))
            g_ptr_array_add(
                lines, g_strconcat(label, " matched on no page", hint ? ": " : NULL, hint, NULL));
    }
    pthread_mutex_unlock(&matches->lock);
    return lines;
}
