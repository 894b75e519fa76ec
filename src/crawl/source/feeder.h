// Gives the typed URLs to the store, expanding patterns only as fast as the crawl uses them. Its
// cursors are stored with the URLs, so a resumed crawl goes on where it was. It belongs to
// whichever thread has the store.
#pragma once

#include "crawl/source/giver.h"

typedef struct Feeder Feeder;

// Checks the typed URLs and sitemaps, changing nothing. A bad one is ERROR_USAGE.
Feeder *Feeder_new(const Settings *settings, GError **error);
void Feeder_free(Feeder *feeder);

// Takes in a stored fact, if it is a cursor.
void Feeder_learn(Feeder *feeder, const char *key, const char *value);

// Gives the sitemaps, and the scope and logins of all typed URLs. Call it once, before feeding.
void Feeder_begin(Feeder *feeder, Giver *giver);
// Notes how much each host has left.
void Feeder_hear(Feeder *feeder, const StoreNews *news);
// Gives more URLs to the hosts that are running low. False if none was.
bool Feeder_feed(Feeder *feeder, Giver *giver);

uint64_t Feeder_remaining(const Feeder *feeder);
