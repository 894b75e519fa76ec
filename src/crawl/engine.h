// Runs a crawl: the network thread, and through it the workers and the keeper.
// One thread makes the calls here, but for Engine_stop and the Remote, which any may use.
#pragma once

#include "crawl/source/loader.h"
#include "monitor/remote.h"

typedef struct Engine Engine;

typedef enum { START_NEW, START_RESUME, START_REFRESH } StartKind;

typedef enum {
    END_COMPLETE,
    END_MAX_PAGES,
    END_MAX_TIME,
    END_STOPPED,
    END_FAILED,
} EndKind;

typedef struct {
    StartKind kind;
    Store *store;
    StorePlace place;
    GHashTable *facts;      // of a stored crawl, or NULL
    const Settings *former; // likewise
    bool names_lists;       // its new options include --input
    LoadListener listener;
} EngineStart;

typedef struct {
    bool lingers; // when the work is done, wait for commands until stopped
    // On the network thread: each time that a lingering crawl's work is done and stored, and when
    // the engine ends.
    void (*finished)(void *context);
    void (*ended)(void *context);
    void *context;
} EngineWatcher;

typedef struct {
    EndKind kind;
    const GError *error;      // with END_FAILED
    const Settings *settings; // as they now are
    Totals totals;
    Micros elapsed;
    const GPtrArray *remarks; // lines for the summary
    bool refreshed;
} EngineEnd;

// Checks the settings, touching nothing. Faults are ERROR_USAGE.
Engine *Engine_new(const Settings *settings, GError **error);
// Ends an engine that was never started, so that nobody waits for it. Else it does nothing.
void Engine_close(Engine *engine);
// Call it after Engine_close, and after the store is closed, which may still hold results.
void Engine_free(Engine *engine);

// Stores the settings and lists. The store is then the engine's until Engine_wait returns.
bool Engine_prepare(Engine *engine, const EngineStart *start, GError **error);
void Engine_start(Engine *engine, EngineWatcher watcher);
// Requests in flight go back to the queue. With `why`, the crawl has failed.
void Engine_stop(Engine *engine, const GError *why);
// Returns once all is stored. What it points to lasts as long as the engine.
EngineEnd Engine_wait(Engine *engine);

Remote *Engine_remote(Engine *engine);
