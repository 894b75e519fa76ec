#include "ui/views/view.h"

#include "ui/board.h"

View *View_new(const ViewKind *kind, Board *board) {
    View *view = g_malloc0(MAX(kind->size, sizeof(View)));
    view->kind = kind;
    view->board = board;
    for (int i = 0; i < VIEW_MOST_PANES && kind->panes[i]; i++)
        view->panes[view->pane_count++] = Pane_new(kind->panes[i], board);
    if (kind->init)
        kind->init(view);
    return view;
}

void View_free(View *view) {
    if (view->kind->clear)
        view->kind->clear(view);
    for (int i = 0; i < view->pane_count; i++)
        Pane_free(view->panes[i]);
    g_free(view);
}

void View_update(View *view, SnapshotQuery *query) {
    for (int i = 0; i < view->pane_count; i++) {
        Pane *pane = view->panes[i];
        Pane_update(pane);
        if (!pane->hidden || i == 0)
            query->parts |= pane->kind->parts;
    }
    if (view->kind->update)
        view->kind->update(view, query);
}

void View_draw(View *view, Rect area) {
    if (view->board->zoomed && view->pane_count > 0) {
        Pane_draw(view->panes[view->focus], area);
        return;
    }
    for (int i = 0; i < view->pane_count; i++)
        view->panes[i]->hidden = true;
    view->kind->draw(view, area);
    if (view->focus > 0 && view->panes[view->focus]->hidden)
        view->focus = 0;
}
