// JSON, XML and regular expressions, and responses whose type is missing or wrong.
#include "reading.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

static void json_paths(void **state G_GNUC_UNUSED) {
    CHECK_FIELDS(
        JSON,
        "{\"items\": [{\"id\": 9007199254740993, \"who\": {\"name\": \"安\"}, \"on\": true},"
        " {\"id\": 9007199254740992, \"ID\": 0}, {\"id\": -1.50, \"who\": null}],"
        " \"a b\": 1, \"\": 2, \"\\u0041\": 3, \"twice\": 1, \"twice\": 2}",
        {"=$.items[0].id", "9007199254740993"}, {"=$.items[-1]", "{'id':-1.50,'who':null}"},
        {"[]=$.items[*].who.name", "['安']"}, {"[]=$..who", "[{'name':'安'},null]"},
        {"[]=$.items.*.ID", "[0]"}, {"[]=$.items[1:].id", "[9007199254740992,-1.50]"},
        {"[]=$.items[::2].on", "[true]"}, {"[]=$.items[:-2].on", "[true]"}, {"=$.items[3]", "null"},
        {"=$.items[-4]", "null"}, {"[]=$['a b',\"\",'A','A']", "[1,2,3]"}, {"=$.twice", "2"},
        {"[]=$..*..name", "['安']"}, {"=$.items.id", "null"}, {"=$.A.b[0]", "null"},
        {"[]=$.items[?(@.id == 9007199254740992)].ID", "[0]"},
        {"[]=$.items[?@.id < 0].id", "[-1.50]"}, {"[]=$.items[?(@.who.name=='安')].on", "[true]"},
        {"[]=$.items[?(@.on != true)].ID", "[0]"},
        {"[]=$.items[?(@.who)].id", "[9007199254740993,-1.50]"}, {"=h1", "null"});
    CHECK_FIELDS("application/x-ndjson", "{\"a\":1}\n{\"a\":2}\n", {"[]=$.a", "[1,2]"});
    CHECK_FIELDS(JSON, "", {"=$.a", "null"});
}

static void json_is_stored_in_a_form_that_all_readers_take(void **state G_GNUC_UNUSED) {
    CHECK_FIELDS(
        JSON,
        "\xEF\xBB\xBF[\"a\\u0000b\", \"\\ud800x\\udc00\", \"\\ud83d\\ude00\\/\\\\\", \"\\u0001\n\\q\\\"\","
        " 1e999999, 1E-999999, 25e-1, {\"\\u0000\": [ ],}]",
        {"=$",
         "['a\uFFFDb','\uFFFDx\uFFFD','😀/\\\\','\\u0001\\n\\\\q\\'',null,0,2.5,{'\uFFFD':[]}]"});
}

static void json_faults(void **state G_GNUC_UNUSED) {
    CHECK_FIELDS(
        JSON, "{\"a\": [1, 2", {"=$.a", "field v: malformed JSON at byte 12"}, {"=re:\\d", "'1'"},
        {"=$.", "--field `v=$.`: expected a name, not the end, at position 3"},
        {"=$[?(@..a)]",
         "--field `v=$[?(@..a)]`: a filter`s path takes only names and indexes at position 5"},
        {"=$[::-1]", "--field `v=$[::-1]`: a slice must run forwards at position 7"});
    CHECK_FIELDS(JSON, "[01]", {"=$", "field v: malformed JSON at byte 3"});
    CHECK_FIELDS(JSON, "1 2", {"=$", "field v: malformed JSON at byte 3"});
    g_autofree char *deep = repeated("", "[", 100000, "");
    CHECK_FIELDS(JSON, deep, {"=$", "field v: the JSON is more than 256 levels deep"});
}

static void linked_data(void **state G_GNUC_UNUSED) {
    CHECK_FIELDS(
        HTML,
        "<script type=application/ld+json>{broken</script><script>{\"name\":\"no\"}</script>"
        "<script type='application/LD+JSON'>{\"@graph\":[{\"@type\":\"Shop\",\"name\":\"a\"},"
        "{\"@type\":\"Product\",\"name\":\"b\",\"offers\":{\"price\":\"9.50\"}}]}</script>"
        "<script type=application/ld+json>/*<![CDATA[*/{\"name\":\"c\n\"}/*]]>*/</script>"
        "<script type=application/ld+json> [{\"name\":\"d\"}] </script>",
        {"[]=$.name", "['a','b','c\\n','d']"}, {"[]=$..name", "['a','b','c\\n','d']"},
        {":number=$.offers.price", "9.5"}, {"[]=$.@graph[0].name", "['a']"},
        {"[]=$[?(@['@type']=='Product')].name", "['b']"});
}

static void feeds_need_no_prefixes(void **state G_GNUC_UNUSED) {
    CHECK_FIELDS(
        "application/rss+xml",
        "\n\n<?xml version='1.0' encoding='ISO-8859-1'?><rss xmlns:atom='a' xmlns:dc='d' xml:lang='de'>"
        "<channel><atom:link href='self'/><link>/home</link><item><title><![CDATA[a < b]]> \xE9</title>"
        "<dc:creator dc:role='r'>me</dc:creator><size>1.299</size></item></channel></rss>",
        {"=//item/title/text()", "'a < b é'"}, {"=//creator", "'me'"},
        {"=//dc:creator/@dc:role", "'r'"}, {"=//item/dc:*/@role", "'r'"},
        {"[]=//channel/link", "['/home']"}, {"=//item", "'a < b é me 1.299'"},
        {":url=//atom:link", "'http://site.test/dir/self'"},
        {":url=link", "'http://site.test/home'"},
        {":html=creator", "'<dc:creator dc:role=\\'r\\'>me</dc:creator>'"},
        {":number=size", "1299"});
    CHECK_FIELDS(XML, "<feed xmlns='atom' xml:base='/b/'><entry><link href='1'/></entry></feed>",
                 {":url=/feed/entry", "'http://site.test/b/1'"});
}

static void stray_ampersands_lose_nothing(void **state G_GNUC_UNUSED) {
    CHECK_FIELDS(XML, "<!DOCTYPE rss SYSTEM 'rss-0.91.dtd'><rss>caf&eacute; &own;</rss>",
                 {"=/rss", "'caf\u00E9 &own;'"});
    CHECK_FIELDS(XML, "<a b='?x=1&copy=2'>R&D &LT;&#65;&fjlig;<!-- & --><![CDATA[&amp;&]]>&;&</a>",
                 {"=/a/@b", "'?x=1&copy=2'"}, {"=/a", "'R&D <Afj&amp;&&;&'"});
    CHECK_FIELDS(XML, "<!DOCTYPE a [<!ENTITY b '&copy;'><!ENTITY copy 'own'>]><a>&b;&reg;</a>",
                 {"=/a", "'own\u00AE'"});
}

// Whichever of a text's ampersands are escaped, it reads the same.
static void escaping_an_ampersand_changes_nothing(void **state G_GNUC_UNUSED) {
    static const char *const PARTS[] = {"&", "&", "x", "copy", "amp", "=1", "#", " y", "\u00E9"};
    g_autoptr(GRand) dice = g_rand_new_with_seed(7);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) written = g_string_new("<a>.");
        g_autoptr(GString) meant = g_string_new("'.");
        for (int parts = g_rand_int_range(dice, 0, 30); parts > 0; parts--) {
            const char *part = PARTS[g_rand_int_range(dice, 0, G_N_ELEMENTS(PARTS))];
            g_string_append(written, *part == '&' && g_rand_boolean(dice) ? "&amp;" : part);
            g_string_append(meant, part);
        }
        g_string_append(written, "</a>");
        g_string_append_c(meant, '\'');
        CHECK_FIELDS(XML, written->str, {"=/a", meant->str});
    }
}

static void the_first_fault_in_xml_is_named(void **state G_GNUC_UNUSED) {
    g_autofree char *message = value_of("=a", XML, "\n<a>\n<x:y/>\n<b>\n</a>\n\n\n");
    assert_contains(message, "on line 5: Opening and ending tag mismatch");
}

static void xml_loads_nothing(void **state G_GNUC_UNUSED) {
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    g_file_set_contents(path, "outside", -1, NULL);
    g_autofree char *entity = g_strdup_printf(
        "<!DOCTYPE a [<!ENTITY in 'inside'><!ENTITY out SYSTEM 'file://%s'>]><a>&in;&out;</a>",
        path);
    CHECK_FIELDS(XML, entity, {"=/a", "'inside'"});

    g_file_set_contents(path, "<!ENTITY out 'outside'>", -1, NULL);
    g_autofree char *subset = g_strdup_printf(
        "<!DOCTYPE a SYSTEM '%s' [<!ENTITY %% p SYSTEM '%s'>%%p;]><a>1&out;</a>", path, path);
    CHECK_FIELDS(XML, subset, {"=/a", "'1&out;'"});
    g_unlink(path);
}

static void xml_past_a_limit_is_refused(void **state G_GNUC_UNUSED) {
    g_autofree char *declaration = repeated("<!DOCTYPE a [<!ENTITY e '", "x", 50000, "'>]><a>");
    char *bodies[] = {repeated(declaration, "<b>&e;</b>", 50000, "</a>"),
                      repeated("", "<a>", 300, ""), repeated("<a>", "<b/>", 2000001, "</a>"),
                      repeated("<a>", "1234567&amp;", 1300000, "</a>")};
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autofree char *message = value_of("=xpath:string-length(/a)", XML, bodies[i]);
        assert_contains(message, "XML");
        g_free(bodies[i]);
    }
}

static void regular_expressions(void **state G_GNUC_UNUSED) {
    CHECK_FIELDS("text/html; charset=latin1",
                 "<script>p={\"sku\":\"AB12\"};q={'sku':'\xE9'}</script>",
                 {"=re:\"sku\":\"(\\w+)\"", "'AB12'"}, {"[]=re::\"(\\w+)\"|:'(.)'", "['AB12','é']"},
                 {":number[]=re:\\d", "[1,2]"}, {"=re:(?i)^<SCRIPT", "'<script'"},
                 {"=re:none", "null"}, {"[]=re:(x?)sku", "['','']"}, {"[]=re:(?=sku)", "['','']"},
                 {"=re:\\Q};", "'};'"}, {"=re:\\C", "--field `v=re:\\C`: \\C is not supported"});
    g_autofree char *unclosed = value_of("=re:a)(b", HTML, "");
    assert_contains(unclosed, "--field 'v=re:a)(b': ");

    for (size_t padding = 250; padding < 262; padding++) { // around the end of a stretch
        g_autofree char *text = repeated("", "é", padding, "<12><3>");
        CHECK_FIELDS("text/plain", text, {"[]=re:<(\\d+)>", "['12','3']"});
    }
}

static void a_runaway_regular_expression_fails(void **state G_GNUC_UNUSED) {
    static const char message[] = "field v: the regular expression takes too long on this page";
    g_autofree char *one_place = repeated("", "a", 60, "!");
    CHECK_FIELDS("text/plain", one_place, {"=re:(a+)+$", message});
    g_autofree char *many_places = repeated("", "aaaaaaaaaaaaaaaaa!", 58000, "");
    CHECK_FIELDS("text/plain", many_places, {"=re:(a+)+$", message});
}

static void a_missing_or_wrong_type(void **state G_GNUC_UNUSED) {
    static const char *const TYPES[] = {NULL,        "",           "unknown",
                                        "TEXT/HTML", "text/plain", "application/octet-stream"};
    for (size_t i = 0; i < G_N_ELEMENTS(TYPES); i++) {
        CHECK_FIELDS(TYPES[i], " {\"a\": \"<b>\"}", {"=$.a", "'<b>'"});
        CHECK_FIELDS(TYPES[i], "\n<!DOCTYPE html><p>1<p>2", {"[]=p", "['1','2']"});
        CHECK_FIELDS(TYPES[i], "<?xml version='1.0'?><!-- c --><rss><link>1</link></rss>",
                     {"=link", "'1'"});
    }
    CHECK_FIELDS(XML, "<?xml version='1.0'?><!DOCTYPE html><p>&nbsp;<br>1", {":number=p", "1"});
    CHECK_FIELDS(HTML, "[notice]<p>1", {"=p", "'1'"}, {"=$.a", "null"});
    CHECK_FIELDS("image/png", "<p>1", {"=p", "null"}, {"=re:1", "null"}, {"=$", "null"});

    assert_true(Page_type_is_text(NULL));
    assert_true(Page_type_is_text("Application/LD+JSON; charset=utf-8"));
    assert_true(Page_type_is_text("text/csv"));
    assert_false(Page_type_is_text("application/octet-stream"));
    assert_false(Page_type_is_text(
        "application/vnd.openxmlformats-officedocument.wordprocessingml.document"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_paths),
        cmocka_unit_test(json_is_stored_in_a_form_that_all_readers_take),
        cmocka_unit_test(json_faults),
        cmocka_unit_test(linked_data),
        cmocka_unit_test(feeds_need_no_prefixes),
        cmocka_unit_test(stray_ampersands_lose_nothing),
        cmocka_unit_test(escaping_an_ampersand_changes_nothing),
        cmocka_unit_test(the_first_fault_in_xml_is_named),
        cmocka_unit_test(xml_loads_nothing),
        cmocka_unit_test(xml_past_a_limit_is_refused),
        cmocka_unit_test(regular_expressions),
        cmocka_unit_test(a_runaway_regular_expression_fails),
        cmocka_unit_test(a_missing_or_wrong_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
