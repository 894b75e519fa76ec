// The requests that have just ended, with what came of each.
#include "ui/panes/panes.h"
#include "ui/phrase.h"

enum { STATUS, TIME, SIZE, URL, RESULT };

static const Column COLUMNS[] = {
    [STATUS] = {"CODE", 3, ALIGN_LEFT, SORT_NEVER, 0},
    [TIME] = {"TIME", 6, ALIGN_RIGHT, SORT_FALLING, 0},
    [SIZE] = {"SIZE", 5, ALIGN_RIGHT, SORT_FALLING, 80},
    [URL] = {"URL", -2, ALIGN_PATH, SORT_RISING, 0},
    [RESULT] = {"RESULT", -3, ALIGN_LEFT, SORT_NEVER, 80},
    {0},
};

// Each field gets an equal share of the room that those before it left.
static bool show_data(Line *line, const char *data, int width) {
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    g_autoptr(GArray) values = Item_parse_values(data, strings);
    for (guint i = 0; i < values->len; i++) {
        const FieldValue *value = &g_array_index(values, FieldValue, i);
        Line text = {0};
        Line_printf(line, ROLE_DIM, "%s%s ", i ? "  " : "", value->name);
        Results_show_value(&text, value->text);
        int share = MAX((width - line->width) / (int)(values->len - i), 24);
        Line part = Line_part(&text, 0, Line_fitting(&text, 0, share));
        Line_append(line, &part);
        Line_repeat(line, ROLE_DIM, SYMBOL_ELLIPSIS, part.count < text.count);
    }
    return values->len > 0;
}

static void show_result(Line *line, const RequestView *request, int width) {
    if (request->reason != REASON_NONE) {
        Line_add(line, request->retry_in >= 0 ? ROLE_WARNING : ROLE_BAD,
                 request->cause ? request->cause : Reason_title(request->reason));
        Line_add(line, ROLE_DIM, request->retry_in >= 0 ? ", to retry" : NULL);
    } else if (request->location) {
        Line_add(line, ROLE_DIM, "-> ");
        Phrase_url_beside(line, request->location, request->url);
    } else if (!show_data(line, request->data, width)) {
        Line_add(line, ROLE_TEXT, request->title);
        if (request->links > 0)
            Line_printf(line, ROLE_DIM, "%s%s", line->count ? "  " : "",
                        Phrase_count(request->links, "link").text);
    }
}

static void show(const Cell *cell, Line *line) {
    const RequestView *request = cell->row;
    switch (cell->column) {
    case STATUS:
        Line_printf(line, Phrase_status_role(request->status), request->status ? "%d" : "---",
                    request->status);
        break;
    case TIME:
        Phrase_span(line, ROLE_TEXT, request->age);
        break;
    case SIZE:
        Phrase_size(line, request->bytes);
        break;
    case URL:
        Phrase_url(line, request->url);
        break;
    default:
        show_result(line, request, cell->width);
    }
}

static Rank rank(const Cell *cell) {
    const RequestView *request = cell->row;
    if (cell->column == URL)
        return (Rank){.text = request->url};
    return (Rank){.number = (double)(cell->column == TIME ? request->age : request->bytes)};
}

static void gather(Pane *pane) {
    const GArray *finished = Board_crawl(pane->board)->finished;
    for (guint i = 0; i < finished->len; i++) {
        const RequestView *request = &g_array_index(finished, RequestView, i);
        if (Pane_passes(pane, request->url) || Pane_passes(pane, request->title))
            Table_add(&pane->table, request);
    }
    pane->table.headless = pane->table.sort == UNSORTED;
    pane->table.endless = true;
}

static const char *describe(const Pane *pane, Role role, Line *title, Line *note) {
    const Snapshot *crawl = Board_crawl(pane->board);
    const uint64_t *outcomes = crawl->totals.outcomes;
    uint64_t saved = outcomes[OUTCOME_OK] + outcomes[OUTCOME_FAILED] + outcomes[OUTCOME_SKIPPED];
    Line_add(title, role, "Just finished");
    Line_printf(note, ROLE_DIM, "%s saved", Phrase_count(saved, "record").text);
    if (crawl->finished->len > 0)
        return NULL;
    return saved ? "Nothing in this run. 4 shows what is stored." : "Nothing yet.";
}

const PaneKind FINISHED_PANE = {
    .table = {COLUMNS, UNSORTED, true, Requests_identity, show, rank},
    .parts = WITH_REQUESTS,
    .gather = gather,
    .describe = describe,
    .open = Requests_open,
};
