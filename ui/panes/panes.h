// Every kind of pane, with what its keys do and what other parts may ask of it.
#pragma once

#include "settings/options.h"
#include "ui/board.h"
#include "ui/work/item.h"

extern const PaneKind REQUESTS_PANE, FINISHED_PANE, HOSTS_PANE, WORKERS_PANE, CAUSES_PANE,
    FAILURES_PANE, RECORDS_PANE, LOG_PANE, OPTIONS_PANE;

uint64_t Requests_identity(const void *request);
void Requests_open(Pane *pane, const void *request);
void Requests_cancel(Board *board);
// A bar whose length is logarithmic in the request's age, split by phase.
void Requests_timeline(Line *line, const RequestView *request, int width);
// A sentence on how it is getting on.
void Requests_explain(Line *line, Board *board, const RequestView *request);

const HostView *Hosts_find(const Snapshot *crawl, const char *name); // or NULL
bool Hosts_is_held(const Board *board);
void Hosts_hold(Board *board);
void Hosts_cap(Board *board, int step);
void Hosts_rate(Board *board, int step);
void Hosts_drop(Board *board);

// Zero unless the crawl is shared.
int Workers_height(const Pane *pane, int most);

// A row of CAUSES_PANE: stored failures, and URLs that wait for another attempt, alike in cause.
typedef struct {
    FailureFilter alike;
    uint64_t final, retrying;
    const char *host; // the one with the most
    bool also_elsewhere;
    Micros ago;
} Cause;

bool Cause_covers(const Cause *cause, const RequestView *request);
uint64_t Cause_identity(const void *cause);

// A row of FAILURES_PANE, which lists the URLs of the cause selected in the Errors view.
typedef struct {
    const char *url, *message;
    const RequestView *request; // if it waits for another attempt
    const Record *record;       // otherwise
} Failure;

// The longest start that the listed URLs share, as a new string; NULL if their hosts differ.
char *Failures_common_prefix(const Pane *pane);

bool Results_has_field(const Board *board);
// The specification of the field under the column cursor, or NULL.
const char *Results_field(const Board *board);
void Results_choose_field(Board *board, int step);
void Results_remove_field(Board *board);
// Whether the Items' URLs can do without their host.
bool Results_share_a_host(const GPtrArray *items);
// Adds a field's value, or says that it is missing.
void Results_show_value(Line *line, const char *text);

void Options_show_value(Line *line, const Board *board, const Option *option);
void Options_change(Board *board);
void Options_reset(Board *board);
