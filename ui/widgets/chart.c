#include "ui/widgets/chart.h"

#include "ui/screen/palette.h"

#include <math.h>

#define CELL L'■'
#define FLOOR ((Symbol){L'▁', '_'})

enum { EIGHTHS = 8 };

static Symbol level(int eighths) {
    static const char ASCII[] = " ..:-=+*#";
    return eighths ? (Symbol){L'▁' + eighths - 1, ASCII[eighths]} : SYMBOL_SPACE;
}

static Role role_at(double height) {
    return height > 0.7 ? ROLE_HIGH : height > 0.35 ? ROLE_MIDDLE : ROLE_LOW;
}

// The round number that tops the scale.
static double ceiling_of(const double *values, int count) {
    static const double STEPS[] = {1, 2, 3, 4, 6, 8, 10};
    double most = 2;
    for (int i = 0; i < count; i++)
        most = MAX(most, values[i]);
    double unit = pow(10, floor(log10(most)));
    size_t step = 0;
    while (step + 1 < G_N_ELEMENTS(STEPS) && STEPS[step] * unit < most)
        step++;
    return STEPS[step] * unit;
}

void Chart_label(Rect row, const char *text) {
    Line line = {0};
    Line_printf(&line, ROLE_DIM, "%s ", text);
    Canvas_put(Rect_take_left(&row, CHART_SCALE_WIDTH), &line, ALIGN_RIGHT, ROLE_TEXT);
}

static void draw_scale(Rect area, double ceiling) {
    for (int halves = 2, rows = (area.height + 1) / 2; halves > 0; halves--) {
        double mark = ceiling * halves / 2;
        g_autofree char *text =
            g_strdup_printf(mark >= 1e4 ? "%gk" : "%g", mark >= 1e4 ? mark / 1e3 : mark);
        Chart_label(Rect_take_top(&area, rows), text);
    }
}

void Chart_bars(Rect area, const double *values, int count) {
    double ceiling = ceiling_of(values, count);
    draw_scale(Rect_take_left(&area, CHART_SCALE_WIDTH), ceiling);
    int width = area.width / MAX(count, 1);
    for (int rows = area.height, row = 0; row < rows; row++) {
        Line line = {0};
        for (int i = 0; i < count; i++) {
            int eighths = (int)ceil(values[i] / ceiling * rows * EIGHTHS) - row * EIGHTHS;
            if (row == 0 && eighths == 0)
                Line_repeat(&line, ROLE_RULE, FLOOR, width);
            else
                Line_repeat(&line, role_at((row + 0.5) / rows), level(CLAMP(eighths, 0, EIGHTHS)),
                            width);
        }
        Canvas_put(Rect_take_bottom(&area, 1), &line, ALIGN_LEFT, ROLE_TEXT);
    }
}

void Chart_spark(Line *line, const double *values, int count) {
    double ceiling = ceiling_of(values, count);
    for (int i = 0; i < count; i++) {
        double height = values[i] / ceiling;
        if (height > 0)
            Line_repeat(line, role_at(height), level((int)ceil(height * (EIGHTHS - 1))), 1);
        else
            Line_repeat(line, ROLE_RULE, FLOOR, 1);
    }
}

void Chart_meter(Line *line, Role role, double fraction, int width) {
    int cells[2];
    Chart_apportion((double[]){fraction, 1 - fraction}, 2, width, cells);
    Line_repeat(line, role, (Symbol){CELL, '#'}, cells[0]);
    Line_repeat(line, ROLE_RULE, Palette_is_rich() ? (Symbol){CELL, '.'} : SYMBOL_DOT, cells[1]);
}

void Chart_apportion(const double *weights, int count, int width, int *cells) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        cells[i] = weights[i] > 0 && width > 0;
        width -= cells[i];
        sum += MAX(weights[i], 0);
    }
    for (int given = 0; sum > 0 && given < width; given++) {
        int neediest = 0;
        for (int i = 1; i < count; i++)
            if (weights[i] / (cells[i] + 0.5) > weights[neediest] / (cells[neediest] + 0.5))
                neediest = i;
        cells[neediest]++;
    }
}

void Chart_phase(Line *line, Phase phase, int count) {
    static const char LETTERS[PHASE_COUNT + 1] = "dctw=";
    char letter = LETTERS[phase];
    Symbol symbol = {Palette_is_rich() ? CELL : (unsigned char)letter, letter};
    Line_repeat(line, ROLE_DNS + phase, symbol, count);
}

void Chart_slots(Line *line, const uint32_t *in_phase, uint32_t slots, int most) {
    double weights[PHASE_COUNT + 1];
    uint32_t busy = 0;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        weights[phase] = in_phase[phase];
        busy += in_phase[phase];
    }
    slots = MAX(slots, busy);
    weights[PHASE_COUNT] = slots - busy;
    int cells[PHASE_COUNT + 1];
    Chart_apportion(weights, PHASE_COUNT + 1, MIN((int)slots, most), cells);

    Line_add(line, ROLE_DIM, "[");
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        Chart_phase(line, phase, cells[phase]);
    Line_repeat(line, ROLE_DIM, SYMBOL_DOT, cells[PHASE_COUNT]);
    Line_add(line, ROLE_DIM, "]");
}
