// A page with all that is known of one URL: its request as it goes on, and its stored record.
#include "ui/phrase.h"
#include "ui/views/views.h"
#include "ui/work/listing.h"

enum { LABEL_WIDTH = 14, TIMELINE_WIDTH = 30, MOST_ITEMS = 1000 };

typedef enum { STAGE_NONE, STAGE_IN_FLIGHT, STAGE_ENDED, STAGE_LOST } Stage;

typedef struct {
    View view;
    char *url;
    Listing stored; // Item
    // A copy, as the request soon drops out of snapshots.
    RequestView request;
    GStringChunk *strings;
    Stage stage;
    int top, rows, page;
} Detail;

static void keep_request(Detail *detail, const RequestView *request, Stage stage) {
    GStringChunk *earlier = detail->strings;
    RequestView copy = *request;
    if (!request->request_headers) { // they come only when asked for, and not for long
        copy.request_headers = detail->request.request_headers;
        copy.response_headers = detail->request.response_headers;
        copy.redirects = detail->request.redirects;
    }
    const char **texts[] = {&copy.url,       &copy.cause,           &copy.message,
                            &copy.location,  &copy.title,           &copy.data,
                            &copy.redirects, &copy.request_headers, &copy.response_headers};
    detail->strings = g_string_chunk_new(1024);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = *texts[i] ? g_string_chunk_insert(detail->strings, *texts[i]) : NULL;
    detail->request = copy;
    detail->stage = stage;
    g_clear_pointer(&earlier, g_string_chunk_free);
}

static bool find_request(Detail *detail, const Snapshot *crawl, uint64_t number) {
    const GArray *lists[] = {crawl->requests, crawl->finished, crawl->retrying};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            const RequestView *request = &g_array_index(lists[list], RequestView, i);
            if (request->number == number) {
                keep_request(detail, request, list == 0 ? STAGE_IN_FLIGHT : STAGE_ENDED);
                return true;
            }
        }
    }
    return false;
}

static void update(View *view, SnapshotQuery *query) {
    Detail *detail = (Detail *)view;
    if (detail->stage != STAGE_NONE) {
        query->parts |= WITH_REQUESTS;
        query->request = detail->request.number;
        if (!find_request(detail, view->board->watch.latest, query->request) &&
            detail->stage == STAGE_IN_FLIGHT)
            detail->stage = STAGE_LOST;
    }
    if (detail->stage != STAGE_IN_FLIGHT)
        Listing_ask(&detail->stored, &(RecordQuery){.failure.url = detail->url}, MOST_ITEMS);
}

void Detail_write_values(Sheet *sheet, const GArray *values) {
    for (guint i = 0; i < values->len; i++) {
        const FieldValue *value = &g_array_index(values, FieldValue, i);
        Sheet_text(sheet, value->name, value->text ? ROLE_TEXT : ROLE_WARNING,
                   value->text ? value->text : "MISSING");
    }
}

static void write_verdict(Sheet *sheet, const char *word, const Record *record) {
    Line line = {0};
    if (record->reason == REASON_NONE) {
        Line_printf(&line, ROLE_GOOD, "%s  HTTP %d", word, record->status);
    } else {
        Line_printf(&line, ROLE_STRONG, "%s  ", word);
        Phrase_cause(&line, record->reason, record->status, record->cause);
    }
    Sheet_line(sheet, "Outcome", &line);
    Sheet_text(sheet, "Message", ROLE_TEXT, record->message);
    Sheet_text(sheet, "Title", ROLE_TEXT, record->title);
}

G_GNUC_PRINTF(3, 4)
static void write_fact(Sheet *sheet, const char *label, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Sheet_text(sheet, label, ROLE_TEXT, text);
}

static void write_record(Sheet *sheet, const Record *record) {
    write_verdict(sheet, Outcome_name(record->outcome), record);
    Sheet_text(sheet, "Redirects", ROLE_TEXT, record->redirects);
    Sheet_text(sheet, "Type", ROLE_TEXT, record->content_type);
    if (record->attempts > 0) {
        write_fact(sheet, "Size", "%s in %s", Phrase_count((uint64_t)record->bytes, "byte").text,
                   Format_span(record->elapsed).text);
        write_fact(sheet, "Fetched", "%s, in %s", Format_date(record->fetched_at).text,
                   Phrase_count(record->attempts, "attempt").text);
    }
    Sheet_text(sheet, "Change", ROLE_TEXT, Change_name(record->change));
    write_fact(sheet, "Depth", "%u", record->depth);
    Sheet_text(sheet, "Linked from", ROLE_HOST, record->referrer);
}

static void write_unsettled(Sheet *sheet, Detail *detail) {
    const RequestView *request = &detail->request;
    Board *board = detail->view.board;
    if (detail->stage == STAGE_ENDED) {
        Record verdict = {.reason = request->reason,
                          .status = request->status,
                          .cause = request->cause,
                          .message = request->message,
                          .title = request->title};
        write_verdict(sheet, request->retry_in >= 0 ? "to retry" : "ended", &verdict);
    } else {
        Line line = {0};
        Line_add(&line, ROLE_STRONG,
                 detail->stage == STAGE_LOST ? "ended; last seen with " : "in flight  ");
        Requests_explain(&line, board, request);
        Sheet_line(sheet, "State", &line);
    }
    Sheet_text(sheet, "Redirects", ROLE_TEXT, request->redirects);
    Sheet_text(sheet, "Location", ROLE_HOST, request->location);
    write_fact(sheet, "Size", "%s", Phrase_count((uint64_t)MAX(request->bytes, 0), "byte").text);
    write_fact(sheet, "Attempt", "%u of %u", request->attempt, request->most_attempts);
    write_fact(sheet, "Depth", "%u", request->depth);
    Sheet_text(sheet, "Linked from", ROLE_HOST, Referrers_find(&board->referrers, request->id));
}

static void write_timings(Sheet *sheet, const RequestView *request) {
    Line total = {0}, phases = {0};
    Requests_timeline(&total, request, TIMELINE_WIDTH);
    Line_printf(&total, ROLE_STRONG, " %s", Format_span(request->age).text);
    Sheet_line(sheet, "Time", &total);
    Phrase_timings(&phases, request->phases);
    Sheet_line(sheet, NULL, &phases);
}

static void write_data(Sheet *sheet, const GPtrArray *items) {
    for (guint i = 0; i < items->len; i++) {
        const Item *item = items->pdata[i];
        g_autofree char *title = g_strdup_printf(items->len > 1 ? "Item %u" : "Data", i + 1);
        if (item->values->len > 0)
            Sheet_section(sheet, title);
        Detail_write_values(sheet, item->values);
    }
}

static void write_headers(Sheet *sheet, const char *title, const char *headers) {
    if (!headers || !*headers)
        return;
    Sheet_section(sheet, title);
    sheet->label_width = 0;
    Sheet_text(sheet, NULL, ROLE_TEXT, headers);
}

static void draw(View *view, Rect area) {
    Detail *detail = (Detail *)view;
    const GPtrArray *items = detail->stored.rows;
    Rect rule = Rect_take_top(&area, 1);
    Sheet sheet = {area, LABEL_WIDTH, .skip = detail->top};
    Sheet_text(&sheet, "URL", ROLE_STRONG, detail->url);
    if (items->len > 0)
        write_record(&sheet, &((const Item *)items->pdata[0])->record);
    else if (detail->stage != STAGE_NONE)
        write_unsettled(&sheet, detail);
    else
        Sheet_text(&sheet, "Outcome", ROLE_DIM,
                   Listing_excuse(&detail->stored, "It has no record."));
    if (detail->stage != STAGE_NONE)
        write_timings(&sheet, &detail->request);
    write_data(&sheet, items);
    write_headers(&sheet, "Request headers", detail->request.request_headers);
    write_headers(&sheet, "Response headers", detail->request.response_headers);

    detail->rows = sheet.rows;
    detail->page = area.height;
    Line title = {0}, note = {0};
    Line_add(&title, ROLE_FOCUS, detail->stage == STAGE_NONE ? "Record" : "Request");
    if (sheet.rows > detail->top + area.height)
        Line_printf(&note, ROLE_DIM, "%d more below", sheet.rows - detail->top - area.height);
    Canvas_frame(rule, &title, &note);
}

static void scroll(View *view, Motion motion) {
    Detail *detail = (Detail *)view;
    detail->top = Motion_apply(motion, detail->top, MAX(detail->rows - detail->page, 0) + 1,
                               detail->page - 1);
}

static void init(View *view) {
    Listing_init(&((Detail *)view)->stored, &view->board->watch, Item_read, Item_free);
}

static void clear(View *view) {
    Detail *detail = (Detail *)view;
    Listing_clear(&detail->stored);
    g_clear_pointer(&detail->strings, g_string_chunk_free);
    g_free(detail->url);
}

static const ViewKind DETAIL_VIEW = {
    .size = sizeof(Detail),
    .init = init,
    .clear = clear,
    .update = update,
    .draw = draw,
    .move = scroll,
};

void Detail_open_record(Board *board, const char *url) {
    ((Detail *)Board_open(board, &DETAIL_VIEW))->url = g_strdup(url ? url : "");
}

void Detail_open_request(Board *board, const RequestView *request) {
    Detail_open_record(board, request->url);
    find_request((Detail *)board->top, Board_crawl(board), request->number);
}
