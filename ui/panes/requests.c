// The requests in flight.
#include "ui/actions/steer.h"
#include "ui/panes/panes.h"
#include "ui/phrase.h"
#include "ui/views/views.h"
#include "ui/widgets/chart.h"

#include <math.h>

enum { PHASE, AGE, FIRST_TIMING, TIMELINE = FIRST_TIMING + PHASE_COUNT, SIZE, TRY, URL };

static const Column COLUMNS[] = {
    [PHASE] = {"PHASE", 8, ALIGN_LEFT, SORT_RISING, 0},
    [AGE] = {"AGE", 6, ALIGN_RIGHT, SORT_FALLING, 0},
    {"DNS", 5, ALIGN_RIGHT, SORT_NEVER, 120},
    {"CONN", 5, ALIGN_RIGHT, SORT_NEVER, 120},
    {"TLS", 5, ALIGN_RIGHT, SORT_NEVER, 120},
    {"WAIT", 5, ALIGN_RIGHT, SORT_NEVER, 120},
    {"DOWN", 5, ALIGN_RIGHT, SORT_NEVER, 120},
    [TIMELINE] = {"TIMELINE", -1, ALIGN_LEFT, SORT_NEVER, 80},
    [SIZE] = {"SIZE", 5, ALIGN_RIGHT, SORT_FALLING, 80},
    [TRY] = {"TRY", 3, ALIGN_RIGHT, SORT_FALLING, 100},
    [URL] = {"URL", -3, ALIGN_PATH, SORT_RISING, 0},
    {0},
};

void Requests_timeline(Line *line, const RequestView *request, int width) {
    double decades = log10((double)MAX(request->age, 1) / (10 * MILLISECOND)); // three to 10 s
    double weights[PHASE_COUNT];
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        weights[phase] = (double)request->phases[phase];
    weights[request->phase] = MAX(weights[request->phase], 1);
    int cells[PHASE_COUNT], length = (int)ceil(decades / 3 * width);
    Chart_apportion(weights, PHASE_COUNT, CLAMP(length, 1, width), cells);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        Chart_phase(line, phase, cells[phase]);
}

void Requests_explain(Line *line, Board *board, const RequestView *request) {
    static const char *const STAGES[PHASE_COUNT] = {"looking up the name", "connecting",
                                                    "in the TLS handshake", "no first byte yet",
                                                    "downloading"};
    if (request->phase >= PHASE_WAIT)
        Line_printf(line, ROLE_DIM, "%s connection, ",
                    request->phases[PHASE_CONNECT] < 0 ? "reused" : "new");
    Line_add(line, ROLE_DIM, STAGES[request->phase]);
    Micros left = Board_crawl(board)->timeout - request->age;
    if (left > 0)
        Line_printf(line, ROLE_DIM, ", times out in %s", Format_span(left).text);
}

static void show_age(Line *line, const Snapshot *crawl, Micros age) {
    bool late = crawl->timeout > 0 && age > crawl->timeout / 2;
    Phrase_span(line, late ? ROLE_BAD : ROLE_TEXT, age);
    Line_add(line, ROLE_BAD, late ? "!" : " ");
}

static void show(const Cell *cell, Line *line) {
    const RequestView *request = cell->row;
    const Pane *pane = cell->context;
    switch (cell->column) {
    case PHASE:
        Line_add(line, ROLE_DNS + request->phase, Phrase_phase(request->phase));
        break;
    case AGE:
        show_age(line, Board_crawl(pane->board), request->age);
        break;
    case TIMELINE:
        Requests_timeline(line, request, cell->width);
        break;
    case SIZE:
        Phrase_size(line, request->bytes);
        break;
    case TRY:
        Line_printf(line, request->attempt > 1 ? ROLE_WARNING : ROLE_DIM,
                    request->most_attempts > 9 ? "%u" : "%u/%u", request->attempt,
                    request->most_attempts);
        break;
    case URL:
        Phrase_url(line, request->url);
        break;
    default:
        Phrase_span(line, ROLE_DIM, request->phases[cell->column - FIRST_TIMING]);
    }
}

static Rank rank(const Cell *cell) {
    const RequestView *request = cell->row;
    const double numbers[URL + 1] = {[PHASE] = request->phase,
                                     [AGE] = (double)request->age,
                                     [SIZE] = (double)request->bytes,
                                     [TRY] = request->attempt};
    return (Rank){numbers[cell->column], cell->column == URL ? request->url : NULL};
}

uint64_t Requests_identity(const void *request) {
    return ((const RequestView *)request)->number;
}

static void gather(Pane *pane) {
    const GArray *requests = Board_crawl(pane->board)->requests;
    for (guint i = 0; i < requests->len; i++) {
        const RequestView *request = &g_array_index(requests, RequestView, i);
        if (Pane_passes(pane, request->url))
            Table_add(&pane->table, request);
    }
}

static const char *describe(const Pane *pane, Role role, Line *title, Line *note) {
    const Snapshot *crawl = Board_crawl(pane->board);
    Line_printf(title, role, "In flight %s", Format_count(crawl->active).text);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        Line_add(note, ROLE_TEXT, phase ? "  " : NULL);
        Chart_phase(note, phase, 1);
        Line_printf(note, ROLE_DIM, " %s", Phrase_phase(phase));
    }
    return crawl->requests->len ? NULL : "No request is on the wire.";
}

void Requests_open(Pane *pane, const void *request) {
    Detail_open_request(pane->board, request);
}

void Requests_cancel(Board *board) {
    const RequestView *request = Table_selected(&Board_pane(board)->table);
    if (!request)
        return;
    g_autofree char *question = g_strdup_printf("Cancel 1 URL, %s?", Phrase_host(request->url));
    Steer_confirm(board, &(Command){COMMAND_CANCEL, {request->url}}, question);
}

const PaneKind REQUESTS_PANE = {
    .table = {COLUMNS, AGE, .identity = Requests_identity, .show = show, .rank = rank},
    .keys = KEYS_REQUESTS,
    .parts = WITH_REQUESTS,
    .dense = true,
    .gather = gather,
    .describe = describe,
    .open = Requests_open,
};
