// The hosts, each with why it waits.
#include "base/hash.h"
#include "ui/actions/steer.h"
#include "ui/panes/panes.h"
#include "ui/phrase.h"
#include "ui/widgets/chart.h"

#include <string.h>

enum { NAME, STATE, BUSY, QUEUE, SHARE, OK, FAILED, SKIPPED, RATE, LIMIT, MEDIAN };

static const Column COLUMNS[] = {
    [NAME] = {"HOST", -1, ALIGN_PATH, SORT_RISING, 0},
    [STATE] = {"STATE", 12, ALIGN_LEFT, SORT_FALLING, 0},
    [BUSY] = {"BUSY", 5, ALIGN_RIGHT, SORT_FALLING, 0},
    [QUEUE] = {"QUEUE", 7, ALIGN_RIGHT, SORT_FALLING, 0},
    [SHARE] = {"SHARE", 12, ALIGN_LEFT, SORT_NEVER, 120},
    [OK] = {"OK", 7, ALIGN_RIGHT, SORT_FALLING, 0},
    [FAILED] = {"FAIL", 5, ALIGN_RIGHT, SORT_FALLING, 58},
    [SKIPPED] = {"SKIP", 7, ALIGN_RIGHT, SORT_FALLING, 100},
    [RATE] = {"REQ/S", 6, ALIGN_RIGHT, SORT_FALLING, 66},
    [LIMIT] = {"LIMIT", 7, ALIGN_RIGHT, SORT_FALLING, 100},
    [MEDIAN] = {"MEDIAN", 7, ALIGN_RIGHT, SORT_FALLING, 80},
    {0},
};

static double figure(const HostView *host, int column) {
    const double figures[] = {
        [STATE] = host->hold == HOLD_EMPTY ? -1 : (int)host->hold,
        [BUSY] = host->active,
        [QUEUE] = (double)host->queued,
        [OK] = (double)host->outcomes[OUTCOME_OK],
        [FAILED] = (double)host->outcomes[OUTCOME_FAILED],
        [SKIPPED] = (double)host->outcomes[OUTCOME_SKIPPED],
        [RATE] = host->per_second,
        [LIMIT] = host->rate,
        [MEDIAN] = (double)host->median,
    };
    return figures[column];
}

static void show_state(Line *line, const HostView *host) {
    bool timed = host->hold_left >= SECOND;
    Role role = Phrase_hold_role(host->hold);
    Line_add(line, role, timed && host->hold == HOLD_DELAY ? "delay" : Phrase_hold(host->hold));
    if (timed)
        Line_printf(line, role, " %s", Format_span(host->hold_left).text);
}

static void show(const Cell *cell, Line *line) {
    const HostView *host = cell->row;
    const Pane *pane = cell->context;
    switch (cell->column) {
    case NAME:
        Line_add(line, ROLE_HOST, host->name);
        break;
    case STATE:
        show_state(line, host);
        break;
    case BUSY:
        Line_printf(line, host->active ? ROLE_TEXT : ROLE_DIM,
                    host->cap && host->cap < 100 ? "%u/%u" : "%u", host->active, host->cap);
        break;
    case SHARE:
        Chart_meter(line, Phrase_hold_role(host->hold),
                    (double)host->queued / (double)MAX(Board_crawl(pane->board)->totals.queued, 1),
                    cell->width);
        break;
    case RATE:
        Line_add(line, host->per_second > 0 ? ROLE_TEXT : ROLE_DIM,
                 Phrase_rate(host->per_second).text);
        break;
    case LIMIT:
        Line_add(line, host->slowed ? ROLE_WARNING : ROLE_DIM,
                 host->rate > 0 ? Phrase_rate(host->rate).text : "none");
        break;
    case MEDIAN:
        Phrase_span(line, ROLE_TEXT, host->median);
        break;
    default:
        Phrase_figure(line, cell->column == FAILED ? ROLE_BAD : ROLE_TEXT,
                      (uint64_t)figure(host, cell->column));
    }
}

// Snapshots list hosts in no order, so the name settles ties.
static Rank rank(const Cell *cell) {
    const HostView *host = cell->row;
    return (Rank){figure(host, cell->column), host->name};
}

static uint64_t identity(const void *row) {
    const HostView *host = row;
    return Hash_bytes(host->name, strlen(host->name));
}

static void gather(Pane *pane) {
    const GArray *hosts = Board_crawl(pane->board)->hosts;
    for (guint i = 0; i < hosts->len; i++) {
        const HostView *host = &g_array_index(hosts, HostView, i);
        if (host->name && Pane_passes(pane, host->name))
            Table_add(&pane->table, host);
    }
}

static const char *describe(const Pane *pane, Role role, Line *title, Line *note) {
    const Snapshot *crawl = Board_crawl(pane->board);
    Line_printf(title, role, "Hosts %s", Format_count(crawl->host_count).text);
    if (crawl->hosts->len >= SNAPSHOT_MOST_ROWS)
        Line_printf(note, ROLE_DIM, "the busiest %s; / finds any",
                    Format_count(crawl->hosts->len).text);
    return Pane_filter(pane) ? NULL : "No host yet.";
}

static void open_host(Pane *pane, const void *row) {
    Board *board = pane->board;
    Board_go(board, TAB_HOSTS);
    board->top->focus = 0;
    Table_follow(&Board_pane(board)->table, identity(row));
}

const HostView *Hosts_find(const Snapshot *crawl, const char *name) {
    for (guint i = 0; i < crawl->hosts->len; i++)
        if (g_strcmp0(g_array_index(crawl->hosts, HostView, i).name, name) == 0)
            return &g_array_index(crawl->hosts, HostView, i);
    return NULL;
}

// As it is now, even if the display is frozen.
static const HostView *selected(const Board *board) {
    const HostView *shown = Table_selected(&Board_pane(board)->table);
    return shown ? Hosts_find(board->watch.latest, shown->name) : NULL;
}

bool Hosts_is_held(const Board *board) {
    const HostView *host = selected(board);
    return host && host->hold == HOLD_PAUSED;
}

void Hosts_hold(Board *board) {
    const HostView *host = selected(board);
    if (host)
        Steer_send(board, &(Command){COMMAND_HOST,
                                     {host->name, Hosts_is_held(board) ? "release" : "hold"}});
}

void Hosts_cap(Board *board, int step) {
    const HostView *host = selected(board);
    if (!host)
        return;
    g_autofree char *cap = g_strdup_printf("%d", MAX((int)host->cap + step, 1));
    Steer_send(board, &(Command){COMMAND_HOST, {host->name, "cap", cap}});
}

void Hosts_rate(Board *board, int step) {
    const HostView *host = selected(board);
    if (host)
        Steer_send(board, &(Command){COMMAND_HOST,
                                     {host->name, "rate",
                                      Steer_next_rate(host->rate, host->per_second, step)}});
}

void Hosts_drop(Board *board) {
    const HostView *host = selected(board);
    if (!host)
        return;
    g_autofree char *question = g_strdup_printf(
        "Drop %s of %s?", Phrase_count(host->queued, "queued URL").text, host->name);
    Steer_confirm(board, &(Command){COMMAND_HOST, {host->name, "drop"}}, question);
}

const PaneKind HOSTS_PANE = {
    .table = {COLUMNS, QUEUE, .identity = identity, .show = show, .rank = rank},
    .keys = KEYS_HOSTS,
    .parts = WITH_HOSTS,
    .gather = gather,
    .describe = describe,
    .open = open_host,
};
