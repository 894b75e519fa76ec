#include "ui/views/gauges.h"

#include "ui/phrase.h"
#include "ui/widgets/chart.h"

void Gauges_state(Line *line, const Board *board) {
    CrawlState state = board->watch.latest->state;
    if (board->watch.frozen)
        Line_add(line, ROLE_MATCH, " FROZEN ");
    if (board->watch.has_answer)
        Line_printf(line, ROLE_RUNNING + state, " %s ", Phrase_state(state));
}

void Gauges_pages(Line *line, const Snapshot *crawl) {
    const Totals *totals = &crawl->totals;
    Phrase_figure(line, ROLE_GOOD, totals->outcomes[OUTCOME_OK]);
    Line_add(line, ROLE_TEXT, " ok  ");
    Phrase_figure(line, ROLE_BAD, totals->outcomes[OUTCOME_FAILED]);
    Line_add(line, ROLE_TEXT, " failed  ");
    Phrase_figure(line, ROLE_STRONG, Snapshot_waiting(crawl));
    Line_add(line, ROLE_TEXT, " queued");
}

void Gauges_slots(Line *line, const Snapshot *crawl) {
    Line_add(line, ROLE_HEADING, "Slots ");
    Line_printf(line, ROLE_STRONG, "%u/%u ", crawl->active, crawl->slots);
}

// Over more seconds than the crawl's own figure, so that the time left does not jump about.
static double steady_rate(const Snapshot *crawl) {
    int seconds = (int)CLAMP(crawl->elapsed / SECOND, 0, 20);
    double pages = 0;
    for (int i = HISTORY_SECONDS - seconds; i < HISTORY_SECONDS; i++)
        pages += crawl->history[i].pages;
    return seconds >= 3 ? pages / seconds : crawl->pages_per_second;
}

void Gauges_progress(Line *line, const Snapshot *crawl, int width) {
    if (crawl->expected == 0)
        return;
    uint64_t left = crawl->state == CRAWL_FINISHED ? 0 : crawl->totals.queued;
    left = MIN(left, crawl->expected - MIN(crawl->expected, crawl->totals.fetched));
    uint64_t done = crawl->expected - left;
    Line words = {0};
    Line_printf(&words, ROLE_STRONG, " %d%%", Phrase_percent(done, crawl->expected));
    Line_printf(&words, ROLE_DIM, " of %s", Format_count(crawl->expected).text);
    double rate = steady_rate(crawl);
    if (crawl->state == CRAWL_RUNNING && rate > 0 && left > 0)
        Line_printf(&words, ROLE_TEXT, "  %s left",
                    Format_span((Micros)CLAMP((double)left / rate, 1, 1e9) * SECOND).text);
    Chart_meter(line, ROLE_GOOD, (double)done / (double)crawl->expected, width);
    Line_append(line, &words);
}

static void recent_pages(const Snapshot *crawl, double *pages, int seconds) {
    for (int i = 0; i < seconds; i++)
        pages[i] = crawl->history[HISTORY_SECONDS - seconds + i].pages;
}

void Gauges_spark(Line *line, const Snapshot *crawl, int seconds) {
    double pages[HISTORY_SECONDS];
    seconds = CLAMP(seconds, 0, HISTORY_SECONDS);
    recent_pages(crawl, pages, seconds);
    Chart_spark(line, pages, seconds);
}

void Gauges_draw_rate(Rect row, const Snapshot *crawl) {
    Line figures = {0}, chart = {0};
    Line_add(&figures, ROLE_HEADING, "Rate  ");
    Line_printf(&figures, ROLE_STRONG, "%s/s", Phrase_rate(crawl->pages_per_second).text);
    Line_printf(&figures, ROLE_TEXT, "  %s", Phrase_bandwidth(crawl->bytes_per_second).text);
    int seconds = MIN(row.width - 35, HISTORY_SECONDS);
    Line_printf(&chart, ROLE_DIM, "%ds ", seconds);
    Gauges_spark(&chart, crawl, seconds);
    Canvas_row(row, &figures, &chart, ROLE_TEXT);
}

static void draw_error_marks(Rect row, const Snapshot *crawl, int seconds) {
    Chart_label(Rect_take_left(&row, CHART_SCALE_WIDTH), "err");
    Line marks = {0};
    for (int i = 0; i < seconds; i++) {
        Line_pad(&marks, i * row.width / seconds);
        if (crawl->history[HISTORY_SECONDS - seconds + i].errors > 0)
            Line_repeat(&marks, ROLE_BAD, (Symbol){L'▴', 'x'}, 1);
    }
    Canvas_put(row, &marks, ALIGN_LEFT, ROLE_TEXT);
}

void Gauges_draw_throughput(Rect area, const Snapshot *crawl) {
    // Bars are broad while the crawl is young, so that it fills the chart sooner.
    int room = CLAMP(area.width - CHART_SCALE_WIDTH - 1, 0, HISTORY_SECONDS);
    int breadth = (int)CLAMP(room / (crawl->elapsed / SECOND + 1), 1, 3), seconds = room / breadth;
    Line title = {0}, note = {0};
    Line_add(&title, ROLE_TITLE, "Throughput ");
    Line_printf(&title, ROLE_HIGH, "%s pages/s", Phrase_rate(crawl->pages_per_second).text);
    Line_printf(&title, ROLE_TEXT, ", %s", Phrase_bandwidth(crawl->bytes_per_second).text);
    Line_printf(&note, ROLE_DIM, "last %ds", seconds);
    area = Canvas_frame(area, &title, &note);
    area = Rect_take_left(&area, CHART_SCALE_WIDTH + seconds * breadth);
    draw_error_marks(Rect_take_bottom(&area, 1), crawl, seconds);

    double pages[HISTORY_SECONDS];
    recent_pages(crawl, pages, seconds);
    Chart_bars(area, pages, seconds);
}
