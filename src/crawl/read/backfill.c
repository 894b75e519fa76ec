#include "crawl/read/backfill.h"

#include "page/reader.h"
#include "store/body.h"
#include "store/reader.h"

enum { RECORDS_PER_SYNC = 1024 };

typedef struct {
    Store *store;
    PageReader *reader;
    BodyCodec *codec;
    GString *body;
} Backfill;

// Data is its own digest.
static void take_digest(const Record *record, const void *packed, size_t length, void *context) {
    const Backfill *backfill = context;
    if (record->data || !packed ||
        !BodyCodec_unpack(backfill->codec, packed, length, backfill->body, NULL))
        return;
    Page page = {record->final_url, record->content_type, backfill->body->str, backfill->body->len};
    PageFindings findings;
    if (PageReader_read(backfill->reader, &page, READ_DIGEST, &findings, NULL))
        Store_revise(backfill->store, record->id, record->sequence, NULL, record->recipe,
                     findings.digest);
}

bool Backfill_digests(Store *store, const StorePlace *place,
                      void (*heard)(StoreNews *news, void *context), void *context,
                      GError **error) {
    g_autoptr(StoreReader) records = StoreReader_open(place, error);
    g_autoptr(PageReader) reader = PageReader_new(&(Recipe){0}, NULL);
    g_autoptr(BodyCodec) codec = BodyCodec_new();
    g_autoptr(GString) body = g_string_new(NULL);
    Backfill backfill = {store, reader, codec, body};
    RecordQuery query = {ORDER_STORED, .outcomes = 1U << OUTCOME_OK, .bodies = true};
    RecordCursor cursor = {0};
    while (records && !cursor.at_end) {
        if (!StoreReader_records(records, &query, &cursor, RECORDS_PER_SYNC, take_digest, &backfill,
                                 error))
            return false;
        StoreNews *news = Store_sync(store, false, error);
        if (!news)
            return false;
        heard(news, context);
    }
    return cursor.at_end;
}
