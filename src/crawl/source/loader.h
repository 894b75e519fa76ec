// Stores the URLs of the user's lists before the crawl starts, on the calling thread.
#pragma once

#include "crawl/source/giver.h"

typedef enum {
    LISTS_NEW,       // just named by the user: all must be read
    LISTS_RESUMED,   // read the files that were not stored to their end
    LISTS_REFRESHED, // read all files that are still there
} ListsAre;

typedef struct {
    void (*progress)(const char *name, uint64_t urls, void *context);
    void (*warn)(const char *message, void *context);
    void *context;
} LoadListener;

typedef struct {
    Giver *giver;
    GHashTable *facts; // the crawl's
    ListsAre lists;
    LoadListener listener;
    void (*heard)(StoreNews *news, void *context); // takes what each sync brings
    void *context;
} Loader;

bool Loader_load(const Loader *loader, GError **error);
