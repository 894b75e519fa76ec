// The state of an open dashboard: what it knows of the crawl, which view is on top, and what the
// bottom row is saying or asking. For the dashboard's thread.
#pragma once

#include "ui/dashboard.h"
#include "ui/screen/theme.h"
#include "ui/views/view.h"
#include "ui/widgets/prompt.h"
#include "ui/work/referrers.h"
#include "ui/work/watch.h"

typedef enum { TAB_LIVE, TAB_HOSTS, TAB_ERRORS, TAB_RESULTS, TAB_LOG, TAB_COUNT } Tab;

struct Board {
    DashboardTarget target;
    char *place_name;  // without a password
    char *place_words; // the same, as a command line gives it
    Theme theme;
    bool ascii;

    Crew *crew;
    Watch watch;
    Referrers referrers;

    View *tabs[TAB_COUNT];
    Tab tab;
    View *top; // the tab's view, or a page opened over it
    bool zoomed;
    bool wide; // the last frame had room for the wide layout

    Prompt *prompt; // or NULL
    char *message;  // or NULL
    Role message_role;
    Micros message_until;

    int orders;     // commands that the crawl has yet to answer
    Errand *export; // under way, or NULL
    bool leaving;   // as soon as no export is under way
};

// `wake` is a pipe that is written to when Crew_collect has work.
Board *Board_new(const DashboardTarget *target, const Theme *theme, bool ascii, int wake);
void Board_free(Board *board);

// Brings the top view up to date. Call it after each key and each Crew_collect.
void Board_update(Board *board);

void Board_go(Board *board, Tab tab);
// Opens a page over the top view, and returns it.
View *Board_open(Board *board, const ViewKind *kind);
// Closes the top page. False if there is none.
bool Board_close(Board *board);

// The pane that takes keys, or NULL.
Pane *Board_pane(const Board *board);
static inline const Snapshot *Board_crawl(const Board *board) {
    return Watch_shown(&board->watch);
}

// Shows a message on the bottom row, until the next key or for a few seconds.
void Board_say(Board *board, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Opens a prompt in place of any other, and returns it.
Prompt *Board_ask(Board *board, Prompt *prompt);
