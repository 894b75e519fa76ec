#include "ui/widgets/table.h"

#include "ui/screen/palette.h"

#include <strings.h>

typedef struct {
    const void *row;
    Rank rank;
} Entry;

void Table_init(Table *table, const TableKind *kind, void *context) {
    *table = (Table){.kind = kind,
                     .context = context,
                     .columns = kind->columns,
                     .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
                     .sort = kind->first_sort,
                     .gap = 1,
                     .marked = UNSORTED,
                     .width = G_MAXSHORT};
}

void Table_clear(Table *table) {
    g_array_unref(table->entries);
}

void Table_begin(Table *table) {
    g_array_set_size(table->entries, 0);
}

void Table_add(Table *table, const void *row) {
    Entry entry = {row, {.number = table->entries->len}};
    if (table->sort != UNSORTED)
        entry.rank = table->kind->rank(&(Cell){row, table->sort, 0, table->context});
    g_array_append_val(table->entries, entry);
}

static bool is_falling(const Table *table) {
    bool at_first = table->sort != UNSORTED && table->columns[table->sort].order == SORT_FALLING;
    return at_first != table->reversed;
}

static int compare_entries(const void *first, const void *second, void *context) {
    const Table *table = context;
    const Entry *a = first, *b = second;
    int order = (a->rank.number > b->rank.number) - (a->rank.number < b->rank.number);
    if (order != 0)
        return is_falling(table) ? -order : order;
    order = strcasecmp(a->rank.text ? a->rank.text : "", b->rank.text ? b->rank.text : "");
    return table->reversed ? -order : order;
}

static void select_row(Table *table, int place) {
    table->selected = MAX(MIN(place, Table_count(table) - 1), 0);
    const void *row = Table_selected(table);
    if (!row)
        return;
    table->followed = table->kind->identity(row);
    table->following = table->selected > 0 || !table->kind->newest_first;
}

void Table_end(Table *table) {
    if (table->sort != UNSORTED || table->reversed)
        g_array_sort_with_data(table->entries, compare_entries, table);
    table->is_sorted = true;
    int place = table->selected;
    for (int i = 0; table->following && i < Table_count(table); i++) {
        if (table->kind->identity(Table_row(table, i)) == table->followed) {
            table->top += i - place;
            place = i;
            table->awaited = false;
            break;
        }
    }
    uint64_t followed = table->followed;
    select_row(table, table->at_end ? MAX(Table_count(table) - 1, 0) : place);
    if (table->awaited)
        Table_follow(table, followed);
}

int Table_count(const Table *table) {
    return (int)table->entries->len;
}

const void *Table_row(const Table *table, int place) {
    return g_array_index(table->entries, Entry, place).row;
}

const void *Table_selected(const Table *table) {
    return table->selected < Table_count(table) ? Table_row(table, table->selected) : NULL;
}

void Table_move(Table *table, Motion motion) {
    table->awaited = false;
    table->at_end = motion == MOVE_LAST && table->kind->newest_first;
    select_row(table, Motion_apply(motion, table->selected, Table_count(table), table->page));
}

void Table_follow(Table *table, uint64_t identity) {
    table->followed = identity;
    table->following = table->awaited = true;
}

static bool is_shown(const Table *table, const Column *column) {
    return table->width >= column->needs;
}

static void start_over(Table *table) {
    table->selected = table->top = 0;
    table->following = table->is_sorted = table->at_end = false;
}

void Table_reverse(Table *table) {
    start_over(table);
    table->reversed = !table->reversed;
}

void Table_next_sort(Table *table) {
    start_over(table);
    table->reversed = false;
    for (int next = table->sort + 1; next != table->sort; next++) {
        if (next != UNSORTED && !table->columns[next].title)
            next = UNSORTED;
        const Column *column = next == UNSORTED ? NULL : &table->columns[next];
        if (column ? column->order != SORT_NEVER && is_shown(table, column)
                   : table->kind->first_sort == UNSORTED || table->sort == UNSORTED) {
            table->sort = next;
            return;
        }
    }
}

// A column that is left out gets no width.
static void lay_out(const Table *table, int room, int *widths) {
    int shares = 0;
    room += table->gap; // the last column needs no gap
    for (const Column *column = table->columns; column->title; column++) {
        if (is_shown(table, column)) {
            room -= table->gap + MAX(column->width, 0);
            shares += MAX(-column->width, 0);
        }
    }
    for (int i = 0; table->columns[i].title; i++) {
        const Column *column = &table->columns[i];
        widths[i] = is_shown(table, column) ? column->width : 0;
        if (widths[i] < 0 && shares > 0) {
            widths[i] = MAX(room, 0) * -column->width / shares;
            room -= widths[i];
            shares += column->width;
        }
    }
}

static void show_heading(const Table *table, int column, int width, Line *line) {
    bool sorted = column == table->sort;
    Role role = column == table->marked ? ROLE_TAB : sorted ? ROLE_FOCUS : ROLE_HEADING;
    Line_add(line, role, table->columns[column].title);
    if (sorted && Palette_is_ascii() && line->width + 2 <= width)
        Line_add(line, ROLE_TEXT, " ");
    if (sorted)
        Line_repeat(line, ROLE_FOCUS, is_falling(table) ? (Symbol){L'▾', 'v'} : (Symbol){L'▴', '^'},
                    1);
}

// A NULL row is the headings.
static void draw_row(const Table *table, const void *row, const int *widths, Rect area,
                     Role ground) {
    area = Rect_inset(area);
    for (int i = 0; table->columns[i].title; i++) {
        if (widths[i] <= 0)
            continue;
        Line line = {0};
        if (row)
            table->kind->show(&(Cell){row, i, widths[i], table->context}, &line);
        else
            show_heading(table, i, widths[i], &line);
        Canvas_put(Rect_take_left(&area, widths[i]), &line, table->columns[i].align, ground);
        Rect_take_left(&area, table->gap);
    }
}

static void mark_selected(Rect area, Role ground) {
    Line line = {0};
    Line_repeat(&line, ROLE_FOCUS, SYMBOL_CURSOR, 1);
    Canvas_fill(area, ground);
    Canvas_put(area, &line, ALIGN_LEFT, ground);
}

static void draw_overflow(const Table *table, Rect area) {
    int below = Table_count(table) - table->top - table->page;
    Line line = {0};
    if (below > 0)
        Line_printf(&line, ROLE_DIM, "%d more below", below);
    if (table->top > 0)
        Line_printf(&line, ROLE_DIM, below > 0 ? ", %d above" : "%d more above", table->top);
    Canvas_row(area, &line, NULL, ROLE_TEXT);
}

void Table_draw(Table *table, Rect area, bool focused) {
    int widths[TABLE_MOST_COLUMNS] = {0}, count = Table_count(table);
    table->width = area.width;
    lay_out(table, Rect_inset(area).width, widths);
    if (!table->headless)
        draw_row(table, NULL, widths, Rect_take_top(&area, 1), ROLE_TEXT);

    Rect overflow =
        Rect_take_bottom(&area, !table->endless && count > area.height && area.height > 3);
    table->page = area.height;
    bool has_cursor = focused || table->shows_cursor;
    if (has_cursor)
        table->top = MAX(MIN(table->top, table->selected), table->selected - table->page + 1);
    table->top = has_cursor ? MAX(MIN(table->top, count - table->page), 0) : 0;
    for (int i = table->top; i < count && area.height > 0; i++) {
        Rect row = Rect_take_top(&area, 1);
        Role ground = focused && i == table->selected ? ROLE_SELECTED : ROLE_TEXT;
        if (has_cursor && i == table->selected)
            mark_selected(row, ground);
        draw_row(table, Table_row(table, i), widths, row, ground);
    }
    draw_overflow(table, overflow);
}
