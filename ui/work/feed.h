// Rows from the store, kept fresh. They are read in slices off the dashboard's thread, and read
// again no more often than keeps the cost to a small share of a core.
#pragma once

#include "ui/work/watch.h"

// Adds the next rows, about `limit` at most. It runs on the store's lane.
typedef bool (*FeedReader)(StoreReader *reader, const RecordQuery *query, RecordCursor *cursor,
                           size_t limit, GPtrArray *rows, GError **error);

typedef struct {
    GPtrArray *rows;  // they last until the next Crew_collect or Feed_ask
    bool is_complete; // a whole reading of this query has been made
    bool has_more;    // it stopped at the limit
    char *fault;      // or NULL

    Watch *watch;
    FeedReader read;
    GDestroyNotify free_row;
    RecordQuery query;
    size_t limit;
    GPtrArray *arriving; // a reading under way; during the first, `rows` itself
    RecordCursor cursor;
    Errand *slice;
    Micros began_at, ended_at, cost;
} Feed;

void Feed_init(Feed *feed, Watch *watch, FeedReader read, GDestroyNotify free_row);
void Feed_clear(Feed *feed);
// Says which rows are wanted, and reads on. Call it on every turn while they are on show.
void Feed_ask(Feed *feed, const RecordQuery *query, size_t limit);

#define FEED_READING "Reading the crawl..."
// What to say in place of rows: a fault, that they are being read, or else `if_none`.
const char *Feed_excuse(const Feed *feed, const char *if_none);
