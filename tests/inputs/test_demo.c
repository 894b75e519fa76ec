#include "support/lab.h"

#include "cli/demo/demo.h"
#include "cli/demo/shop.h"
#include "crawl/source/sitemap.h"
#include "support/records.h"

#include <curl/curl.h>

typedef struct {
    CURLcode result;
    long status;
    const char *text; // the headers and the body
} Reply;

static size_t gather(const char *bytes, size_t size, size_t count, void *text) {
    g_string_append_len(text, bytes, (gssize)(size * count));
    return size * count;
}

static Reply get(const char *url, const char *path, const char *header) {
    g_autoptr(GString) text = g_string_new(NULL);
    struct curl_slist *headers = header ? curl_slist_append(NULL, header) : NULL;
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, Lab_text("%s%s", url, path));
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_HEADER, 1L);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, gather);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, text);
    Reply reply = {.result = curl_easy_perform(curl)};
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    reply.text = Lab_text("%s", text->str);
    return reply;
}

static void stop_demo(void *demo) {
    Demo_stop(demo);
}

static Demo *start_demo(void) {
    Demo *demo = Lab_keep(Demo_start(0, NULL), stop_demo);
    assert_non_null(demo);
    return demo;
}

TEST(the_shop_is_served_with_tags_redirects_and_faults) {
    const char *url = Demo_url(start_demo());
    Reply home = get(url, "", NULL);
    assert_contains(home.text, "<a class=\"next\" href=\"/page/2\">");
    const char *tag = strstr(home.text, "ETag: ");
    assert_non_null(tag);
    assert_int_equal(get(url, "", Lab_text("If-None-Match: %.18s", tag + 6)).status, 304);
    assert_contains(get(url, "old/11", NULL).text, "Location: /p/11\r\n");
    assert_contains(get(url, "robots.txt", NULL).text, Lab_text("Sitemap: %ssitemap.xml", url));
    assert_int_equal(get(url, "p/22", NULL).result, CURLE_PARTIAL_FILE);
    assert_int_equal(get(url, "p/22", NULL).result, CURLE_OK);
}

TEST(the_settings_name_both_hosts_and_a_taken_port_is_an_error) {
    Demo *demo = start_demo();
    g_autoptr(Settings) settings = Demo_settings(demo);
    assert_int_equal(settings->urls->len, 2);
    assert_string_not_equal(Demo_url(demo), Demo_outlet_url(demo));

    g_autoptr(GError) error = NULL;
    guint64 port = g_ascii_strtoull(strrchr(Demo_url(demo), ':') + 1, NULL, 10);
    assert_null(Demo_start((uint16_t)port, &error));
    assert_contains(error->message, "cannot serve the demo");
}

static Shop *new_shop(void) {
    Shop *shop = Lab_keep(g_new0(Shop, 1), g_free);
    shop->range = (Range){"Shop", 1, SHOP_PRODUCTS, "http://shop.test/"};
    return shop;
}

static unsigned status_of(Shop *shop, const char *path, Micros now) {
    Answer answer = Shop_answer(shop, path, NULL, now);
    g_string_free(answer.body, TRUE);
    return answer.status;
}

static const char *body_of(const char *path, const char *page) {
    return Lab_keep(g_string_free(Shop_answer(new_shop(), path, page, 0).body, FALSE), g_free);
}

TEST(broken_pages_mend_in_their_own_time) {
    Shop *shop = new_shop();
    for (int visit = 1; visit <= 5; visit++) {
        assert_int_equal(status_of(shop, "/p/6", 0), 404);
        assert_int_equal(status_of(shop, "/p/7", 0), visit == 1 ? 500 : 200);
        assert_int_equal(status_of(shop, "/p/9", 0), visit <= 4 ? 502 : 200);
    }
    assert_int_equal(status_of(shop, "/p/1801", 0), 404);
    assert_int_equal(status_of(shop, "/page/61", 0), 404);
    assert_int_equal(status_of(shop, "*", 0), 404);
}

TEST(a_limit_counts_each_second_afresh) {
    Shop *shop = new_shop();
    shop->most_a_second = 1;
    assert_int_equal(status_of(shop, "/", SECOND), 200);
    assert_int_equal(status_of(shop, "/", 2 * SECOND - 1), 429);
    assert_int_equal(status_of(shop, "/", 2 * SECOND), 200);
}

static void count_entry(const char *url G_GNUC_UNUSED, size_t length G_GNUC_UNUSED, bool is_sitemap,
                        void *count) {
    *(int *)count += !is_sitemap;
}

TEST(pages_api_and_sitemap_tell_of_the_same_products) {
    assert_contains(body_of("/p/1", NULL), "<h1>Tall pine lamp</h1>");
    assert_contains(body_of("/p/1", NULL), "<p class=\"price\">$46.45</p>");
    assert_null(strstr(body_of("/p/12", NULL), "price"));
    assert_json(Records_parse(body_of("/api/products", NULL)),
                "items.0.name items.0.price items.11.price next",
                "['Tall pine lamp', 46.45, null, '/api/products?page=2']");
    assert_json(Records_parse(body_of("/api/products", "60")), "items.29.id next", "[1800, null]");

    int count = 0;
    const char *sitemap = body_of("/sitemap.xml", NULL);
    assert_true(
        Sitemap_read("http://shop.test/", sitemap, strlen(sitemap), count_entry, &count, NULL));
    assert_int_equal(count, SHOP_PRODUCTS);
}
