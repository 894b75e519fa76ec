// What fills the screen between the header and the key bar: one of the five tabs, or a page
// opened over one. For the dashboard's thread.
#pragma once

#include "ui/panes/pane.h"
#include "ui/screen/key.h"

enum { VIEW_MOST_PANES = 5 };

typedef struct View View;

// Only `draw` is required, and `move` if there are no panes.
typedef struct {
    const char *name;
    KeyScope keys;
    const PaneKind *panes[VIEW_MOST_PANES];
    size_t size; // of a larger struct that starts with the View, or 0
    void (*init)(View *view);
    void (*clear)(View *view);

    // Called after its panes are gathered; it may add to the next snapshot's query.
    void (*update)(View *view, SnapshotQuery *query);
    void (*draw)(View *view, Rect area);
    void (*move)(View *view, Motion motion);
    // With this, letters are text. False for a key that it has no use for.
    bool (*type)(View *view, const Key *key);
} ViewKind;

struct View {
    const ViewKind *kind;
    Board *board;
    View *under; // what this page was opened over; NULL for a tab
    Pane *panes[VIEW_MOST_PANES];
    int pane_count, focus;
};

View *View_new(const ViewKind *kind, Board *board);
void View_free(View *view);
void View_update(View *view, SnapshotQuery *query);
void View_draw(View *view, Rect area);
