#include "export/feed.h"

#include "base/error.h"
#include "base/thread.h"

#include <semaphore.h>
#include <time.h>

enum { LEAST_BATCH = 16, MOST_BATCH = 1024, BATCH_BYTES = 1 << 20 };

static const Micros POLL_GAP = 50 * MILLISECOND;
static const Micros RETRY_GAP = 500 * MILLISECOND;
// How long a finishing feed waits for a server that is away.
static const Micros LAST_PATIENCE = 10 * SECOND;

struct Feed {
    FeedPlan plan;
    pthread_t thread;
    sem_t woken, ended;
    _Atomic Micros finishing_since; // monotonic; NEVER while following
    _Atomic Micros writing_since;   // NEVER while it reads
    atomic_uint_least64_t records_read;

    // The thread's own, until it ends.
    StoreReader *reader;
    RecordCursor cursor;
    size_t batch_limit;
    GByteArray *delivered; // a bit for each UrlId
    bool saw_refresh, only_gone;
    FeedTally tally;
    GError *error;
};

static bool wait_for(sem_t *semaphore, Micros patience) {
    Micros until = g_get_monotonic_time() + patience;
    return sem_clockwait(semaphore, CLOCK_MONOTONIC,
                         &(struct timespec){until / SECOND, until % SECOND * 1000}) == 0;
}

static bool was_delivered(const Feed *feed, UrlId id) {
    return id / 8 < feed->delivered->len && (feed->delivered->data[id / 8] >> id % 8 & 1);
}

static void deliver(Feed *feed, const Record *record, GBytes *body) {
    Writer *writer = feed->plan.writer;
    size_t rows = writer->operations->add(writer, record, body);
    bool is_page = record->traits & (TRAIT_FOLLOW | TRAIT_EXTRACT);
    feed->tally.pages_left_out += rows == 0 && record->outcome == OUTCOME_OK && is_page;
    if (rows == 0 || was_delivered(feed, record->id))
        return;
    while (feed->delivered->len <= record->id / 8)
        g_byte_array_append(feed->delivered, (const guint8[256]){0}, 256);
    feed->delivered->data[record->id / 8] |= (guint8)(1U << record->id % 8);
    feed->tally.rows += rows;
}

static void visit(const Record *record, const void *packed, size_t length, void *context) {
    Feed *feed = context;
    feed->records_read++;
    feed->saw_refresh |= record->change != CHANGE_NONE;
    if (feed->only_gone && (record->change != CHANGE_GONE || was_delivered(feed, record->id)))
        return;
    g_autoptr(GBytes) body = packed ? g_bytes_new(packed, length) : NULL;
    if (feed->plan.extractor)
        Extractor_add(feed->plan.extractor, record, body);
    else
        deliver(feed, record, body);
}

static bool read_batch(Feed *feed, GError **error) {
    if (!StoreReader_records(feed->reader, &feed->plan.query, &feed->cursor, feed->batch_limit,
                             visit, feed, error))
        return false;
    // Large records come in small batches, since PostgreSQL sends all that is asked for at once.
    if (feed->cursor.bytes > BATCH_BYTES)
        feed->batch_limit = MAX(feed->batch_limit / 2, LEAST_BATCH);
    else if (!feed->cursor.at_end)
        feed->batch_limit = MIN(feed->batch_limit * 2, MOST_BATCH);
    const Record *record;
    GBytes *body;
    while (feed->plan.extractor &&
           (record = Extractor_next(feed->plan.extractor, feed->cursor.at_end, &body)))
        deliver(feed, record, body);
    return true;
}

static bool write_batch(Feed *feed, GError **error) {
    return feed->plan.writer->operations->flush(feed->plan.writer, error);
}

// Repeats a step while a server is away: for ever while following, and then for a while.
static bool persist(Feed *feed, bool (*step)(Feed *feed, GError **error)) {
    const Writer *writer = feed->plan.writer;
    Micros away_since = NEVER;
    while (!writer->abandoned) {
        Micros started = g_get_monotonic_time();
        if (step(feed, &feed->error)) {
            if (away_since != NEVER)
                Log_write(LOG_INFO, NULL, "writing %s again", writer->label);
            return true;
        }
        if (!g_error_matches(feed->error, CRAWLTOP_ERROR, ERROR_AWAY))
            return false;
        if (away_since == NEVER)
            Log_write(LOG_WARNING, NULL, "%s; trying again", feed->error->message);
        away_since = MIN(away_since, started);
        Micros finishing_since = feed->finishing_since;
        if (g_get_monotonic_time() - LAST_PATIENCE > MAX(away_since, finishing_since))
            return false;
        g_clear_error(&feed->error);
        wait_for(&feed->woken, RETRY_GAP);
    }
    return Writer_fail(writer, &feed->error, ERROR_FAILURE, "it was interrupted");
}

static bool pump(Feed *feed) {
    for (;;) {
        // Before reading: what was stored before Feed_finish is then sure to be read.
        bool finishing = feed->finishing_since != NEVER;
        feed->writing_since = NEVER;
        if (!persist(feed, read_batch))
            return false;
        feed->writing_since = g_get_monotonic_time();
        if (!persist(feed, write_batch))
            return false;
        if (feed->cursor.at_end && finishing)
            return true;
        if (feed->cursor.at_end)
            wait_for(&feed->woken, POLL_GAP);
    }
}

// A refresh marks a page that is no longer linked as gone without storing it anew, so a follower of
// what is stored has yet to see those.
static bool pump_the_gone(Feed *feed) {
    const Writer *writer = feed->plan.writer;
    if (writer->kind != WRITER_STDOUT || !feed->plan.follows ||
        !(feed->saw_refresh || feed->plan.query.changed))
        return true;
    feed->only_gone = feed->plan.query.changed = true;
    feed->cursor = (RecordCursor){0};
    return pump(feed);
}

static void *run(void *argument) {
    Feed *feed = argument;
    Writer *writer = feed->plan.writer;
    if (!writer->operations->begin || writer->operations->begin(writer, &feed->error)) {
        bool whole = pump(feed) && pump_the_gone(feed);
        if (writer->operations->end)
            writer->operations->end(writer, whole, &feed->error);
    }
    StoreReader_close(feed->reader);
    if (feed->error && feed->plan.closed && feed->finishing_since == NEVER && !writer->abandoned)
        feed->plan.closed(feed->error, feed->plan.context);
    sem_post(&feed->ended);
    return NULL;
}

Feed *Feed_start(StoreReader *reader, const FeedPlan *plan) {
    Feed *feed = g_new(Feed, 1);
    *feed = (Feed){.plan = *plan,
                   .finishing_since = plan->follows ? NEVER : g_get_monotonic_time(),
                   .writing_since = g_get_monotonic_time(),
                   .reader = reader,
                   .cursor = plan->start,
                   .batch_limit = LEAST_BATCH,
                   .delivered = g_byte_array_new()};
    plan->writer->abandoned = false;
    plan->writer->reader_left = false;
    sem_init(&feed->woken, 0, 0);
    sem_init(&feed->ended, 0, 0);
    feed->thread = Thread_start("output", run, feed);
    return feed;
}

void Feed_finish(Feed *feed) {
    feed->finishing_since = g_get_monotonic_time();
    sem_post(&feed->woken);
}

void Feed_abandon(Feed *feed) {
    feed->plan.writer->abandoned = true;
    sem_post(&feed->woken);
}

void Feed_abandon_if_stalled(Feed *feed, Micros patience) {
    if (feed->plan.writer->waits_for_others &&
        g_get_monotonic_time() - patience > feed->writing_since)
        Feed_abandon(feed);
}

bool Feed_wait(Feed *feed, Micros patience) {
    return wait_for(&feed->ended, patience) && sem_post(&feed->ended) == 0;
}

uint64_t Feed_records_read(const Feed *feed) {
    return feed->records_read;
}

bool Feed_close(Feed *feed, FeedTally *tally, GError **error) {
    pthread_join(feed->thread, NULL);
    *tally = feed->tally;
    bool whole = !feed->error;
    if (!whole)
        g_propagate_error(error, feed->error);
    sem_destroy(&feed->woken);
    sem_destroy(&feed->ended);
    g_byte_array_unref(feed->delivered);
    g_free(feed);
    return whole;
}
