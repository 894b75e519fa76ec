// A titled table of one kind of thing: requests, hosts, records. Views are made of panes, and
// several views may have the same kind. For the dashboard's thread.
#pragma once

#include "monitor/snapshot.h"
#include "store/reader.h"
#include "ui/scope.h"
#include "ui/widgets/table.h"

typedef struct Board Board;
typedef struct Pane Pane;

typedef struct {
    TableKind table; // a cell's context is the pane
    KeyScope keys;
    unsigned parts; // of snapshots, that it shows
    bool dense;     // its columns stay close together on a wide screen
    size_t size;    // of a larger struct that starts with the Pane, or 0
    void (*init)(Pane *pane);
    void (*clear)(Pane *pane);

    // Optional, for long lists: false if the table's rows are still the right ones.
    bool (*has_news)(Pane *pane);
    // Adds the rows that pass the filter to the table.
    void (*gather)(Pane *pane);
    // Writes the title in `role`, and returns what to say if there are no rows.
    const char *(*describe)(const Pane *pane, Role role, Line *title, Line *note);
    // Optional: called with the table's width before it is drawn.
    void (*fit)(Pane *pane, int width);
    void (*open)(Pane *pane, const void *row); // optional
    // Optional: picks the records that it shows, and names them.
    const char *(*narrow)(const Pane *pane, RecordQuery *query);
} PaneKind;

struct Pane {
    const PaneKind *kind;
    Board *board;
    Table table;
    GString *filter;
    bool hidden; // the last frame had no room for it
};

Pane *Pane_new(const PaneKind *kind, Board *board);
void Pane_free(Pane *pane);

void Pane_update(Pane *pane);
void Pane_draw(Pane *pane, Rect area);
// The height that would show every row.
int Pane_height(const Pane *pane);

// The filter, or NULL if there is none.
const char *Pane_filter(const Pane *pane);
// Whether `text`, which may be NULL, holds the filter, ignoring ASCII case.
bool Pane_passes(const Pane *pane, const char *text);
// How many stored rows to hold: a few screens, and more once the user sorts or scrolls far.
size_t Pane_rows_wanted(const Pane *pane);
