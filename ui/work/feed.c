#include "ui/work/feed.h"

#include "ui/work/query.h"

#define COMMITS_LAG (500 * MILLISECOND)

enum { SLICE_ROWS = 500 };

typedef struct {
    Errand errand;
    Feed *feed;
    FeedReader read;
    RecordQuery query;
    RecordCursor cursor;
    size_t limit;
    GPtrArray *rows;
    Micros cost;
} Slice;

void Feed_init(Feed *feed, Watch *watch, FeedReader read, GDestroyNotify free_row) {
    *feed = (Feed){.rows = g_ptr_array_new_with_free_func(free_row),
                   .watch = watch,
                   .read = read,
                   .free_row = free_row};
}

static void stop_reading(Feed *feed) {
    Errand_abandon(&feed->slice);
    g_clear_pointer(&feed->arriving, g_ptr_array_unref);
}

void Feed_clear(Feed *feed) {
    stop_reading(feed);
    g_ptr_array_unref(feed->rows);
    Query_clear(&feed->query);
    g_free(feed->fault);
}

static void read_slice(Errand *errand, StoreReader *reader) {
    Slice *slice = (Slice *)errand;
    Micros began = g_get_monotonic_time();
    slice->read(reader, &slice->query, &slice->cursor, slice->limit, slice->rows, &errand->error);
    slice->cost = g_get_monotonic_time() - began;
}

static void finish_slice(Errand *errand) {
    Slice *slice = (Slice *)errand;
    Feed *feed = slice->feed;
    feed->slice = NULL;
    feed->cursor = slice->cursor;
    feed->cost += slice->cost;
    feed->ended_at = g_get_monotonic_time();
    g_free(feed->fault);
    feed->fault = errand->error ? g_strdup(errand->error->message) : NULL;
    g_ptr_array_extend_and_steal(feed->arriving, g_steal_pointer(&slice->rows));
    if (!feed->is_complete)
        Watch_stir(feed->watch);

    if (feed->fault) {
        stop_reading(feed);
    } else if (feed->cursor.at_end || feed->arriving->len >= feed->limit) {
        g_ptr_array_unref(feed->rows);
        feed->rows = g_steal_pointer(&feed->arriving);
        feed->has_more = !feed->cursor.at_end;
        feed->is_complete = true;
    }
}

static void release_slice(Errand *errand) {
    Slice *slice = (Slice *)errand;
    Query_clear(&slice->query);
    g_clear_pointer(&slice->rows, g_ptr_array_unref);
}

static void send_slice(Feed *feed, bool awaited) {
    Slice *slice = g_new0(Slice, 1);
    *slice = (Slice){{read_slice, finish_slice, release_slice, .awaited = awaited},
                     .feed = feed,
                     .read = feed->read,
                     .query = Query_copy(&feed->query),
                     .cursor = feed->cursor,
                     .limit = MIN(feed->limit - feed->arriving->len, SLICE_ROWS),
                     .rows = g_ptr_array_new_with_free_func(feed->free_row)};
    feed->slice = &slice->errand;
    Crew_post(feed->watch->crew, LANE_STORE, feed->slice);
}

static void start_reading(Feed *feed, bool awaited) {
    stop_reading(feed);
    if (!feed->is_complete)
        g_ptr_array_set_size(feed->rows, 0);
    feed->arriving = feed->is_complete ? g_ptr_array_new_with_free_func(feed->free_row)
                                       : g_ptr_array_ref(feed->rows);
    feed->cursor = (RecordCursor){0};
    feed->began_at = g_get_monotonic_time();
    feed->cost = 0;
    send_slice(feed, awaited);
}

// Data is also revised without a sign in the totals, so even a quiet store is read again.
static Micros rest_needed(const Feed *feed) {
    if (feed->began_at < feed->watch->changed_at + COMMITS_LAG)
        return MAX(feed->cost * 20, 200 * MILLISECOND);
    return MAX(feed->cost * 500, 900 * MILLISECOND);
}

void Feed_ask(Feed *feed, const RecordQuery *query, size_t limit) {
    bool is_other = feed->limit == 0 || !Query_equal(query, &feed->query);
    bool wants_more = limit > feed->limit && feed->has_more;
    Micros rested = g_get_monotonic_time() - feed->ended_at;
    feed->limit = limit;
    if (is_other) {
        Query_clear(&feed->query);
        feed->query = Query_copy(query);
        feed->is_complete = feed->has_more = false;
        start_reading(feed, true);
    } else if (feed->arriving) {
        if (!feed->slice && feed->arriving->len < limit)
            send_slice(feed, false);
        else if (!feed->slice)
            start_reading(feed, false);
    } else if (wants_more || (!feed->watch->frozen && rested >= rest_needed(feed))) {
        // After a spell out of sight, its rows may be far behind.
        start_reading(feed, rested > 2 * rest_needed(feed) + SECOND);
    }
}

const char *Feed_excuse(const Feed *feed, const char *if_none) {
    return feed->fault ? feed->fault : feed->is_complete ? if_none : FEED_READING;
}
