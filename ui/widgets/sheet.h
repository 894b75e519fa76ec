// Labelled facts, written from the top down and wrapped. It is drawn afresh for each frame.
#pragma once

#include "ui/screen/canvas.h"

typedef struct {
    Rect area; // what is still free
    int label_width;
    int skip;      // rows to pass over, when scrolled
    int rows;      // written so far, on show or not
    bool one_line; // shorten values instead of wrapping them
} Sheet;

void Sheet_line(Sheet *sheet, const char *label, const Line *value);
// Of any length and any number of lines. NULL adds nothing.
void Sheet_text(Sheet *sheet, const char *label, Role role, const char *text);
// A titled rule across the sheet.
void Sheet_section(Sheet *sheet, const char *title);
