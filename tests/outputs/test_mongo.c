#include "database.h"
#include "support/mongo.h"

static TestMongo *server;

static void stop(void) {
    TestMongo_stop(server);
}

static void start(void) {
    TestMongo_start(server);
}

#ifdef HAVE_MONGOC
#include <mongoc/mongoc.h>

// The documents in canonical extended JSON, which shows each value's type.
static cJSON *documents(const char *name) {
    g_autoptr(GString) lines = g_string_new(NULL);
    mongoc_init();
    mongoc_client_t *client = mongoc_client_new(TestMongo_url(server));
    mongoc_collection_t *collection = mongoc_client_get_collection(client, "test", name);
    bson_t all = BSON_INITIALIZER;
    mongoc_cursor_t *cursor = mongoc_collection_find_with_opts(collection, &all, NULL, NULL);
    for (const bson_t *document; mongoc_cursor_next(cursor, &document);) {
        char *json = bson_as_canonical_extended_json(document, NULL);
        g_string_append_printf(lines, "%s\n", json);
        bson_free(json);
    }
    mongoc_cursor_destroy(cursor);
    mongoc_collection_destroy(collection);
    mongoc_client_destroy(client);
    return Records_parse_lines(lines->str);
}
#else
#define documents(name) Records_parse(name) // never reached: the program skips itself
#endif

static const char *paths(const char *name) {
    return Records_sorted_paths(documents(name));
}

static TestDatabase database = {NULL, stop, start, paths};

TEST(each_record_arrives_once_through_a_restart) {
    Database_check_outages(&database);
    cJSON *record = Records_find(documents("crawltop_records"), "/b");
    assert_json(record, "outcome status data", "['failed', {'$numberLong': '404'}, null]");
    assert_non_null(Records_at(record, "fetched_at.$date"));
    assert_string_equal(Records_text(record, "_id"), Records_text(record, "url"));
}

TEST(items_follow_their_page) {
    Database_check_items(&database);
    assert_json(documents("crawltop_items"), "0.item.$numberLong 0.data.n.$numberLong",
                "['1', '4']");
}

TEST(any_json_is_stored_as_it_is) {
    char *nested = Lab_text("%240s", "");
    memset(memset(nested, ']', 240), '[', 120);
    Database_store_value(&database,
                         Lab_text("[9007199254740993, 18446744073709551615, 1.5, true, "
                                  "{\"$date\": \"x\", \"a.b\": null, \"\": \"\\u0000\"}, %s]",
                                  nested));
    cJSON *values = Records_at(documents("odd_records"), "0.data.v");
    assert_json(values, "0.$numberLong 1.$numberDecimal 2.$numberDouble 3 4",
                "['9007199254740993', '18446744073709551615', '1.5', true, "
                "{'$date': 'x', 'a.b': null, '': '\uFFFD'}]");
    assert_non_null(Records_at(values, "5.0.0"));
}

TEST(a_record_too_large_for_a_document_costs_no_other) {
    Site *site =
        SITE({"/large", Lab_text("{\"v\": \"%17000000d\"}", 1), .type = "application/json"},
             {"/small", "{\"v\": 1}", .type = "application/json"});
    Process *crawl = RUN(1, Site_url(site, "/{large,small}"), "-f", "v=$.v", "--name", "large",
                         "-o", database.url);
    assert_contains(crawl->err, Site_url(site, "/large"));
    assert_string_equal(paths("large_records"), "/small");
}

int main(int count, char **values) {
    server = TestMongo_new();
    database.url = TestMongo_url(server);
    int status = Lab_run(count > 1 ? values[1] : NULL);
    TestMongo_free(server);
    return status;
}
