#include "ui/views/frame.h"

#include "ui/phrase.h"
#include "ui/views/bottom_row.h"
#include "ui/views/gauges.h"
#include "ui/views/views.h"
#include "ui/widgets/chart.h"

enum { STRIP_CELLS = 16, WIDE_STRIP_CELLS = 48 };

static void add_tab(Line *line, const Board *board, Tab tab, bool named) {
    const Snapshot *crawl = Board_crawl(board);
    bool current = tab == board->tab, bracketed = current && board->ascii;
    uint64_t errors =
        tab == TAB_ERRORS ? crawl->totals.outcomes[OUTCOME_FAILED] + crawl->retrying_count : 0;
    Line_printf(line, current ? ROLE_TAB : ROLE_KEY, "%c%d", bracketed ? '[' : ' ', tab + 1);
    if (named || current)
        Line_printf(line, current ? ROLE_TAB : ROLE_TEXT, " %s", board->tabs[tab]->kind->name);
    if (errors > 0 && named)
        Line_printf(line, current ? ROLE_TAB : ROLE_BAD, " %s", Format_count(errors).text);
    Line_add(line, current ? ROLE_TAB : ROLE_TEXT, bracketed ? "]" : " ");
}

static Line tabs(const Board *board, bool named) {
    Line line = {0};
    for (Tab tab = 0; tab < TAB_COUNT; tab++)
        add_tab(&line, board, tab, named);
    return line;
}

static void draw_title_row(Rect row, const Board *board) {
    const Snapshot *crawl = Board_crawl(board);
    Line left = tabs(board, true), state = {0}, name = {0};
    Gauges_state(&state, board);
    Line_printf(&state, ROLE_TEXT, " %s ", Format_stopwatch(crawl->elapsed).text);
    if (left.width + state.width > row.width)
        left = tabs(board, false);
    g_autofree char *file = g_path_get_basename(board->place_name);
    Line_printf(&name, ROLE_DIM, "%s  ", file);
    if (crawl->workers->len > 0)
        Line_printf(&name, ROLE_TEXT, "%s  ", Phrase_count(crawl->workers->len, "worker").text);
    Line_append(&name, &state);

    Canvas_fill(row, ROLE_BAR);
    Canvas_put(row, &left, ALIGN_LEFT, ROLE_BAR);
    Canvas_put(row, left.width + name.width + 2 <= row.width ? &name : &state, ALIGN_RIGHT,
               ROLE_BAR);
}

static void draw_figures_row(Rect row, const Snapshot *crawl, bool wide) {
    Line pages = {0}, slots = {0};
    Line_add(&pages, ROLE_HEADING, "Pages ");
    Gauges_pages(&pages, crawl);
    if (wide) {
        Line_add(&pages, ROLE_TEXT, "    ");
        Gauges_progress(&pages, crawl, 16);
    }
    if (crawl->slots > 0) {
        Gauges_slots(&slots, crawl);
        int room = Rect_inset(row).width - pages.width - slots.width - 4;
        if (room >= STRIP_CELLS / 2)
            Chart_slots(&slots, crawl->in_phase, crawl->slots,
                        MIN(room, wide ? WIDE_STRIP_CELLS : STRIP_CELLS));
    }
    Canvas_row(row, &pages, &slots, ROLE_TEXT);
}

static void draw_notice(Rect *area, const Board *board) {
    const char *fault = board->watch.fault, *notice = fault ? fault : Board_crawl(board)->notice;
    if (notice)
        Canvas_text(Rect_take_bottom(area, 1), fault ? ROLE_BAD : ROLE_WARNING, notice);
}

static void put_next(Rect *area, Line *left, Line *right) {
    if (left->count > 0)
        Canvas_row(Rect_take_top(area, 1), left, right, ROLE_TEXT);
    *left = *right = (Line){0};
}

static void draw_summary(Rect area, Board *board) {
    const Snapshot *crawl = Board_crawl(board);
    Line left = {0}, right = {0};
    Gauges_state(&left, board);
    Line_add(&right, ROLE_TEXT, Format_stopwatch(crawl->elapsed).text);
    put_next(&area, &left, &right);
    Gauges_pages(&left, crawl);
    put_next(&area, &left, &right);
    Line_printf(&left, ROLE_STRONG, "%s/s", Phrase_rate(crawl->pages_per_second).text);
    Gauges_spark(&right, crawl, area.width - 11);
    put_next(&area, &left, &right);
    Gauges_slots(&left, crawl);
    Chart_slots(&right, crawl->in_phase, crawl->slots, STRIP_CELLS);
    put_next(&area, &left, &right);
    Gauges_idle(&left, board, true);
    put_next(&area, &left, &right);
    if (board->top == board->tabs[TAB_LIVE])
        Live_draw_summary(board->top, area);
}

static void draw_status_line(Rect row, const Board *board) {
    const Snapshot *crawl = Board_crawl(board);
    Line line = {0};
    Gauges_state(&line, board);
    Line_printf(&line, ROLE_TEXT, " %u/%u  ", crawl->active, crawl->slots);
    Gauges_pages(&line, crawl);
    Canvas_put(row, &line, ALIGN_LEFT, ROLE_TEXT);
}

void Frame_draw(Board *board) {
    Rect screen = Canvas_begin();
    bool small = screen.width < SMALL_COLUMNS || screen.height < SMALL_ROWS;
    board->wide = screen.width >= WIDE_COLUMNS && screen.height >= WIDE_ROWS;
    bool has_bottom_row =
        (screen.width >= TINY_COLUMNS && screen.height >= TINY_ROWS) || board->prompt;
    Rect bottom = Rect_take_bottom(&screen, has_bottom_row);
    if (screen.width < TINY_COLUMNS || screen.height + bottom.height < TINY_ROWS) {
        draw_status_line(screen, board);
    } else if (small && !board->top->under) {
        draw_summary(screen, board);
    } else {
        draw_title_row(Rect_take_top(&screen, !small), board);
        draw_figures_row(Rect_take_top(&screen, !small), Board_crawl(board), board->wide);
        draw_notice(&screen, board);
        View_draw(board->top, screen);
    }
    BottomRow_draw(bottom, board);
    Canvas_show();
}
