// The parsed form of a JSON path: an array of steps. Any thread.
#pragma once

#include "page/select/cursor.h"

typedef enum { PICK_NAME, PICK_INDEX, PICK_SLICE, PICK_ALL, PICK_FILTER } PickKind;

// The outcomes of a comparison that satisfy a filter. With none, the subject need only exist.
typedef enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNLIKE = 8 } Outcomes;

enum { SLICE_OPEN = G_MININT }; // a bound that was left out

// One way to choose among the members of a container.
typedef struct {
    PickKind kind;
    char *text;            // the name, or the filter's literal
    int start, end, pitch; // an index is a start
    GArray *subject;       // the filter's steps from @
    unsigned outcomes;
    bool quoted; // the literal is a string
} JsonPick;

typedef struct {
    bool deep; // it applies to all descendants too
    GArray *picks;
} JsonStep;

// Reads the steps after a "$" or "@". Free them with g_array_unref.
GArray *JsonStep_read_all(Cursor *cursor);
