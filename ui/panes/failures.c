// The URLs behind the cause that is selected in the Errors view.
#include "base/hash.h"
#include "ui/panes/panes.h"
#include "ui/phrase.h"
#include "ui/views/views.h"
#include "ui/work/listing.h"

#include <string.h>

enum { TRY, NEXT, URL, REFERRER };

static const Column COLUMNS[] = {
    [TRY] = {"TRY", 4, ALIGN_LEFT, SORT_FALLING, 0},
    [NEXT] = {"NEXT", 14, ALIGN_LEFT, SORT_RISING, 0},
    [URL] = {"URL", -2, ALIGN_PATH, SORT_RISING, 0},
    [REFERRER] = {"LINKED FROM", -1, ALIGN_PATH, SORT_RISING, 70},
    {0},
};

typedef struct {
    Pane pane;
    Listing stored;   // Item
    GArray *failures; // Failure
} FailuresPane;

static void init(Pane *pane) {
    FailuresPane *self = (FailuresPane *)pane;
    Listing_init(&self->stored, &pane->board->watch, Item_read, Item_free);
    self->failures = g_array_new(FALSE, FALSE, sizeof(Failure));
}

static void clear(Pane *pane) {
    FailuresPane *self = (FailuresPane *)pane;
    Listing_clear(&self->stored);
    g_array_unref(self->failures);
}

static const char *narrow(const Pane *pane, RecordQuery *query) {
    const Cause *cause = Errors_cause(pane->board);
    *query = (RecordQuery){ORDER_NEWEST, 1U << OUTCOME_FAILED, .containing = Pane_filter(pane)};
    if (cause)
        query->failure = cause->alike;
    return "these failures";
}

static void gather(Pane *pane) {
    FailuresPane *self = (FailuresPane *)pane;
    const Cause *cause = Errors_cause(pane->board);
    g_array_set_size(self->failures, 0);
    if (!cause)
        return;
    const GArray *retrying = Board_crawl(pane->board)->retrying;
    for (guint i = 0; i < retrying->len; i++) {
        const RequestView *request = &g_array_index(retrying, RequestView, i);
        if (request->url && Cause_covers(cause, request) && Pane_passes(pane, request->url))
            g_array_append_vals(self->failures,
                                &(Failure){request->url, request->message, request, NULL}, 1);
    }
    RecordQuery query;
    narrow(pane, &query);
    Listing_ask(&self->stored, &query, Pane_rows_wanted(pane));
    for (guint i = 0; i < self->stored.rows->len; i++) {
        const Record *record = &((const Item *)self->stored.rows->pdata[i])->record;
        if (record->status == cause->alike.status) // to the store, a status of 0 means any
            g_array_append_vals(self->failures,
                                &(Failure){record->url, record->message, NULL, record}, 1);
    }
    for (guint i = 0; i < self->failures->len; i++)
        Table_add(&pane->table, &g_array_index(self->failures, Failure, i));
}

static uint32_t attempts(const Failure *failure) {
    return failure->request ? failure->request->attempt : failure->record->attempts;
}

static void show(const Cell *cell, Line *line) {
    const Failure *failure = cell->row;
    const RequestView *request = failure->request;
    Board *board = ((Pane *)cell->context)->board;
    switch (cell->column) {
    case TRY:
        Line_printf(line, ROLE_TEXT, request ? "%u/%u" : "%u", attempts(failure),
                    request ? request->most_attempts : 0);
        break;
    case NEXT:
        if (!request)
            Line_add(line, ROLE_DIM, attempts(failure) > 1 ? "gave up" : "final");
        else
            Line_printf(line, ROLE_WARNING, request->retry_in > 0 ? "retry in %s" : "retry is due",
                        Format_span(request->retry_in).text);
        break;
    case URL:
        Phrase_url(line, failure->url);
        break;
    default:
        Phrase_url_beside(line,
                          request ? Referrers_find(&board->referrers, request->id)
                                  : failure->record->referrer,
                          failure->url);
    }
}

static Rank rank(const Cell *cell) {
    const Failure *failure = cell->row;
    switch (cell->column) {
    case TRY:
        return (Rank){attempts(failure), failure->url};
    case NEXT:
        return (Rank){(double)(failure->request ? failure->request->retry_in : NEVER),
                      failure->url};
    case URL:
        return (Rank){.text = failure->url};
    default:
        return (Rank){.text = failure->record ? failure->record->referrer : NULL};
    }
}

static uint64_t identity(const void *row) {
    const Failure *failure = row;
    return Hash_bytes(failure->url, strlen(failure->url));
}

static const char *describe(const Pane *pane, Role role, Line *title, Line *note) {
    const Listing *stored = &((const FailuresPane *)pane)->stored;
    Line_add(title, role, "URLs");
    if (stored->has_more)
        Line_printf(note, ROLE_DIM, "the newest %s", Format_count(stored->rows->len).text);
    return Listing_excuse(stored, Pane_filter(pane) ? NULL : "None.");
}

static void open_failure(Pane *pane, const void *row) {
    const Failure *failure = row;
    if (failure->request)
        Detail_open_request(pane->board, failure->request);
    else
        Detail_open_record(pane->board, failure->url);
}

char *Failures_common_prefix(const Pane *pane) {
    const GArray *failures = ((const FailuresPane *)pane)->failures;
    if (failures->len == 0)
        return NULL;
    const char *first = g_array_index(failures, Failure, 0).url;
    size_t length = strlen(first);
    for (guint i = 1; i < failures->len; i++) {
        const char *other = g_array_index(failures, Failure, i).url;
        size_t same = 0;
        while (same < length && first[same] == other[same])
            same++;
        length = same;
    }
    size_t path = (size_t)(Phrase_path(first) - first);
    while (failures->len > 1 && length > path && !strchr("/?", first[length - 1]))
        length--;
    return length > path ? g_strndup(first, length) : NULL;
}

const PaneKind FAILURES_PANE = {
    .table = {COLUMNS, UNSORTED, true, identity, show, rank},
    .keys = KEYS_ERRORS,
    .parts = WITH_REQUESTS,
    .size = sizeof(FailuresPane),
    .init = init,
    .clear = clear,
    .gather = gather,
    .describe = describe,
    .open = open_failure,
    .narrow = narrow,
};
