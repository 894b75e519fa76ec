// Every view, with the ways to open the pages and what their keys do.
#pragma once

#include "ui/panes/panes.h"
#include "ui/widgets/sheet.h"

// The layouts, by the least size of terminal that takes each.
enum {
    WIDE_COLUMNS = 120,
    WIDE_ROWS = 32,
    SMALL_COLUMNS = 56,
    SMALL_ROWS = 12,
    TINY_COLUMNS = 20,
    TINY_ROWS = 4
};

extern const ViewKind LIVE_VIEW, HOSTS_VIEW, ERRORS_VIEW, RESULTS_VIEW, LOG_VIEW;

// The top error and the oldest request, for a tiny terminal.
void Live_draw_summary(View *view, Rect area);

// The cause that is selected in the Errors view, which must be on top; or NULL.
const Cause *Errors_cause(const Board *board);
void Errors_retry(Board *board);
void Errors_exclude(Board *board);

void Detail_open_request(Board *board, const RequestView *request);
void Detail_open_record(Board *board, const char *url);
void Detail_write_values(Sheet *sheet, const GArray *values);
void Options_open(Board *board);

void KeyHelp_open(Board *board);
void KeyHelp_search(Board *board);
void KeyHelp_run(Board *board);

void Playground_new_field(Board *board);
void Playground_change_field(Board *board);
void Playground_keep(Board *board);
void Playground_switch(Board *board);
void Playground_next_miss(Board *board);
void Playground_translate(Board *board);
void Playground_scroll(Board *board, int motion);
