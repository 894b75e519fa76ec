// The selector playground's state, shared by its keys and its drawing.
#pragma once

#include "ui/views/views.h"
#include "ui/work/trial.h"

typedef struct {
    View view;
    Input name, selector; // NAME[:TYPE][[]], and what follows the `=`
    bool on_name;
    char *css; // what ^T translated, or NULL
    Trial trial;
    Table pages; // its rows are the trial's pages
    int scrolled, excerpt_rows;
} Playground;

extern const TableKind PLAYGROUND_PAGES;
void Playground_draw(View *view, Rect area);
