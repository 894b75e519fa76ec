// Runs the shell blocks of docs/recipes.md, as they stand there, against the practice shop.
#include "cli/demo/demo.h"
#include "support/process.h"

// The shop is large and slow on purpose, so crawls are hurried and cut short.
static const char PRELUDE[] =
    "crawltop() { case $1 in export) \"$0\" \"$@\";;"
    " *) \"$0\" \"$@\" --rate 0 --retry-wait 20ms --max-pages 40;; esac; }\n";

static const char *const TESTED[] = {
    "A paginated shop", "In place of an asyncio", "A wrong selector",
    "A JSON API",       "A spreadsheet",          "A manual",
    "Behind a login",   "A nightly check",        "Every page in the sitemap",
};

static char **sections(void) {
    return Lab_keep(g_strsplit(Lab_read(RECIPES_PATH, NULL), "\n## ", -1),
                    (GDestroyNotify)g_strfreev);
}

static Process *follow_recipe(size_t number) {
    const char *section = sections()[number + 1];
    assert_true(g_str_has_prefix(section, TESTED[number]));
    g_autoptr(GString) script = g_string_new(PRELUDE);
    for (const char *at = section; (at = strstr(at, "```sh\n"));) {
        at += strlen("```sh\n");
        g_string_append_len(script, at, strstr(at, "```") - at);
    }
    Demo *demo = Lab_keep(Demo_start(0, NULL), (GDestroyNotify)Demo_stop);
    char *origin = Lab_text("%.*s", (int)strlen(Demo_url(demo)) - 1, Demo_url(demo));
    assert_true(g_string_replace(script, "https://shop.example", origin, 0) > 0);
    return assert_exits(
        START_WITH(&(ProcessOptions){.program = "bash"}, "-ec", script->str, CRAWLTOP_PROGRAM), 0);
}

TEST(every_recipe_is_tested) {
    assert_int_equal(g_strv_length(sections()) - 1, G_N_ELEMENTS(TESTED));
}

TEST(shop_to_csv) {
    follow_recipe(0);
    const char *csv = Lab_read("products.csv", NULL);
    assert_contains(csv, "url,name,price,photo\r\n");
    assert_true(g_regex_match_simple("/p/1,[A-Z][^,]+,[0-9.]+,http://", csv, 0, 0));
}

TEST(asyncio_script) {
    follow_recipe(1);
    cJSON *records = Records_read("pages.json");
    assert_int_equal(cJSON_GetArraySize(records), 20);
    assert_contains(Records_text(records, "0.title"), Records_text(records, "0.data.name"));
}

TEST(wrong_selector) {
    assert_contains(follow_recipe(2)->err, "sku matched on no page");
    cJSON *items = Records_read("few.json");
    assert_contains(Records_text(items, "3.sku"), Records_text(items, "3.from_json_ld"));
}

TEST(json_api) {
    follow_recipe(3);
    cJSON *items = Records_read("api.jsonl");
    assert_int_equal(cJSON_GetArraySize(items), 90);
    assert_json(items, "0.id 89.id", "[1711, 1800]");
}

TEST(spreadsheet) {
    follow_recipe(4);
    assert_true(g_regex_match_simple("/p/1,ok,.*\n.*/p/6,failed,http,",
                                     Lab_read("checked.csv", NULL), G_REGEX_DOTALL, 0));
}

TEST(manual_to_markdown) {
    follow_recipe(5);
    cJSON *items = Records_read("manual.jsonl");
    assert_true(cJSON_GetArraySize(items) > 1);
    assert_contains(Records_text(items, "0.text"), "# ");
    assert_contains(Lab_read("manual.jsonl", NULL), "```");
}

TEST(login) {
    follow_recipe(6);
    assert_int_equal(Records_count(Records_read("mine.json"), "outcome", "'ok'"), 4);
}

TEST(nightly_check) {
    follow_recipe(7);
    assert_json(Records_read("changed.json"), "", "[]");
    assert_contains(Lab_read("broken.csv", NULL), "linked_from");
}

TEST(sitemap_saved) {
    follow_recipe(8);
    cJSON *records = Records_read("saved.json");
    assert_string_equal(Records_paths(records), "/p/1 /p/2 /p/3 /p/4");
    assert_contains(Lab_read(Lab_text("pages/%s", Records_text(records, "0.saved_as")), NULL),
                    "<h1>");
}
