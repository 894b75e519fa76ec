// The answers that come first: how far along the crawl is, how fast it goes, and what holds it
// back. Views and layouts place them as they have room.
#pragma once

#include "ui/board.h"

void Gauges_state(Line *line, const Board *board);
void Gauges_pages(Line *line, const Snapshot *crawl);
void Gauges_slots(Line *line, const Snapshot *crawl);
// Adds nothing unless the total is known.
void Gauges_progress(Line *line, const Snapshot *crawl, int width);
// Pages a second, over the last `seconds`.
void Gauges_spark(Line *line, const Snapshot *crawl, int seconds);
void Gauges_draw_rate(Rect row, const Snapshot *crawl);
void Gauges_draw_throughput(Rect area, const Snapshot *crawl);

// Why slots are idle, or else what they are busy with: as one line, and as a pane.
void Gauges_idle(Line *line, const Board *board, bool brief);
void Gauges_draw_idle(Rect area, const Board *board);
