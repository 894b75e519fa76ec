// The threads that wait for the crawl and the store, so that the dashboard's own thread never
// does. Its functions are for the dashboard's thread; only an errand's `work` runs elsewhere.
#pragma once

#include "store/reader.h"

#include <stdatomic.h>

// Each lane runs its errands one by one, in order, on a thread of its own.
typedef enum { LANE_CRAWL, LANE_STORE, LANE_SEARCH, LANE_EXPORT, LANE_COUNT } Lane;

// The first member of something from g_new0, which the crew frees.
typedef struct Errand Errand;
struct Errand {
    // `reader` is the lane's own, and NULL in LANE_CRAWL. Not called if the store will not open.
    void (*work)(Errand *errand, StoreReader *reader);
    void (*finish)(Errand *errand);  // back on the dashboard's thread
    void (*release)(Errand *errand); // optional: frees its members
    bool awaited;                    // what the next key means may depend on it
    atomic_bool abandoned;           // its sender sets this when it no longer wants `finish`
    GError *error;
};

typedef struct Crew Crew;

// `place` must outlive it. A byte is written to `wake` when an errand is ready to be collected.
Crew *Crew_new(const StorePlace *place, int wake);
// Lets the errands that were posted run, without finishing them.
void Crew_free(Crew *crew);

void Crew_post(Crew *crew, Lane lane, Errand *errand);
// Finishes the errands that have run. True if one of them was awaited.
bool Crew_collect(Crew *crew);
// Since when some errand has been awaited without a break, or 0 if none is.
Micros Crew_awaited_since(const Crew *crew);

// Abandons `*errand`, if there is one, and forgets it.
void Errand_abandon(Errand **errand);
// Makes a reader of the pipe wake. Any thread.
void Crew_ring(int wake);
