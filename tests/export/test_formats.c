#include "export/json_walk.h"
#include "stock.h"

#define BOM "\xEF\xBB\xBF"
#define HEADER                                                                                     \
    "url,final_url,outcome,reason,message,status,content_type,bytes,elapsed_ms,attempts,depth,"    \
    "referrer,fetched_at,title"

static const Stocked FULL = {{.url = "/a",
                              .final_url = "http://a.test/a/",
                              .status = 200,
                              .content_type = "Text/HTML; charset=utf-8",
                              .bytes = 5120,
                              .elapsed = 41249,
                              .attempts = 1,
                              .fetched_at = 1798884000003999,
                              .title = "A \"中\"\n",
                              .data = "{\"title\":\"T\",\"id\":9007199254740993}"}};
static const Stocked LOST = {
    {.url = "/b", .outcome = OUTCOME_FAILED, .reason = REASON_DNS, .message = "no such host"}};

TEST(a_record_has_the_documented_members_in_order) {
    STOCK(FULL, LOST);
    assert_string_equal(Stock_export(SETTINGS("output", "a.jsonl", "output", "a.JSON")),
                        "2 records in a.jsonl\n2 records in a.JSON");
    assert_true(g_str_has_prefix(
        Lab_read("a.jsonl", NULL),
        "{\"url\":\"http://a.test/a\",\"final_url\":\"http://a.test/a/\",\"outcome\":\"ok\","
        "\"reason\":null,\"message\":null,\"status\":200,\"content_type\":\"text/html\","
        "\"bytes\":5120,\"elapsed_ms\":41.2,\"attempts\":1,\"depth\":0,\"referrer\":null,"
        "\"fetched_at\":\"2027-01-02T10:00:00.003Z\",\"title\":\"A \\\"中\\\"\\n\","
        "\"data\":{\"title\":\"T\",\"id\":9007199254740993}}\n"));
    cJSON *records = Records_read("a.JSON");
    assert_true(cJSON_Compare(records, Records_read("a.jsonl"), true));
    assert_json(Records_at(records, "1"), "outcome reason message status content_type data",
                "['failed', 'dns', 'no such host', null, null, null]");
}

TEST(an_empty_crawl_gives_well_formed_files) {
    Stock_store();
    Stock_export(
        SETTINGS("output", "a.json", "output", "a.jsonl", "output", "a.csv", "field", "h=h1"));
    assert_json(Records_read("a.json"), "", "[]");
    assert_string_equal(Lab_read("a.jsonl", NULL), "");
    assert_string_equal(Lab_read("a.csv", NULL), BOM HEADER ",h\r\n");
}

TEST(many_batches_and_a_large_record_come_whole_and_in_order) {
    Stock_add_many(2500);
    STOCK({{.url = "/large", .data = Lab_text("{\"a\":\"%3000000d\"}", 1)}});
    Stock_export(SETTINGS("output", "a.txt", "format", "json"));
    cJSON *records = Records_parse(Lab_read("a.txt", NULL));
    assert_int_equal(cJSON_GetArraySize(records), 2501);
    int number = 1;
    for (const cJSON *record = records->child; record->next; record = record->next)
        assert_string_equal(Records_text(record, "url"), Lab_text("http://a.test/%d", number++));
    assert_int_equal(strlen(Records_text(records, "2500.data.a")), 3000000);
}

TEST(csv_has_a_column_for_each_present_field) {
    STOCK(FULL, LOST);
    Stock_export(
        SETTINGS("output", "a.csv", "field", "id=i", "field", "new=b", "field", "title=h1"));
    assert_string_equal(
        Lab_read("a.csv", NULL),
        BOM HEADER ",id,new,data.title\r\n"
                   "http://a.test/a,http://a.test/a/,ok,,,200,text/html,5120,41.2,1,0,,"
                   "2027-01-02T10:00:00.003Z,\"A \"\"中\"\"\n\",9007199254740993,,T\r\n"
                   "http://a.test/b,http://a.test/b,failed,dns,no such host,,,0,0.0,0,0,,,,,,\r\n");
}

TEST(csv_cells_are_inert_in_a_spreadsheet) {
    static const char *const CASES[][2] = {
        {"\"=1+1\"", "\"'=1+1\""},
        {"\"+x\"", "\"'+x\""},
        {"\"-2+3\"", "\"'-2+3\""},
        {"\"@SUM(A1)\"", "\"'@SUM(A1)\""},
        {"\" =1\"", "\"' =1\""},
        {"\"\\tx\"", "\"'\tx\""},
        {"\"＝1\"", "\"'＝1\""},
        {"\"\\u003d1\"", "\"'=1\""},
        {"\"a;=1\"", "\"a;=1\""},
        {"\"-3.5\"", "-3.5"},
        {"-3e2", "-3e2"},
        {"true", "true"},
        {"null", ""},
        {"[\"=1\",2]", "\"[\"\"=1\"\",2]\""},
        {"\"\\ud83d\\ude00\"", "😀"},
        {"\"a\\u0000\\ud83db\"", "a\uFFFD\uFFFDb"},
    };
    g_autoptr(GString) data = g_string_new("[");
    g_autoptr(GString) expected = g_string_new(BOM "url,v\r\n");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_string_append_printf(data, "%s{\"v\":%s}", i ? "," : "", CASES[i][0]);
        g_string_append_printf(expected, "http://a.test/,%s\r\n", CASES[i][1]);
    }
    STOCK({{.url = "/", .data = g_string_append_c(data, ']')->str}});
    Stock_export(SETTINGS("output", "a.csv", "field", "v=p", "items", "yes"));
    assert_string_equal(Lab_read("a.csv", NULL), expected->str);
}

TEST(items_are_rows_and_keep_a_field_named_url) {
    STOCK({{.url = "/a", .data = "[{\"url\":\"x\",\"title\":[1]},{\"url\":null,\"title\":[]}]"}},
          {{.url = "/none", .data = "[]"}}, LOST);
    assert_string_equal(Stock_export(SETTINGS("output", "a.json", "output", "a.csv", "items", "yes",
                                              "field", "url=a", "field", "title[]=b")),
                        "2 items in a.json\n2 items in a.csv");
    assert_json(Records_read("a.json"), "",
                "[{'url': 'http://a.test/a', 'data.url': 'x', 'title': [1]},"
                " {'url': 'http://a.test/a', 'data.url': null, 'title': []}]");
    assert_string_equal(Lab_read("a.csv", NULL), BOM
                        "url,data.url,title\r\nhttp://a.test/a,x,[1]\r\nhttp://a.test/a,,[]\r\n");

    Stock_export(SETTINGS("output", "all.csv", "field", "url=a"));
    g_auto(GStrv) lines = g_strsplit(Lab_read("all.csv", NULL), "\r\n", -1);
    assert_int_equal(g_strv_length(lines), 1 + 4 + 1);
    assert_contains(Stock_export(SETTINGS("output", "a.json", "items", "yes")), "--field");
}

TEST(failures_name_every_page_that_links_to_them) {
    STOCK({{.url = "/one"}, .link = "/b"}, {{.url = "/two"}, .link = "/b"}, LOST,
          {{.url = "/alone", .outcome = OUTCOME_FAILED, .reason = REASON_HTTP, .status = 404}});
    Stock_export(SETTINGS("output", "a.json", "failed", "yes"));
    cJSON *records = Records_read("a.json");
    assert_string_equal(Records_paths(records), "/b /alone");
    assert_json(records, "0.linked_from 1.linked_from",
                "[['http://a.test/one', 'http://a.test/two'], []]");
}

TEST(a_job_can_narrow_the_records) {
    STOCK(FULL, LOST);
    Settings *settings = SETTINGS("output", "a.json");
    Stock_finish(Stock_open_export(settings),
                 (ExportJob){settings, .narrow = &(RecordQuery){.outcomes = 1 << OUTCOME_FAILED}});
    assert_string_equal(Records_paths(Records_read("a.json")), "/b");
}

static char *random_text(GRand *random) {
    static const char *const PIECES[] = {"\"", "\\", "\n", "\x01", "]", "}", "{", ",", "u", "中"};
    GString *text = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 0, 6); left > 0; left--)
        g_string_append(text, PIECES[g_rand_int(random) % G_N_ELEMENTS(PIECES)]);
    return Lab_keep(g_string_free(text, FALSE), g_free);
}

static cJSON *random_json(GRand *random, int depth) {
    int kind = g_rand_int_range(random, 0, depth < 4 ? 5 : 3);
    if (kind < 3)
        return kind == 0   ? cJSON_CreateString(random_text(random))
               : kind == 1 ? cJSON_CreateNumber(g_rand_double_range(random, -1e30, 1e30))
                           : cJSON_CreateNull();
    cJSON *container = kind == 3 ? cJSON_CreateArray() : cJSON_CreateObject();
    for (int left = g_rand_int_range(random, 0, 4); left > 0; left--)
        cJSON_AddItemToObject(container, random_text(random), random_json(random, depth + 1));
    return container;
}

static void assert_decodes_to(JsonSpan span, const char *expected) {
    g_autoptr(GString) text = g_string_new(NULL);
    JsonSpan_decode(span, text);
    assert_string_equal(text->str, expected);
}

static void assert_walks_like(JsonSpan span, const cJSON *expected) {
    if (cJSON_IsString(expected)) {
        assert_decodes_to(span, expected->valuestring);
    } else if (cJSON_IsArray(expected) || cJSON_IsObject(expected)) {
        JsonWalk walk = JsonWalk_enter(span.text);
        for (const cJSON *member = expected->child; member; member = member->next) {
            assert_true(JsonWalk_next(&walk));
            if (walk.in_object)
                assert_decodes_to(walk.key, member->string);
            assert_walks_like(walk.value, member);
        }
        assert_false(JsonWalk_next(&walk));
    } else {
        g_autofree char *printed = cJSON_Print(expected);
        assert_string_equal(Lab_text("%.*s", (int)span.length, span.text), printed);
    }
}

TEST(the_walker_agrees_with_cjson) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        cJSON *value = Lab_keep(random_json(random, 0), (GDestroyNotify)cJSON_Delete);
        g_autofree char *text = cJSON_PrintBuffered(value, 256, round % 2);
        assert_int_equal(JsonSpan_at(text).length, strlen(text));
        assert_walks_like(JsonSpan_at(text), value);
    }
}

static const char *extract(const Settings *settings) {
    return Stock_finish(Stock_open_export(settings), (ExportJob){settings, .extract = true});
}

TEST(extraction_keeps_the_order_and_leaves_the_crawl_alone) {
    Stock_add_many(700);
    assert_string_equal(extract(SETTINGS("output", "a.json", "field", "n:number=h1")),
                        "700 records in a.json");
    int number = 1;
    for (const cJSON *record = Records_read("a.json")->child; record; record = record->next)
        assert_int_equal(Records_number(record, "data.n"), number++);
    Stock_export(SETTINGS("output", "b.json"));
    assert_int_equal(Records_count(Records_read("b.json"), "data", "null"), 700);
}

TEST(extraction_says_what_it_could_not_do) {
    STOCK({{.url = "/page", .content_type = "text/html"}, "<h1>one</h1>"},
          {{.url = "/list", .content_type = "text/html", .traits = TRAIT_FOLLOW}, "<h1>two</h1>"},
          {{.url = "/bodiless", .content_type = "text/html", .data = "{\"old\":1}"}},
          {{.url = "/broken", .content_type = "application/xml"}, "<a><b></a>"}, LOST);
    const char *said = extract(
        SETTINGS("output", "a.json", "output", "b.json", "field", "h=//h1", "field", "x=u"));
    assert_contains(said, "field x matched on no page");
    assert_contains(said, "1 page could not be read");
    assert_contains(said, "1 page had no stored body");
    assert_ptr_equal(strstr(said, "no stored body"), g_strrstr(said, "no stored body"));
    assert_json(Records_read("b.json"), "0.data 1.data 2.data 3.reason 4.reason",
                "[{'h': 'one', 'x': null}, null, null, 'extract', 'dns']");

    assert_contains(extract(SETTINGS("output", "c.json", "field", "bad=//[")), "bad");
    assert_false(Lab_exists("c.json"));
}
