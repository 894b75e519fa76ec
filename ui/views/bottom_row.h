// The last row of the screen: a prompt, a message, or the keys that matter most here.
#pragma once

#include "ui/board.h"

void BottomRow_draw(Rect row, const Board *board);
