// A MongoDB collection of records or items. A document's _id is its URL, with the item's number for
// an item, so sending a batch twice changes nothing.
#include "base/error.h"
#include "export/mongo_document.h"
#include "export/mongo_driver.h"
#include "export/writer.h"

// MongoDB's limit, less room for the command around a document.
enum { LARGEST_DOCUMENT = (16 << 20) - (32 << 10) };

typedef struct {
    bson_t *selector;
    bson_t *document; // NULL removes what the selector picks
} Edit;

typedef struct {
    Writer writer;
    mongoc_uri_t *uri;
    char *name;
    mongoc_client_t *client;
    mongoc_collection_t *collection;
    bool indexed;
    Row *row;
    GArray *batch;   // Edit
    char *too_large; // the first URL that did not fit
} MongoWriter;

static void clear_edit(void *element) {
    Edit *edit = element;
    bson_destroy(edit->selector);
    bson_destroy(edit->document);
}

static void add_edit(MongoWriter *self, const Record *record, Edit edit) {
    if (!edit.document || edit.document->len <= LARGEST_DOCUMENT) {
        g_array_append_val(self->batch, edit);
        return;
    }
    clear_edit(&edit);
    if (!self->too_large)
        self->too_large = g_strdup(record->url);
}

static size_t add_items(MongoWriter *self, const Record *record) {
    int64_t count = 0;
    for (JsonWalk walk = Items_of(record); JsonWalk_next(&walk);) {
        count++;
        bson_t *document = bson_new();
        Document_append_cells(document, self->row, record);
        BSON_APPEND_INT64(document, "item", count);
        Document_append_json(document, "data", walk.value);
        bson_t *selector =
            BCON_NEW("_id", "{", "url", BCON_UTF8(record->url), "item", BCON_INT64(count), "}");
        add_edit(self, record, (Edit){selector, document});
    }
    bson_t *surplus =
        BCON_NEW("url", BCON_UTF8(record->url), "item", "{", "$gt", BCON_INT64(count), "}");
    add_edit(self, record, (Edit){surplus, NULL});
    return (size_t)count;
}

static size_t add(Writer *writer, const Record *record, GBytes *body) {
    MongoWriter *self = (MongoWriter *)writer;
    Row_fill(self->row, &writer->layout, record, body != NULL);
    if (writer->layout.items)
        return add_items(self, record);
    bson_t *document = bson_new();
    Document_append_cells(document, self->row, record);
    add_edit(self, record, (Edit){BCON_NEW("_id", BCON_UTF8(record->url)), document});
    return 1;
}

static void disconnect(MongoWriter *self) {
    g_clear_pointer(&self->collection, mongoc.collection_destroy);
    g_clear_pointer(&self->client, mongoc.client_destroy);
}

static bool reach(MongoWriter *self, bson_error_t *fault) {
    if (self->client)
        return true;
    self->client = mongoc.client_new_from_uri_with_error(self->uri, fault);
    const char *database = mongoc.uri_get_database(self->uri);
    if (self->client)
        self->collection = mongoc.client_get_collection(
            self->client, database ? database : "crawltop", self->name);
    return self->client != NULL;
}

// Items that a page no longer has are found by its URL.
static bool index_items(MongoWriter *self, bson_error_t *fault) {
    if (!self->writer.layout.items || self->indexed)
        return true;
    bson_t *command = BCON_NEW("createIndexes", BCON_UTF8(self->name), "indexes", "[", "{", "key",
                               "{", "url", BCON_INT32(1), "}", "name", "url_1", "}", "]");
    bson_t reply;
    self->indexed =
        mongoc.collection_command_simple(self->collection, command, NULL, &reply, fault);
    bson_destroy(&reply);
    bson_destroy(command);
    return self->indexed;
}

static bool send_edits(MongoWriter *self, bson_error_t *fault) {
    bson_t *unordered = BCON_NEW("ordered", BCON_BOOL(false));
    // The driver would refuse keys that the server takes, such as an empty one.
    bson_t *upsert = BCON_NEW("upsert", BCON_BOOL(true), "validate", BCON_BOOL(false));
    mongoc_bulk_operation_t *bulk =
        mongoc.collection_create_bulk_operation_with_opts(self->collection, unordered);
    // The driver starts a new command wherever the kind of edit changes, so removals go last.
    bool sent = true;
    for (size_t i = 0; sent && i < self->batch->len; i++) {
        const Edit *edit = &g_array_index(self->batch, Edit, i);
        sent = !edit->document || mongoc.bulk_operation_replace_one_with_opts(
                                      bulk, edit->selector, edit->document, upsert, fault);
    }
    for (size_t i = 0; sent && i < self->batch->len; i++) {
        const Edit *edit = &g_array_index(self->batch, Edit, i);
        sent = edit->document ||
               mongoc.bulk_operation_remove_many_with_opts(bulk, edit->selector, NULL, fault);
    }
    if (sent) {
        bson_t reply;
        sent = mongoc.bulk_operation_execute(bulk, &reply, fault) != 0;
        bson_destroy(&reply);
    }
    mongoc.bulk_operation_destroy(bulk);
    bson_destroy(upsert);
    bson_destroy(unordered);
    return sent;
}

// After a fault, the next call has a new client, which has no grudge against the server.
static bool send_batch(MongoWriter *self, ErrorCode code, GError **error) {
    bson_error_t fault;
    if (self->batch->len == 0 ||
        (reach(self, &fault) && index_items(self, &fault) && send_edits(self, &fault))) {
        g_array_set_size(self->batch, 0);
        return true;
    }
    disconnect(self);
    return Writer_fail(&self->writer, error, code, fault.message);
}

static bool flush(Writer *writer, GError **error) {
    return send_batch((MongoWriter *)writer, ERROR_AWAY, error);
}

static bool end(Writer *writer, bool whole, GError **error) {
    g_autofree char *url = g_steal_pointer(&((MongoWriter *)writer)->too_large);
    if (!whole || !url)
        return whole;
    g_autofree char *why = g_strdup_printf(
        "documents over MongoDB's 16 MB are left out, the first being that of %s", url);
    return Writer_fail(writer, error, ERROR_FAILURE, why);
}

static void clear(Writer *writer) {
    MongoWriter *self = (MongoWriter *)writer;
    disconnect(self);
    mongoc.uri_destroy(self->uri);
    g_free(self->name);
    Row_free(self->row);
    g_array_unref(self->batch);
}

static void default_to(mongoc_uri_t *uri, const char *option, int32_t milliseconds) {
    if (mongoc.uri_get_option_as_int32(uri, option, 0) == 0)
        mongoc.uri_set_option_as_int32(uri, option, milliseconds);
}

static bool check(MongoWriter *self, GError **error) {
    if (!self->uri)
        return Writer_fail(&self->writer, error, ERROR_USAGE, "the URL is malformed");
    default_to(self->uri, MONGOC_URI_CONNECTTIMEOUTMS, 5000);
    default_to(self->uri, MONGOC_URI_SOCKETTIMEOUTMS, 15000);
    // Removing nothing tries the login and the right to write.
    add_edit(self, NULL, (Edit){BCON_NEW("_id", "{", "$in", "[", "]", "}"), NULL});
    return send_batch(self, ERROR_USAGE, error);
}

Writer *MongoWriter_open(const Database *database, GError **error) {
    static const WriterOperations OPERATIONS = {NULL, add, flush, end, clear};
    if (!MongoDriver_load(error))
        return NULL;
    MongoWriter *self = g_new(MongoWriter, 1);
    *self = (MongoWriter){
        .writer = {&OPERATIONS, WRITER_DATABASE, .label = g_strdup(database->label),
                   .waits_for_others = true},
        .uri = mongoc.uri_new(database->url),
        .name = g_strdup(database->table),
        .row = Row_new(),
        .batch = g_array_new(FALSE, FALSE, sizeof(Edit)),
    };
    g_array_set_clear_func(self->batch, clear_edit);
    if (check(self, error))
        return &self->writer;
    Writer_free(&self->writer);
    return NULL;
}
