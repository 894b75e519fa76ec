// The Live view: the requests in flight, with as much of the rest as there is room for.
#include "ui/phrase.h"
#include "ui/views/gauges.h"
#include "ui/views/views.h"

enum { REQUESTS, HOSTS, CAUSES, WORKERS, FINISHED };
enum { CHART_ROWS = 6, LEAST_FINISHED_ROWS = 4 };

// Room for every slot, so that the panes below stay still as requests come and go.
static int requests_height(const View *view, int extra) {
    const Snapshot *crawl = Board_crawl(view->board);
    if (crawl->state == CRAWL_FINISHED || crawl->state == CRAWL_STOPPED)
        return 2;
    return 2 + extra + (int)MAX(MAX(crawl->slots, crawl->active), 2);
}

static void draw_selected(View *view, Rect row) {
    const RequestView *request = Table_selected(&view->panes[REQUESTS]->table);
    if (!request || view->focus != REQUESTS)
        return;
    Line line = {0};
    Line_add(&line, ROLE_HEADING, "Selected: ");
    Requests_explain(&line, view->board, request);
    Line_printf(&line, ROLE_DIM, ". Depth %u", request->depth);
    const char *referrer = Referrers_find(&view->board->referrers, request->id);
    if (referrer) {
        Line_add(&line, ROLE_DIM, ", linked from ");
        Phrase_url(&line, referrer);
    }
    Canvas_row(row, &line, NULL, ROLE_TEXT);
}

static int causes_height(const View *view, const Line *skipped) {
    return Pane_height(view->panes[CAUSES]) + (skipped->count > 0);
}

static void draw_causes(View *view, Rect area, const Line *skipped) {
    Canvas_row(Rect_take_bottom(&area, skipped->count > 0 && area.height > 2), skipped, NULL,
               ROLE_TEXT);
    Pane_draw(view->panes[CAUSES], area);
}

static void draw_wide(View *view, Rect area, const Line *skipped) {
    int left_width = area.width / 2 + 2;
    Rect gauges = Rect_take_top(&area, CHART_ROWS + (area.height >= 44 ? 2 : 0));
    Gauges_draw_throughput(Canvas_divide(&gauges, left_width), Board_crawl(view->board));
    Gauges_draw_idle(gauges, view->board);

    int workers = Workers_height(view->panes[WORKERS], 6);
    int middle = MAX(Pane_height(view->panes[HOSTS]), causes_height(view, skipped));
    middle = CLAMP(middle, 6, workers ? 6 : area.height / 3);
    Rect requests =
        Rect_take_top(&area, MIN(requests_height(view, 1),
                                 area.height - middle - workers - LEAST_FINISHED_ROWS - 1));
    draw_selected(view, Rect_take_bottom(&requests, requests.height > 3));
    Pane_draw(view->panes[REQUESTS], requests);

    Rect split = Rect_take_top(&area, middle);
    Pane_draw(view->panes[HOSTS], Canvas_divide(&split, left_width));
    draw_causes(view, split, skipped);
    Pane_draw(view->panes[WORKERS], Rect_take_top(&area, workers));
    Pane_draw(view->panes[FINISHED], area);
}

static void draw_standard(View *view, Rect area, const Line *skipped) {
    const Snapshot *crawl = Board_crawl(view->board);
    Line progress = {0}, idle = {0};
    Gauges_draw_rate(Rect_take_top(&area, 1), crawl);
    Line_add(&progress, ROLE_HEADING, "Done  ");
    Gauges_progress(&progress, crawl, area.width / 3);
    Canvas_row(Rect_take_top(&area, crawl->expected > 0), &progress, NULL, ROLE_TEXT);
    Gauges_idle(&idle, view->board, area.width < 80);
    Canvas_row(Rect_take_top(&area, 1), &idle, NULL, ROLE_TEXT);

    int causes = area.height < 16 ? 0 : MIN(causes_height(view, skipped), area.height * 2 / 5 + 1);
    int requests = requests_height(view, 0);
    if (area.height - causes - requests < LEAST_FINISHED_ROWS)
        requests = area.height - causes;
    Pane_draw(view->panes[REQUESTS], Rect_take_top(&area, requests));
    draw_causes(view, Rect_take_top(&area, causes), skipped);
    Pane_draw(view->panes[FINISHED], area);
}

static void draw(View *view, Rect area) {
    Line skipped = {0};
    Phrase_skipped(&skipped, Board_crawl(view->board));
    if (view->board->wide)
        draw_wide(view, area, &skipped);
    else
        draw_standard(view, area, &skipped);
}

void Live_draw_summary(View *view, Rect area) {
    const Table *causes = &view->panes[CAUSES]->table;
    if (Table_count(causes) > 0) {
        const Cause *cause = Table_row(causes, 0);
        Line line = {0};
        Line_add(&line, ROLE_HEADING, "Top error: ");
        Phrase_cause(&line, cause->alike.reason, cause->alike.status, NULL);
        Line_printf(&line, ROLE_TEXT, "x%s", Format_count(cause->final + cause->retrying).text);
        Canvas_row(Rect_take_top(&area, 1), &line, NULL, ROLE_TEXT);
    }
    const GArray *requests = Board_crawl(view->board)->requests;
    if (requests->len > 0) {
        const RequestView *oldest = &g_array_index(requests, RequestView, 0);
        Line line = {0};
        Line_add(&line, ROLE_HEADING, "Oldest: ");
        Line_printf(&line, ROLE_DNS + oldest->phase, "%s %s ", Format_span(oldest->age).text,
                    Phrase_phase(oldest->phase));
        Phrase_url(&line, oldest->url);
        Canvas_row(area, &line, NULL, ROLE_TEXT);
    }
}

const ViewKind LIVE_VIEW = {
    .name = "Live",
    .panes = {[REQUESTS] = &REQUESTS_PANE,
              [HOSTS] = &HOSTS_PANE,
              [CAUSES] = &CAUSES_PANE,
              [WORKERS] = &WORKERS_PANE,
              [FINISHED] = &FINISHED_PANE},
    .draw = draw,
};
