// Figures as pictures: bars over time, meters, and strips split by phase.
#pragma once

#include "base/phase.h"
#include "ui/screen/canvas.h"

enum { CHART_SCALE_WIDTH = 6 };

// A label in the scale's place, at the left of `row`.
void Chart_label(Rect row, const char *text);
// A scale, and then a bar for each value, as wide as `area` allows.
void Chart_bars(Rect area, const double *values, int count);
void Chart_spark(Line *line, const double *values, int count);
void Chart_meter(Line *line, Role role, double fraction, int width);

// Shares `width` cells out by weight, so that no weight above zero goes unseen while cells last.
void Chart_apportion(const double *weights, int count, int width, int *cells);
// Cells in a phase's colour, or its letter.
void Chart_phase(Line *line, Phase phase, int count);
// A cell for each slot, or in proportion if there are more than `most`.
void Chart_slots(Line *line, const uint32_t *in_phase, uint32_t slots, int most);
