#include "export/row.h"

#include "export/save_name.h"
#include "page/value/json_text.h"

#define COLUMN_NAME(constant, name, type) name,
static const char *const COLUMN_NAMES[] = {COLUMNS(COLUMN_NAME)};

Row *Row_new(void) {
    Row *row = g_new0(Row, 1);
    row->object.type = cJSON_Object;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        row->cells[column].string = (char *)COLUMN_NAMES[column];
    row->dated_second = -1;
    row->media_type = g_string_new(NULL);
    row->linked_from = g_string_new(NULL);
    row->saved_as = g_string_new(NULL);
    return row;
}

void Row_free(Row *row) {
    g_string_free(row->media_type, TRUE);
    g_string_free(row->linked_from, TRUE);
    g_string_free(row->saved_as, TRUE);
    g_free(row);
}

// Cells are put in the order of their columns, each after the one before.
static void put(Row *row, Column column, int type, const char *value) {
    cJSON *cell = &row->cells[column];
    cell->type = value ? type : cJSON_NULL;
    cell->valuestring = (char *)value;
    cell->next = NULL;
    if (column == COLUMN_URL)
        row->object.child = cell;
    else
        row->object.prev->next = cell;
    row->object.prev = cell;
}

// Writes `digits` or more digits that end before `end`, and returns the first. Printing numbers and
// dates through printf would double the cost of a record.
static char *write_digits(char *end, uint64_t number, int digits) {
    for (; digits > 0 || number > 0; digits--, number /= 10)
        *--end = (char)('0' + number % 10);
    return end;
}

static char *figure_end(Row *row, Column column) {
    return row->figures[column].text + sizeof(Figure) - 1;
}

// A negative number is null.
static void put_number(Row *row, Column column, int64_t number) {
    put(row, column, cJSON_Raw,
        number < 0 ? NULL : write_digits(figure_end(row, column), (uint64_t)number, 1));
}

static const char *milliseconds(Row *row, Micros span) {
    uint64_t tenths = ((uint64_t)MAX(span, 0) + 50) / 100;
    char *start = write_digits(figure_end(row, COLUMN_ELAPSED), tenths % 10, 1);
    *--start = '.';
    return write_digits(start, tenths / 10, 1);
}

static const char *date(Row *row, Micros time) {
    if (time <= 0)
        return NULL;
    Figure *figure = &row->figures[COLUMN_FETCHED_AT];
    if (time / SECOND != row->dated_second)
        *figure = Format_date(time);
    row->dated_second = time / SECOND;
    write_digits(strchr(figure->text, 'Z'), (uint64_t)(time % SECOND / MILLISECOND), 3);
    return figure->text;
}

static const char *media_type(Row *row, const char *header) {
    size_t length = header ? strcspn(header, ";, \t") : 0;
    if (length == 0)
        return NULL;
    g_string_append_len(g_string_truncate(row->media_type, 0), header, (gssize)length);
    return g_string_ascii_down(row->media_type)->str;
}

static const char *linked_from(Row *row, const GPtrArray *pages) {
    g_string_assign(row->linked_from, "[");
    for (size_t i = 0; pages && i < pages->len; i++) {
        if (i > 0)
            g_string_append_c(row->linked_from, ',');
        JsonText_append_string(row->linked_from, pages->pdata[i], strlen(pages->pdata[i]));
    }
    return g_string_append_c(row->linked_from, ']')->str;
}

static void put_answer(Row *row, const Record *record) {
    put(row, COLUMN_FINAL_URL, cJSON_String, record->final_url);
    put(row, COLUMN_OUTCOME, cJSON_String, Outcome_name(record->outcome));
    put(row, COLUMN_REASON, cJSON_String, Reason_name(record->reason));
    put(row, COLUMN_MESSAGE, cJSON_String, record->message);
    put_number(row, COLUMN_STATUS, record->status ? record->status : -1);
    put(row, COLUMN_CONTENT_TYPE, cJSON_String, media_type(row, record->content_type));
    put_number(row, COLUMN_BYTES, record->bytes);
    put(row, COLUMN_ELAPSED, cJSON_Raw, milliseconds(row, record->elapsed));
    put_number(row, COLUMN_ATTEMPTS, record->attempts);
    put_number(row, COLUMN_DEPTH, record->depth);
    put(row, COLUMN_REFERRER, cJSON_String, record->referrer);
    put(row, COLUMN_FETCHED_AT, cJSON_String, date(row, record->fetched_at));
    put(row, COLUMN_TITLE, cJSON_String, record->title);
    put(row, COLUMN_DATA, cJSON_Raw, record->outcome == OUTCOME_OK ? record->data : NULL);
}

void Row_fill(Row *row, const Layout *layout, const Record *record, bool has_body) {
    put(row, COLUMN_URL, cJSON_String, record->url);
    if (!layout->items)
        put_answer(row, record);
    if (layout->with_change || (!layout->items && record->change != CHANGE_NONE))
        put(row, COLUMN_CHANGE, cJSON_String, Change_name(record->change));
    if (layout->linked_from)
        put(row, COLUMN_LINKED_FROM, cJSON_Raw,
            linked_from(row,
                        g_hash_table_lookup(layout->linked_from, GUINT_TO_POINTER(record->id))));
    if (layout->save) {
        bool has_file = SaveName_find(row->saved_as, layout->save, record, has_body);
        put(row, COLUMN_SAVED_AS, cJSON_String, has_file ? row->saved_as->str : NULL);
    }
}

void Row_append_json(Row *row, GString *out) {
    size_t start = out->len;
    for (size_t room = 4096;; room *= 2) {
        g_assert(room <= INT_MAX);
        g_string_set_size(out, start + room);
        if (cJSON_PrintPreallocated(&row->object, out->str + start, (int)room, false))
            break;
    }
    g_string_truncate(out, start + strlen(out->str + start));
}

char *Row_name_field(const Row *row, const Layout *layout, const char *field) {
    const cJSON *cell = cJSON_GetObjectItemCaseSensitive(&row->object, field);
    GString *name = g_string_new(field);
    for (bool taken = cell && cell != &row->cells[COLUMN_DATA]; taken;) {
        g_string_prepend(name, "data.");
        taken = g_ptr_array_find_with_equal_func((GPtrArray *)layout->fields, name->str,
                                                 g_str_equal, NULL);
    }
    return g_string_free(name, FALSE);
}

JsonWalk Items_of(const Record *record) {
    const char *data = record->outcome == OUTCOME_OK && record->data ? record->data : "[]";
    return *data == '[' ? JsonWalk_enter(data) : (JsonWalk){.at = data};
}
