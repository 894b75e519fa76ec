#include "ui/work/item.h"

#include "page/json.h"

#include <string.h>

enum { BRIEF_BYTES = 600, WHOLE_BYTES = 20000, MOST_ITEMS_OF_A_RECORD = 1000 };

typedef struct {
    GPtrArray *items;
    size_t longest;
} Copying;

// Empty if there is no text.
static Json parse(const char *text) {
    Json json = {0};
    if (text)
        Json_parse(&json, text, strlen(text), NULL);
    return json;
}

static void append_text(GString *text, const Json *json, JsonId id, size_t longest) {
    if (Json_type(json, id) == '"') {
        Json_append_text(json, id, text);
    } else if (Json_type(json, id) == '[') {
        for (JsonId each = id; text->len < longest && (each = Json_next(json, id, each));) {
            g_string_append(text, each == id + 1 ? "" : ", ");
            append_text(text, json, each, longest);
        }
    } else {
        g_string_append_len(text, json->values[id].text, json->values[id].length);
    }
}

static char *text_of(const Json *json, JsonId id, size_t longest) {
    if (Json_type(json, id) == 'n' || (Json_type(json, id) == '[' && !Json_next(json, id, id)))
        return NULL;
    GString *text = g_string_new(NULL);
    append_text(text, json, id, longest);
    if (text->len > longest) {
        const char *last = g_utf8_find_prev_char(text->str, text->str + longest);
        g_string_append(g_string_truncate(text, (size_t)(last - text->str)), "...");
    }
    return g_string_free(text, FALSE);
}

static const char *keep(GStringChunk *strings, const char *text) {
    return text ? g_string_chunk_insert(strings, text) : NULL;
}

static GArray *values_of(const Json *json, JsonId object, size_t longest, GStringChunk *strings) {
    GArray *values = g_array_new(FALSE, FALSE, sizeof(FieldValue));
    if (json->count == 0 || Json_type(json, object) != '{')
        return values;
    for (JsonId id = object; (id = Json_next(json, object, id));) {
        g_autofree char *name = text_of(json, id - 1, WHOLE_BYTES);
        g_autofree char *text = text_of(json, id, longest);
        bool is_number = Json_is_number(json, id);
        FieldValue value = {keep(strings, name), keep(strings, text),
                            is_number ? Json_number(json, id) : 0, is_number};
        g_array_append_val(values, value);
    }
    return values;
}

// Data is an object, or an array of them.
static JsonId first_object(const Json *json) {
    return json->count > 0 && Json_type(json, 0) == '[' ? Json_next(json, 0, 0) : 0;
}

GArray *Item_parse_values(const char *data, GStringChunk *strings) {
    Json json = parse(data);
    GArray *values = values_of(&json, first_object(&json), BRIEF_BYTES, strings);
    Json_release(&json);
    return values;
}

char *Item_value_text(const char *value) {
    Json json = parse(value);
    char *text = json.count > 0 ? text_of(&json, 0, BRIEF_BYTES) : NULL;
    Json_release(&json);
    return text;
}

static Item *new_item(const Record *record) {
    Item *item = g_new0(Item, 1);
    item->strings = g_string_chunk_new(256);
    Record *copy = &item->record;
    *copy = *record;
    copy->data = copy->etag = copy->last_modified = NULL;
    const char **texts[] = {&copy->url,     &copy->final_url,    &copy->redirects, &copy->cause,
                            &copy->message, &copy->content_type, &copy->title,     &copy->referrer};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = keep(item->strings, *texts[i]);
    return item;
}

static void copy_record(const Record *record, const void *body, size_t length, void *context) {
    const Copying *copying = context;
    Json json = parse(record->data);
    JsonId object = first_object(&json);
    uint32_t place = 0;
    do {
        Item *item = new_item(record);
        item->place = place++;
        item->values = values_of(&json, object, copying->longest, item->strings);
        item->body = body ? g_bytes_new(body, length) : NULL;
        g_ptr_array_add(copying->items, item);
        object = object && !body ? Json_next(&json, 0, object) : 0; // a body comes once
    } while (object && place < MOST_ITEMS_OF_A_RECORD);
    Json_release(&json);
}

bool Item_read(StoreReader *reader, const RecordQuery *query, RecordCursor *cursor, size_t limit,
               GPtrArray *items, GError **error) {
    Copying copying = {items, query->failure.url ? WHOLE_BYTES : BRIEF_BYTES};
    return StoreReader_records(reader, query, cursor, limit, copy_record, &copying, error);
}

void Item_free(void *pointer) {
    Item *item = pointer;
    g_array_unref(item->values);
    g_bytes_unref(item->body);
    g_string_chunk_free(item->strings);
    g_free(item);
}

const FieldValue *Item_value(const Item *item, const char *name) {
    for (guint i = 0; i < item->values->len; i++) {
        const FieldValue *value = &g_array_index(item->values, FieldValue, i);
        if (g_str_equal(value->name, name))
            return value;
    }
    return NULL;
}
