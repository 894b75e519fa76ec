// What keys do to the display alone, leaving the crawl as it is.
#pragma once

#include "ui/board.h"

bool Display_is_frozen(const Board *board);
void Display_freeze(Board *board);
void Display_zoom(Board *board);
void Display_next_theme(Board *board);
void Display_repaint(Board *board);
void Display_suspend(Board *board);
