#include "export/mongo_document.h"

enum { DEEPEST = 90 };

static void append_value(bson_t *document, const char *key, JsonSpan value, int depth);

static void append_members(bson_t *document, const char *container, int depth) {
    g_autoptr(GString) key = g_string_new(NULL);
    size_t index = 0;
    for (JsonWalk walk = JsonWalk_enter(container); JsonWalk_next(&walk); index++) {
        if (walk.in_object)
            JsonSpan_decode(walk.key, g_string_truncate(key, 0));
        else
            g_string_printf(key, "%zu", index);
        append_value(document, key->str, walk.value, depth);
    }
}

static void append_container(bson_t *document, const char *key, JsonSpan value, int depth) {
    if (depth == DEEPEST) {
        bson_append_utf8(document, key, -1, value.text, (int)value.length);
        return;
    }
    bson_t members = BSON_INITIALIZER;
    append_members(&members, value.text, depth + 1);
    (*value.text == '[' ? bson_append_array : bson_append_document)(document, key, -1, &members);
    bson_destroy(&members);
}

static void append_string(bson_t *document, const char *key, JsonSpan value) {
    g_autoptr(GString) text = g_string_sized_new(value.length);
    JsonSpan_decode(value, text);
    BSON_APPEND_UTF8(document, key, text->str);
}

// An integer beyond 64 signed bits stays exact as a decimal, up to 34 digits.
static void append_number(bson_t *document, const char *key, JsonSpan value) {
    g_autofree char *digits = g_strndup(value.text, value.length);
    gint64 integer;
    bson_decimal128_t decimal;
    if (g_ascii_string_to_signed(digits, 10, INT64_MIN, INT64_MAX, &integer, NULL))
        BSON_APPEND_INT64(document, key, integer);
    else if (!strpbrk(digits, ".eE") && bson_decimal128_from_string(digits, &decimal))
        BSON_APPEND_DECIMAL128(document, key, &decimal);
    else
        BSON_APPEND_DOUBLE(document, key, g_ascii_strtod(digits, NULL));
}

static void append_value(bson_t *document, const char *key, JsonSpan value, int depth) {
    char first = *value.text;
    if (first == '{' || first == '[')
        append_container(document, key, value, depth);
    else if (first == '"')
        append_string(document, key, value);
    else if (first == 't' || first == 'f')
        BSON_APPEND_BOOL(document, key, first == 't');
    else if (first == 'n')
        BSON_APPEND_NULL(document, key);
    else
        append_number(document, key, value);
}

void Document_append_json(bson_t *document, const char *key, JsonSpan value) {
    append_value(document, key, value, 0);
}

void Document_append_cells(bson_t *document, const Row *row, const Record *record) {
    for (const cJSON *cell = row->object.child; cell; cell = cell->next) {
        if (cJSON_IsNull(cell))
            BSON_APPEND_NULL(document, cell->string);
        else if (cell == &row->cells[COLUMN_FETCHED_AT])
            BSON_APPEND_DATE_TIME(document, cell->string, record->fetched_at / MILLISECOND);
        else if (cJSON_IsString(cell))
            BSON_APPEND_UTF8(document, cell->string, cell->valuestring);
        else
            Document_append_json(document, cell->string, JsonSpan_at(cell->valuestring));
    }
}
