#include "ui/panes/pane.h"

#include "ui/board.h"

#include <string.h>

enum { ROOMY_WIDTH = 100 };

Pane *Pane_new(const PaneKind *kind, Board *board) {
    Pane *pane = g_malloc0(MAX(kind->size, sizeof(Pane)));
    *pane = (Pane){.kind = kind, .board = board, .filter = g_string_new(NULL)};
    Table_init(&pane->table, &kind->table, pane);
    if (kind->init)
        kind->init(pane);
    return pane;
}

void Pane_free(Pane *pane) {
    if (pane->kind->clear)
        pane->kind->clear(pane);
    Table_clear(&pane->table);
    g_string_free(pane->filter, TRUE);
    g_free(pane);
}

void Pane_update(Pane *pane) {
    if (pane->kind->has_news && !pane->kind->has_news(pane) && pane->table.is_sorted)
        return;
    Table_begin(&pane->table);
    pane->kind->gather(pane);
    Table_end(&pane->table);
}

void Pane_draw(Pane *pane, Rect area) {
    pane->hidden = area.height < 2;
    if (pane->hidden)
        return;
    bool focused = pane == Board_pane(pane->board);
    pane->table.width = area.width;
    pane->table.gap = area.width >= ROOMY_WIDTH && !pane->kind->dense ? 2 : 1;
    if (pane->kind->fit)
        pane->kind->fit(pane, area.width);
    Line title = {0}, note = {0};
    const char *if_empty =
        pane->kind->describe(pane, focused ? ROLE_FOCUS : ROLE_TITLE, &title, &note);
    if (Pane_filter(pane)) {
        Line_add(&title, ROLE_TEXT, " ");
        Line_printf(&title, ROLE_MATCH, " /%s ", Pane_filter(pane));
    }
    area = Canvas_frame(area, &title, &note);
    if (Table_count(&pane->table) > 0)
        Table_draw(&pane->table, area, focused);
    else
        Canvas_text(area, ROLE_DIM, if_empty ? if_empty : "Nothing matches the filter.");
}

int Pane_height(const Pane *pane) {
    int rows = Table_count(&pane->table);
    return rows ? 1 + !pane->table.headless + rows : 2;
}

const char *Pane_filter(const Pane *pane) {
    return pane->filter->len > 0 ? pane->filter->str : NULL;
}

bool Pane_passes(const Pane *pane, const char *text) {
    return !Pane_filter(pane) || (text && strcasestr(text, Pane_filter(pane)));
}

size_t Pane_rows_wanted(const Pane *pane) {
    enum { FEW = 500, MOST = 20000 };
    const Table *table = &pane->table;
    return table->sort != UNSORTED || table->reversed || table->selected > FEW / 2 ? MOST : FEW;
}
