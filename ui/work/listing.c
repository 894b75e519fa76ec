#include "ui/work/listing.h"

#include "ui/work/query.h"

#define COMMITS_LAG (500 * MILLISECOND)

enum { SLICE_ROWS = 500 };

typedef struct {
    Errand errand;
    Listing *listing;
    ListingReader read;
    RecordQuery query;
    RecordCursor cursor;
    size_t limit;
    GPtrArray *rows;
    Micros cost;
} Slice;

void Listing_init(Listing *listing, Watch *watch, ListingReader read, GDestroyNotify free_row) {
    *listing = (Listing){.rows = g_ptr_array_new_with_free_func(free_row),
                         .watch = watch,
                         .read = read,
                         .free_row = free_row};
}

static void stop_reading(Listing *listing) {
    Errand_abandon(&listing->slice);
    g_clear_pointer(&listing->arriving, g_ptr_array_unref);
}

void Listing_clear(Listing *listing) {
    stop_reading(listing);
    g_ptr_array_unref(listing->rows);
    Query_clear(&listing->query);
    g_free(listing->fault);
}

static void read_slice(Errand *errand, StoreReader *reader) {
    Slice *slice = (Slice *)errand;
    Micros began = g_get_monotonic_time();
    slice->read(reader, &slice->query, &slice->cursor, slice->limit, slice->rows, &errand->error);
    slice->cost = g_get_monotonic_time() - began;
}

static void finish_slice(Errand *errand) {
    Slice *slice = (Slice *)errand;
    Listing *listing = slice->listing;
    listing->slice = NULL;
    listing->cursor = slice->cursor;
    listing->cost += slice->cost;
    listing->ended_at = g_get_monotonic_time();
    g_free(listing->fault);
    listing->fault = errand->error ? g_strdup(errand->error->message) : NULL;
    g_ptr_array_extend_and_steal(listing->arriving, g_steal_pointer(&slice->rows));
    if (!listing->is_complete) {
        listing->version++;
        Watch_stir(listing->watch);
    }

    if (listing->fault) {
        stop_reading(listing);
    } else if (listing->cursor.at_end || listing->arriving->len >= listing->limit) {
        g_ptr_array_unref(listing->rows);
        listing->rows = g_steal_pointer(&listing->arriving);
        listing->has_more = !listing->cursor.at_end;
        listing->is_complete = true;
        listing->version++;
    }
}

static void release_slice(Errand *errand) {
    Slice *slice = (Slice *)errand;
    Query_clear(&slice->query);
    g_clear_pointer(&slice->rows, g_ptr_array_unref);
}

static void send_slice(Listing *listing, bool awaited) {
    Slice *slice = g_new0(Slice, 1);
    *slice = (Slice){{read_slice, finish_slice, release_slice, .awaited = awaited},
                     .listing = listing,
                     .read = listing->read,
                     .query = Query_copy(&listing->query),
                     .cursor = listing->cursor,
                     .limit = MIN(listing->limit - listing->arriving->len, SLICE_ROWS),
                     .rows = g_ptr_array_new_with_free_func(listing->free_row)};
    listing->slice = &slice->errand;
    Crew_post(listing->watch->crew, LANE_STORE, listing->slice);
}

static void start_reading(Listing *listing, bool awaited) {
    stop_reading(listing);
    if (!listing->is_complete) {
        g_ptr_array_set_size(listing->rows, 0);
        listing->version++;
    }
    listing->arriving = listing->is_complete ? g_ptr_array_new_with_free_func(listing->free_row)
                                             : g_ptr_array_ref(listing->rows);
    listing->cursor = (RecordCursor){0};
    listing->began_at = g_get_monotonic_time();
    listing->cost = 0;
    send_slice(listing, awaited);
}

// Data is also revised without a sign in the totals, so even a quiet store is read again.
static Micros rest_needed(const Listing *listing) {
    if (listing->began_at < listing->watch->changed_at + COMMITS_LAG)
        return MAX(listing->cost * 20, 200 * MILLISECOND);
    return MAX(listing->cost * 500, 900 * MILLISECOND);
}

void Listing_ask(Listing *listing, const RecordQuery *query, size_t limit) {
    bool is_other = listing->limit == 0 || !Query_equal(query, &listing->query);
    bool wants_more = limit > listing->limit && listing->has_more;
    Micros rested = g_get_monotonic_time() - listing->ended_at;
    listing->limit = limit;
    if (is_other) {
        Query_clear(&listing->query);
        listing->query = Query_copy(query);
        listing->is_complete = listing->has_more = false;
        start_reading(listing, true);
    } else if (listing->arriving) {
        if (!listing->slice && listing->arriving->len < limit)
            send_slice(listing, false);
        else if (!listing->slice)
            start_reading(listing, false);
    } else if (wants_more || (!listing->watch->frozen && rested >= rest_needed(listing))) {
        // After a spell out of sight, its rows may be far behind.
        start_reading(listing, rested > 2 * rest_needed(listing) + SECOND);
    }
}

const char *Listing_excuse(const Listing *listing, const char *if_none) {
    return listing->fault ? listing->fault : listing->is_complete ? if_none : LISTING_READING;
}
