// What the destinations of an export need to know of the crawl before its first record. Once taken,
// any thread may read it.
#pragma once

#include "settings/settings.h"
#include "store/reader.h"

typedef struct {
    const StorePlace *place; // set by the caller
    uint64_t records, failures;
    uint64_t last_sequence;
    bool refreshed;
    GPtrArray *fields;       // their names
    GHashTable *linked_from; // only `with_links`
} Survey;

// Clear it even if this fails.
bool Survey_take(Survey *survey, const Settings *settings, bool with_links, GError **error);
void Survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, Survey_clear)
