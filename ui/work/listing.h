// Rows from the store, kept fresh. They are read in slices off the dashboard's thread, and read
// again no more often than keeps the cost to a small share of a core.
#pragma once

#include "ui/work/watch.h"

// Adds the next rows, about `limit` at most. It runs on the store's lane.
typedef bool (*ListingReader)(StoreReader *reader, const RecordQuery *query, RecordCursor *cursor,
                              size_t limit, GPtrArray *rows, GError **error);

typedef struct {
    GPtrArray *rows;  // they last until the next Crew_collect or Listing_ask
    bool is_complete; // a whole reading of this query has been made
    bool has_more;    // it stopped at the limit
    unsigned version; // rises whenever `rows` changes
    char *fault;      // or NULL

    Watch *watch;
    ListingReader read;
    GDestroyNotify free_row;
    RecordQuery query;
    size_t limit;
    GPtrArray *arriving; // a reading under way; during the first, `rows` itself
    RecordCursor cursor;
    Errand *slice;
    Micros began_at, ended_at, cost;
} Listing;

void Listing_init(Listing *listing, Watch *watch, ListingReader read, GDestroyNotify free_row);
void Listing_clear(Listing *listing);
// Says which rows are wanted, and reads on. Call it on every turn while they are on show.
void Listing_ask(Listing *listing, const RecordQuery *query, size_t limit);

#define LISTING_READING "Reading the crawl..."
// What to say in place of rows: a fault, that they are being read, or else `if_none`.
const char *Listing_excuse(const Listing *listing, const char *if_none);
