// A record as users see it: named cells, the same for every format. A row belongs to one thread.
#pragma once

#include "base/format.h"
#include "export/json_walk.h"
#include "store/record.h"

#include <cJSON.h>

// X(constant, name, type in PostgreSQL)
#define COLUMNS(X)                                                                                 \
    X(URL, "url", "text")                                                                          \
    X(FINAL_URL, "final_url", "text")                                                              \
    X(OUTCOME, "outcome", "text")                                                                  \
    X(REASON, "reason", "text")                                                                    \
    X(MESSAGE, "message", "text")                                                                  \
    X(STATUS, "status", "integer")                                                                 \
    X(CONTENT_TYPE, "content_type", "text")                                                        \
    X(BYTES, "bytes", "bigint")                                                                    \
    X(ELAPSED, "elapsed_ms", "double precision")                                                   \
    X(ATTEMPTS, "attempts", "integer")                                                             \
    X(DEPTH, "depth", "integer")                                                                   \
    X(REFERRER, "referrer", "text")                                                                \
    X(FETCHED_AT, "fetched_at", "timestamptz")                                                     \
    X(TITLE, "title", "text")                                                                      \
    X(DATA, "data", "jsonb")                                                                       \
    X(CHANGE, "change", "text")                                                                    \
    X(LINKED_FROM, "linked_from", "jsonb")                                                         \
    X(SAVED_AS, "saved_as", "text")

#define COLUMN_CONSTANT(constant, name, type) COLUMN_##constant,
typedef enum { COLUMNS(COLUMN_CONSTANT) COLUMN_COUNT } Column;

// What the rows of one export hold.
typedef struct {
    const GPtrArray *fields; // their names
    bool items;              // a row is a URL and one item of its data
    bool with_change;        // without it, only records that have a change show one
    const char *save;        // the folder that `saved_as` is in, or NULL for no such column
    GHashTable *linked_from; // from StoreReader_linked_from, or NULL for no such column
} Layout;

typedef struct {
    // Its members are the cells that the layout has, in order. Each is null, a string or raw JSON.
    cJSON object;
    cJSON cells[COLUMN_COUNT];

    // What the cells point to.
    Figure figures[COLUMN_COUNT];
    Micros dated_second;
    GString *media_type, *linked_from, *saved_as;
} Row;

Row *Row_new(void);
void Row_free(Row *row);

// The cells last while `record` does, or until the next call. Under `items`, they leave out the
// item.
void Row_fill(Row *row, const Layout *layout, const Record *record, bool has_body);

void Row_append_json(Row *row, GString *out);

// The name for a field beside the row's cells: its own, or with `data.` before it if that is taken.
char *Row_name_field(const Row *row, const Layout *layout, const char *field);

// The objects in a record's data: none, one, or those of an array.
JsonWalk Items_of(const Record *record);
