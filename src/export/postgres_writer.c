// A PostgreSQL table of records or items. A batch travels as a JSON parameter, and replaces the
// rows of its URLs in one transaction.
#include "base/error.h"
#include "export/writer.h"
#include "page/value/json_text.h"
#include "store/postgres/link.h"

#define COLUMN_DEFINITION(constant, name, type) name " " type ", "
#define COLUMN_AFTER_COMMA(constant, name, type) "," name

static const char *const RECORD_COLUMNS = &COLUMNS(COLUMN_AFTER_COMMA)[1];
static const char *const ITEM_COLUMNS = "url,item,data,change";

// The indexes are hashes, since a URL can be too long for a B-tree.
static const char CREATE_RECORDS[] =
    "CREATE TABLE {} (" COLUMNS(COLUMN_DEFINITION) "EXCLUDE USING hash (url WITH =))";
static const char CREATE_ITEMS[] =
    "CREATE TABLE {} (url text, item integer, data jsonb, change text);"
    "CREATE INDEX ON {} USING hash (url)";
// The workers of a shared crawl take turns, and a frozen one loses its turn.
static const char BEGIN[] = "BEGIN ISOLATION LEVEL READ COMMITTED;"
                            "SET LOCAL idle_in_transaction_session_timeout = '20s';"
                            "SET LOCAL enable_seqscan = off;"
                            "SELECT pg_advisory_xact_lock(x'63726177656f7574'::bigint)";
static const char DELETE[] =
    "DELETE FROM {} WHERE url = ANY (ARRAY (SELECT json_array_elements_text($1)))";
static const char INSERT[] =
    "INSERT INTO {} (*) SELECT * FROM json_populate_recordset(NULL::{}, $1)";

typedef struct {
    Writer writer;
    char *url;
    char *table; // quoted
    bool items;
    PostgresLink link;
    bool table_exists;
    Row *row;
    GString *urls, *rows; // the batch, as the elements of JSON arrays
} PostgresWriter;

static GString *next_element(GString *elements) {
    return elements->len ? g_string_append_c(elements, ',') : elements;
}

static size_t add_items(PostgresWriter *self, const Record *record) {
    size_t count = 0;
    for (JsonWalk walk = Items_of(record); JsonWalk_next(&walk);) {
        Row_append_json(self->row, next_element(self->rows));
        g_string_append_printf(g_string_truncate(self->rows, self->rows->len - 1),
                               ",\"item\":%zu,\"data\":%.*s}", ++count, (int)walk.value.length,
                               walk.value.text);
    }
    return count;
}

static size_t add(Writer *writer, const Record *record, GBytes *body) {
    PostgresWriter *self = (PostgresWriter *)writer;
    JsonText_append_string(next_element(self->urls), record->url, strlen(record->url));
    Row_fill(self->row, &writer->layout, record, body != NULL);
    if (self->items)
        return add_items(self, record);
    Row_append_json(self->row, next_element(self->rows));
    return 1;
}

// {} in `sql` stands for the table, * for our columns, and $1 for an array of `elements`.
static bool run(PostgresWriter *self, const char *sql, const GString *elements, GError **error) {
    g_autoptr(GString) statement = g_string_new(sql);
    g_string_replace(statement, "*", self->items ? ITEM_COLUMNS : RECORD_COLUMNS, 0);
    g_string_replace(statement, "{}", self->table, 0);
    g_autofree char *array = elements ? g_strconcat("[", elements->str, "]", NULL) : NULL;
    return PostgresLink_run(&self->link, statement->str, array, error) >= 0;
}

// Asked with the turn held, since another writer may just have made it. Even IF NOT EXISTS needs
// the right to create, which a user of a ready table may lack.
static bool make_table(PostgresWriter *self, GError **error) {
    int found = PostgresLink_run(&self->link, "SELECT FROM pg_class WHERE oid = to_regclass($1)",
                                 self->table, error);
    return found > 0 ||
           (found == 0 && run(self, self->items ? CREATE_ITEMS : CREATE_RECORDS, NULL, error));
}

// A trial is rolled back. After a fault, the next call starts on a new connection.
static bool send_batch(PostgresWriter *self, bool trial, GError **error) {
    g_autoptr(GError) why = NULL;
    if ((self->link.connection || PostgresLink_connect(&self->link, self->url, false, &why)) &&
        run(self, BEGIN, NULL, &why) && (self->table_exists || make_table(self, &why)) &&
        run(self, DELETE, self->urls, &why) && run(self, INSERT, self->rows, &why) &&
        run(self, trial ? "ROLLBACK" : "COMMIT", NULL, &why)) {
        self->table_exists |= !trial;
        return true;
    }
    PostgresLink_close(&self->link);
    self->table_exists = false;
    return Writer_fail(&self->writer, error, trial ? ERROR_USAGE : ERROR_AWAY, why->message);
}

static bool flush(Writer *writer, GError **error) {
    PostgresWriter *self = (PostgresWriter *)writer;
    if ((self->urls->len > 0 || !self->table_exists) && !send_batch(self, false, error))
        return false;
    g_string_truncate(self->urls, 0);
    g_string_truncate(self->rows, 0);
    return true;
}

static void clear(Writer *writer) {
    PostgresWriter *self = (PostgresWriter *)writer;
    PostgresLink_close(&self->link);
    g_free(self->url);
    g_free(self->table);
    Row_free(self->row);
    g_string_free(self->urls, TRUE);
    g_string_free(self->rows, TRUE);
}

Writer *PostgresWriter_open(const Database *database, GError **error) {
    static const WriterOperations OPERATIONS = {.add = add, .flush = flush, .clear = clear};
    PostgresWriter *self = g_new(PostgresWriter, 1);
    *self = (PostgresWriter){
        .writer = {&OPERATIONS, WRITER_DATABASE, .label = g_strdup(database->label),
                   .waits_for_others = true},
        .url = g_strdup(database->url),
        .table = PostgresLink_quote(database->table),
        .items = database->items,
        .link.abandoned = &self->writer.abandoned,
        .row = Row_new(),
        .urls = g_string_new(NULL),
        .rows = g_string_new(NULL),
    };
    if (send_batch(self, true, error))
        return &self->writer;
    Writer_free(&self->writer);
    return NULL;
}
