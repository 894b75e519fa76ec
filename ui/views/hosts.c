// The Hosts view: the list, and all that is known of the selected host.
#include "ui/phrase.h"
#include "ui/views/gauges.h"
#include "ui/views/views.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/sheet.h"

enum { HOSTS, WORKERS };
enum { DETAIL_ROWS = 9, LABEL_WIDTH = 9, LEAST_CHART_ROWS = 4 };

static void write_waiting(Sheet *sheet, const HostView *host) {
    Line line = {0};
    Line_add(&line, Phrase_hold_role(host->hold), host->why ? host->why : Phrase_hold(host->hold));
    if (host->hold_left > 0)
        Line_printf(&line, ROLE_TEXT, " Next request in %s.", Format_span(host->hold_left).text);
    Sheet_line(sheet, host->hold == HOLD_NONE || host->hold == HOLD_EMPTY ? "State" : "Waiting",
               &line);
}

static void write_pace(Sheet *sheet, const HostView *host) {
    Line line = {0};
    Line_printf(&line, ROLE_TEXT, "cap %u, ", host->cap);
    Line_printf(&line, ROLE_TEXT, host->rate > 0 ? "rate %s/s" : "no rate limit",
                Phrase_rate(host->rate).text);
    Line_add(&line, ROLE_WARNING, host->slowed ? " (slowed by 429 or 503)" : NULL);
    if (host->delay > 0)
        Line_printf(&line, ROLE_TEXT, ", delay %s", Format_span(host->delay).text);
    Sheet_line(sheet, "Pace", &line);
}

static void write_statuses(Sheet *sheet, const HostDetail *detail) {
    Line line = {0};
    for (int digit = 2; digit <= 5; digit++) {
        Line_printf(&line, ROLE_DIM, "%dxx ", digit);
        Phrase_figure(&line, Phrase_status_role(digit * 100), detail->statuses[digit]);
        Line_add(&line, ROLE_TEXT, "   ");
    }
    Line_add(&line, ROLE_DIM, "no answer ");
    Phrase_figure(&line, ROLE_BAD, detail->statuses[0]);
    Sheet_line(sheet, "Status", &line);
}

// A chart if there is room below the facts, or else a line among them.
static void write_history(Sheet *sheet, const HostDetail *detail) {
    enum { SECONDS = G_N_ELEMENTS(detail->history) };
    double requests[SECONDS];
    for (int i = 0; i < SECONDS; i++)
        requests[i] = detail->history[i];
    int shown = CLAMP(sheet->area.width - LABEL_WIDTH - 11, 1, SECONDS);
    if (sheet->area.height > LEAST_CHART_ROWS && shown == SECONDS) {
        Chart_bars(Canvas_titled(sheet->area, "Requests a second", "last 60s"), requests, SECONDS);
        return;
    }
    Line line = {0};
    Chart_spark(&line, requests + SECONDS - shown, shown);
    Line_printf(&line, ROLE_DIM, " last %ds", shown);
    Sheet_line(sheet, "Rate", &line);
}

static void write_detail(Sheet *sheet, const HostDetail *detail) {
    Sheet_text(sheet, "Next", ROLE_TEXT, detail->next_url ? Phrase_path(detail->next_url) : NULL);
    Sheet_text(sheet, "Robots", ROLE_TEXT, detail->robots);
    if (detail->requests == 0)
        return;
    Line medians = {0}, reuse = {0};
    write_statuses(sheet, detail);
    Phrase_timings(&medians, detail->medians);
    Sheet_line(sheet, "Median", &medians);
    Line_printf(&reuse, ROLE_TEXT, "%s of %s used an open connection",
                Format_count(detail->reused).text, Phrase_count(detail->requests, "request").text);
    Sheet_line(sheet, "Reuse", &reuse);
    write_history(sheet, detail);
}

static void draw_host(Rect area, const Board *board, const HostView *host) {
    Sheet sheet = {Canvas_titled(area, host->name, NULL), LABEL_WIDTH, .one_line = true};
    write_waiting(&sheet, host);
    if (host->cap > 0)
        write_pace(&sheet, host);
    const HostDetail *detail = &Board_crawl(board)->host;
    if (g_strcmp0(detail->name, host->name) != 0)
        detail = &board->watch.latest->host; // the selection has moved since the display froze
    if (g_strcmp0(detail->name, host->name) == 0)
        write_detail(&sheet, detail);
}

static void update(View *view, SnapshotQuery *query) {
    const HostView *host = Table_selected(&view->panes[HOSTS]->table);
    query->host = host ? host->name : NULL;
    query->host_filter = Pane_filter(view->panes[HOSTS]);
}

static void draw(View *view, Rect area) {
    Line idle = {0};
    Gauges_idle(&idle, view->board, area.width < 80);
    Canvas_row(Rect_take_top(&area, 1), &idle, NULL, ROLE_TEXT);
    const HostView *host = Table_selected(&view->panes[HOSTS]->table);
    int workers = Workers_height(view->panes[WORKERS], area.height / 3);
    Pane_draw(view->panes[WORKERS], Rect_take_top(&area, workers));
    bool detailed = host && area.height >= DETAIL_ROWS + 4;
    int height = detailed ? MIN(Pane_height(view->panes[HOSTS]) + 1, area.height - DETAIL_ROWS)
                          : area.height;
    view->panes[HOSTS]->table.shows_cursor = true;
    Pane_draw(view->panes[HOSTS], Rect_take_top(&area, height));
    if (detailed)
        draw_host(area, view->board, host);
}

const ViewKind HOSTS_VIEW = {
    .name = "Hosts",
    .panes = {[HOSTS] = &HOSTS_PANE, [WORKERS] = &WORKERS_PANE},
    .update = update,
    .draw = draw,
};
