// Draws the whole screen: the header, the top view and the bottom row, or on a tiny terminal a
// summary.
#pragma once

#include "ui/board.h"

void Frame_draw(Board *board);
