// What the commands that take a CRAWL need from it before they begin.
#pragma once

#include "settings/settings.h"
#include "store/reader.h"

typedef struct {
    char *job;          // its settings as stored
    Settings *former;   // the same, read
    Settings *settings; // with the command line's in their place
    Totals totals;
} Stored;

StorePlace Stored_place(const Settings *settings);

bool Stored_read(Stored *stored, const Settings *typed, GError **error);
void Stored_clear(Stored *stored);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stored, Stored_clear)
