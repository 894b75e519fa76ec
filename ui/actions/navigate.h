// What keys do to get about: views, panes, rows, filters and prompts.
#pragma once

#include "ui/board.h"

void Navigate_tab(Board *board, int tab);
bool Navigate_has_panes(const Board *board);
void Navigate_pane(Board *board, int step);
bool Navigate_can_go_back(const Board *board);
void Navigate_back(Board *board);
bool Navigate_is_visiting(const Board *board);
void Navigate_quit(Board *board);

void Navigate_move(Board *board, int motion);
bool Navigate_can_open(const Board *board);
void Navigate_open(Board *board);
bool Navigate_has_list(const Board *board);
void Navigate_filter(Board *board);
// Asks for text that replaces `filter` as it is typed. The filter must outlive the prompt.
void Navigate_ask_filter(Board *board, const char *label, GString *filter);
void Navigate_sort(Board *board);
void Navigate_reverse(Board *board);

void Navigate_accept(Board *board);
void Navigate_cancel(Board *board);
