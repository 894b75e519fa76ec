// Rows in columns, with a selection that follows its row through sorting and change. It borrows
// the rows: fill it again whenever they may have been freed. Only visible rows are formatted.
#pragma once

#include "ui/screen/canvas.h"
#include "ui/widgets/motion.h"

enum { TABLE_MOST_COLUMNS = 64, UNSORTED = -1 };

typedef enum { SORT_NEVER, SORT_RISING, SORT_FALLING } SortOrder;

typedef struct {
    const char *title; // NULL ends a list of columns
    int width;         // if negative, this many shares of the width that is left
    Align align;
    SortOrder order; // when first sorted by
    int needs;       // it is left out of a narrower table
} Column;

// What a row sorts by: numbers first, then text.
typedef struct {
    double number;
    const char *text;
} Rank;

typedef struct {
    const void *row;
    int column, width;
    void *context; // the table's
} Cell;

typedef struct {
    const Column *columns;
    int first_sort;    // a column, or UNSORTED for the order in which rows are added
    bool newest_first; // a selection on the first row stays there as rows arrive
    uint64_t (*identity)(const void *row);
    void (*show)(const Cell *cell, Line *line);
    Rank (*rank)(const Cell *cell);
} TableKind;

typedef struct {
    const TableKind *kind;
    void *context;
    const Column *columns; // the kind's, unless its owner replaces them
    GArray *entries;
    int sort;
    bool reversed;
    bool is_sorted; // false from a change of order until the next Table_end
    bool headless;
    bool shows_cursor; // even without the focus
    int gap;           // between columns
    bool endless;      // the rows out of sight are not worth counting
    int marked;        // a column whose heading stands out, or UNSORTED
    int selected, top, page;
    int width; // as last drawn
    uint64_t followed;
    bool following;
    bool at_end;  // the selection stays on the last row as more are read
    bool awaited; // the row to follow has not been seen yet
} Table;

void Table_init(Table *table, const TableKind *kind, void *context);
void Table_clear(Table *table);

void Table_begin(Table *table);
void Table_add(Table *table, const void *row);
// Sorts the rows, and finds the selected one again.
void Table_end(Table *table);

int Table_count(const Table *table);
const void *Table_row(const Table *table, int place);
const void *Table_selected(const Table *table); // or NULL
void Table_move(Table *table, Motion motion);
// Selects the row with this identity, once it is there.
void Table_follow(Table *table, uint64_t identity);
// Each selects the first row, in a new order from the next Table_end on.
void Table_next_sort(Table *table); // by the next column on show
void Table_reverse(Table *table);

// The selection is shown only if `focused`.
void Table_draw(Table *table, Rect area, bool focused);
