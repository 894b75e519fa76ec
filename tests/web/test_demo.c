// The practice shop, crawled by the real program.
#include "cli/demo/demo.h"
#include "web.h"

static void stop_demo(void *demo) {
    Demo_stop(demo);
}

static const char *shop_url(const char *path) {
    return Lab_text("%s%s", Demo_url(Lab_keep(Demo_start(0, NULL), stop_demo)), path);
}

TEST(the_demo_fills_its_fields) {
    RUN(0, "demo", "--max-pages", "4", "--items", "-o", "out.json");
    // The shop and its outlet are asked together, and either's listing may be read first.
    cJSON *first = Records_read("out.json")->child;
    assert_non_null(first);
    assert_json(first, "name price stock",
                g_str_has_suffix(Records_text(first, "url"), "/p/1")
                    ? "['Tall pine lamp', 46.45, 'In stock']"
                    : "['Rustic rattan screen', 406.45, 'In stock']");
}

TEST(its_api_is_paged_through) {
    cJSON *items = CRAWL(shop_url("api/products?page=59"), "--follow", "$.next", "--each",
                         "$.items[*]", "-f", "id=$.id", "--items");
    assert_int_equal(cJSON_GetArraySize(items), 60);
    assert_json(items, "59.id", "1800");
}

TEST(its_manual_has_one_dead_link) {
    cJSON *failures = CRAWL(shop_url("manual/"), "--scope", "path", "--failed");
    assert_string_equal(Records_paths(failures), "/manual/spares");
}
