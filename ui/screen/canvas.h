// Draws into rectangles of the screen, and never outside them. For the dashboard's thread.
#pragma once

#include "ui/screen/line.h"

typedef struct {
    int x, y, width, height;
} Rect;

// Each cuts a piece off `area`, or what there is of it.
Rect Rect_take_top(Rect *area, int height);
Rect Rect_take_bottom(Rect *area, int height);
Rect Rect_take_left(Rect *area, int width);
// Without a cell at either side.
Rect Rect_inset(Rect area);

// Text that is too long loses its end; with ALIGN_PATH, its middle.
typedef enum { ALIGN_LEFT, ALIGN_RIGHT, ALIGN_PATH } Align;

// Starts a blank frame, and returns the whole screen.
Rect Canvas_begin(void);
// Puts the terminal's cursor in this frame. Otherwise it is hidden.
void Canvas_cursor(int x, int y);
void Canvas_show(void);

void Canvas_fill(Rect area, Role ground);
// These write on the first row of `area`.
void Canvas_put(Rect area, const Line *line, Align align, Role ground);
// Within margins. `right` may be NULL, and is left out if both do not fit.
void Canvas_row(Rect area, const Line *left, const Line *right, Role ground);
void Canvas_text(Rect area, Role role, const char *text);

// Draws a rule that bears `title` and `note` (or NULL), and returns the area below it.
Rect Canvas_frame(Rect area, const Line *title, const Line *note);
Rect Canvas_titled(Rect area, const char *title, const char *note);
// Cuts `width` cells off the left of `area`, and draws a divider after them.
Rect Canvas_divide(Rect *area, int width);
