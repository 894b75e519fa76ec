// The processes that share a crawl.
#include "base/hash.h"
#include "ui/panes/panes.h"
#include "ui/phrase.h"
#include "ui/widgets/chart.h"

#include <string.h>

enum { NAME, STATE, SLOTS, LOAD, HOSTS, RATE };

static const Column COLUMNS[] = {
    [NAME] = {"WORKER", -2, ALIGN_PATH, SORT_RISING, 0},
    [STATE] = {"STATE", 8, ALIGN_LEFT, SORT_RISING, 0},
    [SLOTS] = {"SLOTS", 9, ALIGN_RIGHT, SORT_FALLING, 0},
    [LOAD] = {"", -1, ALIGN_LEFT, SORT_NEVER, 80},
    [HOSTS] = {"HOSTS", 7, ALIGN_RIGHT, SORT_FALLING, 0},
    [RATE] = {"PAGES/S", 8, ALIGN_RIGHT, SORT_FALLING, 0},
    {0},
};

static void show(const Cell *cell, Line *line) {
    const WorkerView *worker = cell->row;
    switch (cell->column) {
    case NAME:
        Line_add(line, ROLE_TEXT, worker->name);
        break;
    case STATE:
        Line_add(line, worker->state == CRAWL_RUNNING ? ROLE_GOOD : ROLE_WARNING,
                 Phrase_state(worker->state));
        break;
    case SLOTS:
        Line_printf(line, ROLE_TEXT, "%u/%u", worker->active, worker->slots);
        break;
    case LOAD:
        Chart_meter(line, ROLE_MIDDLE, (double)worker->active / MAX(worker->slots, 1), cell->width);
        break;
    case HOSTS:
        Phrase_figure(line, ROLE_TEXT, worker->hosts);
        break;
    default:
        Line_add(line, ROLE_TEXT, Phrase_rate(worker->per_second).text);
    }
}

static Rank rank(const Cell *cell) {
    const WorkerView *worker = cell->row;
    const double numbers[] = {[STATE] = worker->state,
                              [SLOTS] = worker->active,
                              [HOSTS] = (double)worker->hosts,
                              [RATE] = worker->per_second};
    return (Rank){numbers[cell->column], worker->name};
}

static uint64_t identity(const void *row) {
    const WorkerView *worker = row;
    return worker->name ? Hash_bytes(worker->name, strlen(worker->name)) : 0;
}

static void gather(Pane *pane) {
    const GArray *workers = Board_crawl(pane->board)->workers;
    for (guint i = 0; i < workers->len; i++)
        if (Pane_passes(pane, g_array_index(workers, WorkerView, i).name))
            Table_add(&pane->table, &g_array_index(workers, WorkerView, i));
}

static const char *describe(const Pane *pane, Role role, Line *title, G_GNUC_UNUSED Line *note) {
    Line_printf(title, role, "Workers %u", Board_crawl(pane->board)->workers->len);
    return NULL;
}

int Workers_height(const Pane *pane, int most) {
    return Board_crawl(pane->board)->workers->len > 0 ? MIN(Pane_height(pane), most) : 0;
}

const PaneKind WORKERS_PANE = {
    .table = {COLUMNS, NAME, .identity = identity, .show = show, .rank = rank},
    .gather = gather,
    .describe = describe,
};
