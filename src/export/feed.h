// Carries records from the store to one writer, in batches, on a thread of its own: a destination
// that stalls holds up no other. Call it from one thread.
#pragma once

#include "export/extractor.h"
#include "export/writer.h"
#include "store/reader.h"

typedef struct Feed Feed;

// All of it must outlive the feed.
typedef struct {
    Writer *writer;
    RecordQuery query;
    RecordCursor start;
    Extractor *extractor; // optional
    bool follows;         // waits for more records until Feed_finish
    // Optional, on the feed's thread, if it fails while following.
    void (*closed)(const GError *why, void *context);
    void *context;
} FeedPlan;

typedef struct {
    uint64_t rows;           // rows or files written; a URL that came again counts once
    uint64_t pages_left_out; // `ok`, and not only checked, but gave no row or file
} FeedTally;

// Takes over `reader`.
Feed *Feed_start(StoreReader *reader, const FeedPlan *plan);
// Makes it end once it has caught up.
void Feed_finish(Feed *feed);
// Makes it end soon, and fail, unless it has ended.
void Feed_abandon(Feed *feed);
// The same, if a pipe or a server has kept one batch waiting for `patience`.
void Feed_abandon_if_stalled(Feed *feed, Micros patience);
// Whether it ends within `patience`.
bool Feed_wait(Feed *feed, Micros patience);
uint64_t Feed_records_read(const Feed *feed);
// Waits for its end, and frees it.
bool Feed_close(Feed *feed, FeedTally *tally, GError **error);
