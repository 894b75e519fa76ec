// The pages that unsettled URLs were found on, looked up as they are drawn. For the dashboard's
// thread.
#pragma once

#include "ui/work/crew.h"

typedef struct {
    Crew *crew;
    GHashTable *known; // from UrlId to a URL or NULL
    Micros swept_at;
} Referrers;

void Referrers_init(Referrers *referrers, Crew *crew);
void Referrers_clear(Referrers *referrers);
// NULL if there is none, or until the store has answered. It lasts until the next call.
const char *Referrers_find(Referrers *referrers, UrlId id);
