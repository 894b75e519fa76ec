// The log's recent entries, newest first.
#include "ui/panes/panes.h"
#include "ui/phrase.h"
#include "ui/views/views.h"

#include <time.h>

enum { TIME, LEVEL, MESSAGE, URL };

static const Column COLUMNS[] = {
    [TIME] = {"TIME", 8, ALIGN_LEFT, SORT_FALLING, 0},
    [LEVEL] = {"LEVEL", 7, ALIGN_LEFT, SORT_FALLING, 0},
    [MESSAGE] = {"MESSAGE", -3, ALIGN_LEFT, SORT_RISING, 0},
    [URL] = {"URL", -2, ALIGN_PATH, SORT_RISING, 80},
    {0},
};

static void show_time(Line *line, Micros real_time) {
    time_t seconds = (time_t)(real_time / SECOND);
    struct tm parts;
    if (localtime_r(&seconds, &parts))
        Line_printf(line, ROLE_DIM, "%02d:%02d:%02d", parts.tm_hour, parts.tm_min, parts.tm_sec);
}

static void show(const Cell *cell, Line *line) {
    static const Role LEVEL_ROLES[] = {ROLE_DIM, ROLE_HOST, ROLE_WARNING, ROLE_BAD};
    const LogEntry *entry = cell->row;
    if (cell->column == TIME)
        show_time(line, entry->time);
    else if (cell->column == LEVEL)
        Line_add(line, LEVEL_ROLES[entry->level], LogLevel_name(entry->level));
    else if (cell->column == MESSAGE)
        Line_add(line, ROLE_TEXT, entry->message);
    else if (entry->url)
        Phrase_url(line, entry->url);
}

static Rank rank(const Cell *cell) {
    const LogEntry *entry = cell->row;
    const Rank ranks[] = {[TIME] = {(double)entry->time, NULL},
                          [LEVEL] = {entry->level, NULL},
                          [MESSAGE] = {0, entry->message},
                          [URL] = {0, entry->url}};
    return ranks[cell->column];
}

static uint64_t identity(const void *row) {
    return (uint64_t)((const LogEntry *)row)->time + ((const LogEntry *)row)->number;
}

static void gather(Pane *pane) {
    const GArray *log = Board_crawl(pane->board)->log;
    for (guint i = log->len; i-- > 0;) {
        const LogEntry *entry = &g_array_index(log, LogEntry, i);
        if (Pane_passes(pane, entry->message) || Pane_passes(pane, entry->url) ||
            Pane_passes(pane, LogLevel_name(entry->level)))
            Table_add(&pane->table, entry);
    }
}

static const char *describe(const Pane *pane, Role role, Line *title, Line *note) {
    Line_add(title, role, "Log");
    Line_add(note, ROLE_DIM, "o sets log-level");
    return Board_crawl(pane->board)->log->len ? NULL : "Nothing has been logged.";
}

static void open_entry(Pane *pane, const void *row) {
    const LogEntry *entry = row;
    if (entry->url)
        Detail_open_record(pane->board, entry->url);
}

const PaneKind LOG_PANE = {
    .table = {COLUMNS, TIME, true, identity, show, rank},
    .parts = WITH_LOG,
    .gather = gather,
    .describe = describe,
    .open = open_entry,
};
