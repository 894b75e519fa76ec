// html5lib's tree, entity and encoding cases, and the Encoding standard's labels.
#include "dump.h"
#include "page/charset.h"
#include "page/html/bytes.h"
#include "support/testing.h"

#include <cjson/cJSON.h>

static GString *read_suite(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(g_getenv("CRAWLTOP_SUITES"), folder, name, NULL);
    g_autofree char *contents = NULL;
    size_t length = 0;
    assert_true(g_file_get_contents(path, &contents, &length, NULL));
    return g_string_new_len(contents, (gssize)length);
}

static cJSON *read_json(const char *folder, const char *name) {
    g_autoptr(GString) text = read_suite(folder, name);
    return cJSON_Parse(text->str);
}

static const char *find(Slice text, const char *marker) {
    const char *found = memmem(text.start, Slice_length(text), marker, strlen(marker));
    return found ? found : text.end;
}

static bool has(Slice text, const char *marker) {
    return find(text, marker) != text.end;
}

static Slice after(Slice text, const char *marker) {
    assert_true(has(text, marker));
    return (Slice){find(text, marker) + strlen(marker), text.end};
}

typedef enum { CASE_SKIPPED, CASE_PASSED, CASE_FAILED, CASE_RESULTS } CaseResult;

// Runs each case of each .dat file in a folder, and expects that so many pass and none fails.
static void run_cases(const char *folder, CaseResult (*run)(Slice), int expected) {
    g_autofree char *path = g_build_filename(g_getenv("CRAWLTOP_SUITES"), folder, NULL);
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    assert_non_null(directory);
    int counts[CASE_RESULTS] = {0};
    for (const char *name; (name = g_dir_read_name(directory));) {
        if (!g_str_has_suffix(name, ".dat"))
            continue;
        g_autoptr(GString) file = read_suite(folder, name);
        for (Slice rest = {file->str, file->str + file->len}; has(rest, "#data\n");) {
            Slice one = after(rest, "#data\n");
            rest.start = one.end = find(one, "\n#data\n");
            CaseResult result = run(one);
            if (result == CASE_FAILED)
                fprintf(stderr, "in %s for:\n%.*s\n", name, (int)Slice_length(one), one.start);
            counts[result]++;
        }
    }
    assert_int_equal(counts[CASE_FAILED], 0);
    assert_int_equal(counts[CASE_PASSED], expected);
}

static CaseResult run_tree_case(Slice one) {
    if (has(one, "\n#document-fragment\n") || has(one, "\n#script-on\n"))
        return CASE_SKIPPED;
    size_t length = (size_t)(find(one, "#errors\n") - one.start);
    length -= length > 0;
    // An exact copy lets AddressSanitizer see any read past the end.
    g_autofree char *page = g_memdup2(one.start, length);
    g_autoptr(HtmlParser) parser = HtmlParser_new();
    HtmlOutline outline;
    g_autofree char *tree = dump_tree(HtmlParser_parse(parser, page, length, true, &outline, NULL));
    g_autofree char *built = dump_outline(&outline);
    HtmlParser_scan(parser, page, length, true, &outline);
    g_autofree char *scanned = dump_outline(&outline);

    Slice document = after(one, "\n#document\n");
    g_autofree char *wanted = g_strndup(document.start, Slice_length(document));
    if (strcmp(g_strchomp(tree), g_strchomp(wanted)) == 0 && strcmp(built, scanned) == 0)
        return CASE_PASSED;
    fprintf(stderr, "got:\n%s\nwith outlines \"%s\" and \"%s\"\n", tree, built, scanned);
    return CASE_FAILED;
}

static void trees(G_GNUC_UNUSED void **state) {
    run_cases("html5lib-tests/tree-construction", run_tree_case, 1592);
}

static CaseResult run_encoding_case(Slice one) {
    g_autoptr(GString) page = g_string_new_len(one.start, find(one, "#encoding\n") - one.start);
    // The cases expect windows-1252 by default, which here is for pages that are not UTF-8.
    g_string_append_c(page, '\xFF');
    g_autoptr(GString) scratch = g_string_new(NULL);
    Decoded decoded = Charset_decode(page->str, page->len, NULL, MARKUP_HTML, scratch);
    Slice wanted = Slice_trim(after(one, "#encoding\n"));
    return Slice_is(wanted, Charset_name(decoded.charset)) ? CASE_PASSED : CASE_FAILED;
}

static void encodings(G_GNUC_UNUSED void **state) {
    run_cases("html5lib-tests/encoding", run_encoding_case, 82);
}

static const char *string_in(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static void entities(G_GNUC_UNUSED void **state) {
    cJSON *suite = read_json("html5lib-tests/tokenizer", "namedEntities.test");
    const cJSON *cases = cJSON_GetObjectItem(suite, "tests"), *one;
    g_autoptr(HtmlParser) parser = HtmlParser_new();
    cJSON_ArrayForEach(one, cases) {
        g_autofree char *page = g_strconcat("<body>", string_in(one, "input"), NULL);
        HtmlOutline outline;
        const xmlDoc *document =
            HtmlParser_parse(parser, page, strlen(page), false, &outline, NULL);
        const cJSON *token = cJSON_GetArrayItem(cJSON_GetObjectItem(one, "output"), 0);
        assert_string_equal((const char *)document->last->last->children->content,
                            cJSON_GetStringValue(cJSON_GetArrayItem(token, 1)));
    }
    assert_int_equal(cJSON_GetArraySize(cases), 4210);
    cJSON_Delete(suite);
}

// The label names the encoding, and every byte decodes to valid UTF-8 under it.
static void check_label(const char *label, const char *name) {
    g_autofree char *capitals = g_ascii_strup(label, -1);
    g_autofree char *content_type = g_strconcat("text/plain; charset=", capitals, NULL);
    char bytes[255];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(i + 1);
    g_autoptr(GString) scratch = g_string_new(NULL);
    Decoded decoded = Charset_decode(bytes, sizeof bytes, content_type, MARKUP_NONE, scratch);
    assert_string_equal(Charset_name(decoded.charset), name);
    assert_true(decoded.length > 0 && g_utf8_validate_len(decoded.text, decoded.length, NULL));

    g_autoptr(GString) query = g_string_new(NULL);
    Charset_encode_query(decoded.charset, "a=1", 3, query);
    assert_string_equal(query->str, "a=1");
}

static void labels(G_GNUC_UNUSED void **state) {
    cJSON *groups = read_json("whatwg-encoding", "encodings.json");
    const cJSON *group, *encoding, *label;
    int count = 0;
    cJSON_ArrayForEach(group, groups) {
        const cJSON *members = cJSON_GetObjectItem(group, "encodings");
        cJSON_ArrayForEach(encoding, members) {
            const cJSON *names = cJSON_GetObjectItem(encoding, "labels");
            cJSON_ArrayForEach(label, names) {
                check_label(label->valuestring, string_in(encoding, "name"));
                count++;
            }
        }
    }
    assert_int_equal(count, 228);
    cJSON_Delete(groups);
}

int main(void) {
    if (!g_getenv("CRAWLTOP_SUITES"))
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(trees), cmocka_unit_test(encodings),
                                       cmocka_unit_test(entities), cmocka_unit_test(labels)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
