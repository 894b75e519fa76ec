// A stored record, copied for the screen, with one row of its data: under --each a record makes
// an item for each match. Nothing changes an item, so any thread may read it.
#pragma once

#include "store/reader.h"

typedef struct {
    const char *name;
    const char *text; // NULL if the field did not match
    double number;
    bool is_number;
} FieldValue;

typedef struct {
    Record record;  // without `data`
    uint32_t place; // among its record's items
    GArray *values; // FieldValue; empty if the record has no data
    GBytes *body;   // packed, if it was asked for and is kept
    GStringChunk *strings;
} Item;

void Item_free(void *pointer);
const FieldValue *Item_value(const Item *item, const char *name); // or NULL

// A ListingReader. Long values are cut short, unless the query names one URL.
bool Item_read(StoreReader *reader, const RecordQuery *query, RecordCursor *cursor, size_t limit,
               GPtrArray *items, GError **error);

// A record's data, or the first of its items, as FieldValues whose text is kept in `strings`.
GArray *Item_parse_values(const char *data, GStringChunk *strings);
// Any JSON value as people read it, or NULL for null and an empty array.
char *Item_value_text(const char *value);
