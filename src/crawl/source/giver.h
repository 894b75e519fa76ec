// Turns what the user gave into URLs of the crawl. A giver belongs to whichever thread has the
// store.
#pragma once

#include "crawl/rules.h"
#include "crawl/scope.h"

// Files list given URLs by position: typed URLs, then lists, then those added while it ran.
#define POSITION_TYPED(number, index) ((uint64_t)(number) << 32 | (index))
#define POSITION_LISTED(number, index) (UINT64_C(1) << 60 | (uint64_t)(number) << 40 | (index))
#define POSITION_ADDED(real_time) (UINT64_C(1) << 61 | (uint64_t)(real_time))

typedef struct {
    Store *store;
    Scope *scope;
    Rules *rules;
    GPtrArray *drops; // GRegex; given URLs that match are left out
    GString *url;     // the last one given
} Giver;

void Giver_init(Giver *giver, Store *store, Scope *scope, Rules *rules);
void Giver_clear(Giver *giver);

// `login` may be NULL. `typed` URLs are few, so their folders are kept for a later --scope path.
void Giver_give(Giver *giver, const char *clean_url, const char *login, bool typed,
                uint64_t position);
void Giver_give_sitemap(Giver *giver, const char *clean_url, const char *login);

// Appends the clean form of a typed URL to `url`. An error does not show its password.
bool Giver_clean(const char *typed, GString *url, char **login, GError **error);
