#include "crawl/read/reviser.h"

#include "base/format.h"
#include "base/thread.h"
#include "crawl/orders.h"
#include "store/body.h"
#include "store/reader.h"

#include <stdatomic.h>

enum { RECORDS_PER_READ = 64 };

struct Reviser {
    const StorePlace *place;
    Rules *rules;
    Keeper *keeper;
    Matches *matches;
    Mailbox *done;
    pthread_t thread;
    atomic_bool cancelled;

    PageReader *reader;
    BodyCodec *codec;
    GString *body;
    uint64_t revised, bodiless;
    bool complete;
};

static void revise(const Record *record, const void *packed, size_t length, void *context) {
    Reviser *reviser = context;
    uint64_t recipe = reviser->rules->recipe;
    if (record->recipe == recipe || !(record->traits & TRAIT_EXTRACT))
        return;
    if (!packed && recipe) {
        reviser->bodiless += record->bytes > 0;
        return;
    }
    PageFindings findings = {0};
    g_autoptr(GError) error = NULL;
    if (recipe && BodyCodec_unpack(reviser->codec, packed, length, reviser->body, &error)) {
        Page page = {record->final_url, record->content_type, reviser->body->str,
                     reviser->body->len};
        PageReader_read(reviser->reader, &page, READ_FIELDS, &findings, &error);
    }
    if (error)
        Log_write(LOG_WARNING, record->url, "no fields: %s", error->message);
    Keeper_order(reviser->keeper,
                 Order_revise(reviser->keeper, record, error ? NULL : findings.data, recipe));
    reviser->revised++;
}

static bool revise_all(Reviser *reviser, GError **error) {
    g_autoptr(StoreReader) store = StoreReader_open(reviser->place, error);
    RecordQuery query = {ORDER_STORED, .outcomes = 1U << OUTCOME_OK, .bodies = true};
    RecordCursor cursor = {0};
    while (store && !cursor.at_end && !reviser->cancelled) {
        if (Keeper_is_behind(reviser->keeper))
            g_usleep(10 * MILLISECOND);
        else if (!StoreReader_records(store, &query, &cursor, RECORDS_PER_READ, revise, reviser,
                                      error))
            return false;
        Keeper_wake(reviser->keeper);
    }
    return cursor.at_end;
}

static void *run(void *data) {
    Reviser *reviser = data;
    reviser->reader = Rules_new_reader(reviser->rules, NULL);
    reviser->codec = BodyCodec_new();
    reviser->body = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    reviser->complete = revise_all(reviser, &error);
    Matches_add(reviser->matches, reviser->reader);
    PageReader_free(reviser->reader);
    BodyCodec_free(reviser->codec);
    g_string_free(reviser->body, TRUE);
    if (error)
        Log_write(LOG_ERROR, NULL, "cannot apply the fields to stored pages: %s", error->message);
    if (reviser->revised > 0)
        Log_write(LOG_INFO, NULL, "applied the fields to %s stored pages",
                  Format_count(reviser->revised).text);
    if (reviser->bodiless > 0)
        Log_write(LOG_WARNING, NULL, "%s pages keep their old fields: their bodies were not stored",
                  Format_count(reviser->bodiless).text);
    Mailbox_post(reviser->done, reviser);
    return NULL;
}

Reviser *Reviser_start(const StorePlace *place, Rules *rules, Keeper *keeper, Matches *matches,
                       Mailbox *done) {
    Reviser *reviser = g_new(Reviser, 1);
    *reviser = (Reviser){place, Rules_ref(rules), keeper, matches, .done = done};
    reviser->thread = Thread_start("reviser", run, reviser);
    return reviser;
}

void Reviser_cancel(Reviser *reviser) {
    reviser->cancelled = true;
}

bool Reviser_finish(Reviser *reviser) {
    pthread_join(reviser->thread, NULL);
    bool complete = reviser->complete;
    Rules_unref(reviser->rules);
    g_free(reviser);
    return complete;
}
