#include "cli/stored.h"

#include "base/error.h"

StorePlace Stored_place(const Settings *settings) {
    return (StorePlace){settings->db, settings->name};
}

bool Stored_read(Stored *stored, const Settings *typed, GError **error) {
    StorePlace place = Stored_place(typed);
    g_autofree char *shown = StorePlace_show(&place);
    g_autoptr(StoreReader) reader = StoreReader_open(&place, error);
    if (!reader || !StoreReader_totals(reader, &stored->totals, error))
        return false;
    g_autoptr(GHashTable) facts = StoreReader_facts(reader, FACT_SETTINGS, error);
    if (!facts)
        return false;
    stored->job = g_strdup(g_hash_table_lookup(facts, FACT_SETTINGS));
    if (!stored->job)
        return Error_set(error, ERROR_USAGE,
                         "%s was stopped before anything was stored; remove it and start again",
                         shown);
    stored->former = Settings_new();
    if (!Settings_read_job(stored->former, stored->job, strlen(stored->job), shown, error))
        return false;
    stored->settings = Settings_copy(stored->former);
    Settings_override(stored->settings, typed);
    return true;
}

void Stored_clear(Stored *stored) {
    g_free(stored->job);
    g_clear_pointer(&stored->former, Settings_free);
    g_clear_pointer(&stored->settings, Settings_free);
}
