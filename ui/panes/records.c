// The records that are ok, newest first, with a column for each field.
#include "page/reader.h"
#include "ui/actions/steer.h"
#include "ui/panes/panes.h"
#include "ui/phrase.h"
#include "ui/views/views.h"
#include "ui/work/listing.h"

#include <math.h>
#include <string.h>

enum { PAGE, FIRST_FIELD, MOST_FIELDS = TABLE_MOST_COLUMNS - FIRST_FIELD - 2 };
enum { TITLE = FIRST_FIELD, TYPE, SIZE, TIME };
enum {
    GAP = 2,
    ROWS_MEASURED = 200,
    ROWS_RATED = 500,
    NARROWEST_PAGE = 22,
    WIDEST_FIELD = 60,
    SQUEEZED_FIELD = 14
};

static const Column WITHOUT_FIELDS[] = {
    [PAGE] = {"PAGE", -1, ALIGN_PATH, SORT_RISING, 0},
    [TITLE] = {"TITLE", -1, ALIGN_LEFT, SORT_RISING, 0},
    [TYPE] = {"TYPE", 16, ALIGN_LEFT, SORT_RISING, 110},
    [SIZE] = {"SIZE", 5, ALIGN_RIGHT, SORT_FALLING, 70},
    [TIME] = {"TIME", 6, ALIGN_RIGHT, SORT_FALLING, 70},
    {0},
};

typedef struct {
    Pane pane;
    Listing stored;   // Item
    GPtrArray *names; // of the fields
    Column columns[TABLE_MOST_COLUMNS];
    int chosen, first_shown; // fields
    unsigned gathered;       // the version of `stored` that the table holds
    bool one_host;
} RecordsPane;

static void init(Pane *pane) {
    RecordsPane *self = (RecordsPane *)pane;
    Listing_init(&self->stored, &pane->board->watch, Item_read, Item_free);

    self->names = g_ptr_array_new_with_free_func(g_free);
}

static void clear(Pane *pane) {
    RecordsPane *self = (RecordsPane *)pane;
    Listing_clear(&self->stored);
    g_ptr_array_unref(self->names);
}

static const char *narrow(const Pane *pane, RecordQuery *query) {
    *query = (RecordQuery){ORDER_NEWEST, 1U << OUTCOME_OK, .containing = Pane_filter(pane)};
    return Pane_filter(pane) ? "matching records" : "ok records";
}

static void follow_fields(RecordsPane *self) {
    const GPtrArray *fields = self->pane.board->watch.settings->fields;
    Table *table = &self->pane.table;
    guint count = MIN(fields->len, MOST_FIELDS);
    if (count != self->names->len)
        table->sort = UNSORTED;
    g_ptr_array_set_size(self->names, 0);
    self->columns[PAGE] = WITHOUT_FIELDS[PAGE];
    for (guint i = 0; i < count; i++) {
        g_ptr_array_add(self->names, Field_name(fields->pdata[i]));
        self->columns[FIRST_FIELD + i] =
            (Column){self->names->pdata[i], -1, ALIGN_LEFT, SORT_RISING, 0};
    }
    self->columns[FIRST_FIELD + count] = (Column){"TITLE", -1, ALIGN_LEFT, SORT_NEVER, 0};
    self->columns[FIRST_FIELD + count + 1] = (Column){0};
    self->chosen = MAX(MIN(self->chosen, (int)count - 1), 0);
    table->columns = count ? self->columns : WITHOUT_FIELDS;
    table->marked = count ? FIRST_FIELD + self->chosen : UNSORTED;
}

static bool has_news(Pane *pane) {
    RecordsPane *self = (RecordsPane *)pane;
    follow_fields(self);
    RecordQuery query;
    narrow(pane, &query);
    Listing_ask(&self->stored, &query, Pane_rows_wanted(pane));
    return self->gathered != self->stored.version;
}

static void gather(Pane *pane) {
    RecordsPane *self = (RecordsPane *)pane;
    self->gathered = self->stored.version;
    self->one_host = Results_share_a_host(self->stored.rows);
    for (guint i = 0; i < self->stored.rows->len; i++)
        Table_add(&pane->table, self->stored.rows->pdata[i]);
}

void Results_show_value(Line *line, const char *text) {
    Line_add(line, text ? ROLE_TEXT : ROLE_WARNING, text ? text : "MISSING");
}

bool Results_share_a_host(const GPtrArray *items) {
    for (guint i = 1; i < items->len; i++)
        if (!Phrase_same_host(((const Item *)items->pdata[0])->record.url,
                              ((const Item *)items->pdata[i])->record.url))
            return false;
    return true;
}

// Gives a field's column the width of its content, and aligns numbers right.
static void measure(const RecordsPane *self, Column *column) {
    const GPtrArray *items = self->stored.rows;
    column->width = (int)MAX(strlen(column->title) + 1, strlen("MISSING"));
    for (guint i = 0; i < MIN(items->len, ROWS_MEASURED); i++) {
        const FieldValue *value = Item_value(items->pdata[i], column->title);
        if (!value || !value->text)
            continue;
        column->width = MAX(column->width, MIN(Line_measure(value->text), WIDEST_FIELD));
        column->align = value->is_number ? ALIGN_RIGHT : ALIGN_LEFT;
    }
}

static int measure_pages(const RecordsPane *self) {
    const GPtrArray *items = self->stored.rows;
    size_t longest = strlen("PAGE ");
    for (guint i = 0; i < MIN(items->len, ROWS_MEASURED); i++) {
        const char *url = ((const Item *)items->pdata[i])->record.url;
        longest = MAX(longest, strlen(self->one_host ? Phrase_path(url) : Phrase_host(url)));
    }
    return (int)MIN(longest, LINE_MOST_GLYPHS);
}

static int width_of(const Column *fields, int first, int end, int widest) {
    int sum = 0;
    for (int i = first; i < end; i++)
        sum += GAP + MIN(fields[i].width, widest);
    return sum;
}

// Squeezes the widest fields, then leaves out those that are far from the chosen one.
static void fit(Pane *pane, int width) {
    RecordsPane *self = (RecordsPane *)pane;
    Column *fields = self->columns + FIRST_FIELD;
    pane->table.gap = GAP;
    int count = (int)self->names->len, pages = measure_pages(self);
    int room = width - 2 - MIN(pages, MAX(NARROWEST_PAGE, width / 4));
    for (int i = 0; i < count; i++)
        measure(self, &fields[i]);
    int first = MIN(self->first_shown, self->chosen), end = count, widest = WIDEST_FIELD;
    while (first < self->chosen && width_of(fields, first, self->chosen + 1, SQUEEZED_FIELD) > room)
        first++;
    while (end > first + 1 && width_of(fields, first, end, SQUEEZED_FIELD) > room)
        end--;
    while (widest > SQUEEZED_FIELD && width_of(fields, first, end, widest) > room)
        widest--;
    for (int i = 0; i < count; i++) {
        fields[i].width = MIN(fields[i].width, widest);
        fields[i].needs = i >= first && i < end ? 0 : G_MAXINT;
    }
    self->first_shown = first;
    int spare = width - 2 - width_of(fields, first, end, widest);
    self->columns[PAGE].width = MIN(pages, spare);
    fields[count].needs = spare - pages >= NARROWEST_PAGE ? 0 : G_MAXINT; // the title
}

static const FieldValue *value_in(const Cell *cell) {
    const RecordsPane *self = cell->context;
    return Item_value(cell->row, self->names->pdata[cell->column - FIRST_FIELD]);
}

static void show(const Cell *cell, Line *line) {
    const RecordsPane *self = cell->context;
    const Record *record = &((const Item *)cell->row)->record;
    if (cell->column == PAGE) {
        Phrase_url_beside(line, record->url, self->one_host ? record->url : NULL);
    } else if (self->names->len > 0 && cell->column == FIRST_FIELD + (int)self->names->len) {
        Line_add(line, ROLE_DIM, record->title);
    } else if (self->names->len > 0) {
        const FieldValue *value = value_in(cell);
        if (value)
            Results_show_value(line, value->text);
        else
            Line_add(line, ROLE_DIM, "-");

    } else if (cell->column == TITLE) {
        Line_add(line, record->title ? ROLE_TEXT : ROLE_DIM, record->title ? record->title : "-");
    } else if (cell->column == TYPE && record->content_type) {
        Line_add_bytes(line, ROLE_DIM, record->content_type, strcspn(record->content_type, ";"));
    } else if (cell->column == SIZE) {
        Phrase_size(line, record->bytes);
    } else if (cell->column == TIME) {
        Phrase_span(line, ROLE_TEXT, record->elapsed);
    }
}

static Rank rank(const Cell *cell) {
    const RecordsPane *self = cell->context;
    const Record *record = &((const Item *)cell->row)->record;
    if (cell->column == PAGE || self->names->len == 0) {
        const Rank ranks[] = {[PAGE] = {0, record->url},
                              [TITLE] = {0, record->title},
                              [TYPE] = {0, record->content_type},
                              [SIZE] = {(double)record->bytes, NULL},
                              [TIME] = {(double)record->elapsed, NULL}};
        return ranks[cell->column];
    }
    const FieldValue *value = value_in(cell);
    if (!value || !value->text) // last in either order
        return (Rank){.number = self->pane.table.reversed ? -HUGE_VAL : HUGE_VAL};
    return (Rank){value->is_number ? value->number : 0, value->text};
}

static uint64_t identity(const void *row) {
    const Item *item = row;
    return (uint64_t)item->place << 32 | item->record.id;
}

static void add_fill_rate(Line *note, const GPtrArray *items, const char *name) {
    uint64_t tried = 0, filled = 0;
    for (guint i = 0; i < MIN(items->len, ROWS_RATED); i++) {
        const FieldValue *value = Item_value(items->pdata[i], name);
        tried += value != NULL;
        filled += value && value->text;
    }
    if (tried == 0)
        return;
    Line_printf(note, ROLE_DIM, "%s%s ", note->count ? "  " : "filled: ", name);
    Line_printf(note,
                filled == tried ? ROLE_GOOD
                : filled        ? ROLE_WARNING
                                : ROLE_BAD,
                "%d%%", Phrase_percent(filled, tried));
}

static const char *describe(const Pane *pane, Role role, Line *title, Line *note) {
    const RecordsPane *self = (const RecordsPane *)pane;
    const Listing *stored = &self->stored;
    Line_printf(title, role, "Records %s",
                Format_count(Board_crawl(pane->board)->totals.outcomes[OUTCOME_OK]).text);
    if (stored->has_more)
        Line_printf(title, ROLE_DIM, ", newest %s", Format_count(stored->rows->len).text);
    else if (Pane_filter(pane))
        Line_printf(title, ROLE_DIM, ", %s found%s", Format_count(stored->rows->len).text,
                    stored->is_complete ? "" : " so far");
    int room = pane->table.width - title->width - (int)pane->filter->len - 12;
    for (guint i = (guint)self->first_shown; i < self->names->len; i++) {
        Line before = *note;
        add_fill_rate(note, stored->rows, self->names->pdata[i]);
        if (note->width > room)
            *note = before;
    }
    return Listing_excuse(stored, Pane_filter(pane) ? NULL : "No page has been stored yet.");
}

static void open_record(Pane *pane, const void *row) {
    Detail_open_record(pane->board, ((const Item *)row)->record.url);
}

static RecordsPane *results_of(const Board *board) {
    return (RecordsPane *)board->tabs[TAB_RESULTS]->panes[0];
}

const char *Results_field(const Board *board) {
    const GPtrArray *fields = board->watch.settings->fields;
    guint chosen = (guint)results_of(board)->chosen;
    return chosen < fields->len ? fields->pdata[chosen] : NULL;
}

bool Results_has_field(const Board *board) {
    return Results_field(board) != NULL;
}

void Results_choose_field(Board *board, int step) {
    results_of(board)->chosen += step;
}

void Results_remove_field(Board *board) {
    g_autofree char *name = Field_name(Results_field(board));
    g_autofree char *removal = g_strconcat(name, "=", NULL);
    g_autofree char *question = g_strdup_printf("Remove the field %s from every record?", name);
    Steer_confirm(board, &(Command){COMMAND_SET, {"field", removal}}, question);
}

const PaneKind RECORDS_PANE = {
    .table = {WITHOUT_FIELDS, UNSORTED, true, identity, show, rank},
    .keys = KEYS_RESULTS,
    .size = sizeof(RecordsPane),
    .init = init,
    .clear = clear,
    .has_news = has_news,
    .gather = gather,
    .describe = describe,
    .fit = fit,
    .open = open_record,
    .narrow = narrow,
};
