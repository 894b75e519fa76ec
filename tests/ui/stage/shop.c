#include "shop.h"

#include "base/hash.h"
#include "store/body.h"

#include <string.h>

#define MS MILLISECOND
#define SHOP "https://shop.example.com"

static const RequestView IN_FLIGHT[] = {
    {1,
     0,
     SHOP "/search?q=lamp&page=14",
     3,
     2,
     3,
     PHASE_WAIT,
     8200 * MS,
     {-1, -1, -1, 8200 * MS, -1}},
    {2,
     0,
     "https://docs.example.com/reference/every-function/all-in-one.html",
     2,
     1,
     3,
     PHASE_DOWNLOAD,
     1900 * MS,
     {-1, -1, -1, 300 * MS, 1600 * MS},
     1468006},
    {3,
     0,
     "https://blog.example.org/2024/05/release-notes",
     1,
     1,
     3,
     PHASE_DOWNLOAD,
     640 * MS,
     {12 * MS, 48 * MS, 96 * MS, 420 * MS, 64 * MS},
     38912},
    {4, 0, SHOP "/p/oak-desk-1182", 2, 1, 3, PHASE_WAIT, 410 * MS, {-1, -1, -1, 410 * MS, -1}},
    {5,
     0,
     SHOP "/c/lighting?page=3",
     1,
     1,
     3,
     PHASE_TLS,
     190 * MS,
     {MS, 52 * MS, 137 * MS, -1, -1}},
    {6,
     0,
     "https://docs.example.com/guide/proxies",
     2,
     1,
     3,
     PHASE_CONNECT,
     85 * MS,
     {MS, 84 * MS, -1, -1, -1}},
    {7,
     0,
     "https://wiki.example.org/robots.txt",
     0,
     1,
     3,
     PHASE_DNS,
     60 * MS,
     {60 * MS, -1, -1, -1, -1}},
};

static const RequestView FINISHED[] = {
    {11, .url = SHOP "/p/lamp-9", .age = 262 * MS, .bytes = 24576, .status = 200,
     .data = "{\"name\":\"Lamp 9\",\"price\":19.5}", .retry_in = -1},
    {12, .url = "https://docs.example.com/guide/cookies", .age = 181 * MS, .bytes = 12288,
     .status = 200, .title = "Cookies", .links = 31, .retry_in = -1},
    {13, .url = "https://docs.example.com/guide", .age = 88 * MS, .status = 301,
     .location = "https://docs.example.com/guide/", .retry_in = -1},
    {14, .url = SHOP "/p/lamp-10", .age = 305 * MS, .bytes = 22528, .status = 200,
     .data = "{\"name\":\"Lamp 10\",\"price\":null}", .retry_in = -1},
};

static const RequestView RETRYING[] = {
    {21, .url = "https://api.example.net/v2/items?page=115", .attempt = 1, .most_attempts = 3,
     .status = 429, .reason = REASON_HTTP, .cause = "rate limited",
     .message = "the server answered 429", .ago = 12 * SECOND, .retry_in = 18 * SECOND},
    {22, .url = SHOP "/search?q=desk", .attempt = 2, .most_attempts = 3, .reason = REASON_TIMEOUT,
     .cause = "no first byte", .message = "connected, but the server sent nothing for 10s",
     .ago = 6 * SECOND, .retry_in = 2 * SECOND},
};

static const HostView HOSTS[] = {
    {"api.example.net",
     HOLD_BACKOFF,
     18 * SECOND,
     "The server sent 429 with Retry-After: 30.",
     0,
     4,
     2,
     0,
     true,
     281,
     {116, 0, 14},
     0,
     95 * MS},
    {"docs.example.com",
     HOLD_PER_HOST,
     -1,
     "All of its slots are busy.",
     2,
     2,
     20,
     0,
     false,
     1310,
     {2610, 12, 198},
     18.4,
     190 * MS},
    {"shop.example.com",
     HOLD_PER_HOST,
     -1,
     "All of its slots are busy.",
     3,
     3,
     0,
     0,
     false,
     874,
     {1921, 3, 0},
     12.3,
     280 * MS},
    {"blog.example.org",
     HOLD_DELAY,
     2 * SECOND,
     "robots.txt asks for 2s between requests.",
     1,
     1,
     5,
     2 * SECOND,
     false,
     624,
     {78, 0, 0},
     0.5,
     340 * MS},
    {"wiki.example.org",
     HOLD_ROBOTS,
     -1,
     "Its robots.txt is being fetched.",
     1,
     1,
     5,
     0,
     false,
     31,
     {0},
     0,
     -1},
};

static const LogEntry LOG[] = {
    {1, 1 * HOUR, LOG_INFO, NULL, "the crawl began"},
    {2, 2 * HOUR, LOG_WARNING, SHOP "/search?q=0",
     "connected, but the server sent nothing for 10s"},
    {3, 3 * HOUR, LOG_ERROR, NULL, "api.example.net is held"},
};

static void add_host_detail(Snapshot *shop, const char *name) {
    shop->host = (HostDetail){Snapshot_keep(shop, name),
                              "fetched 2m ago; 3 rules apply; 14 URLs skipped",
                              "https://api.example.net/v2/items?page=117",
                              {0, 0, 112, 4, 12, 0},
                              128,
                              124,
                              {9 * MS, 21 * MS, 44 * MS, 88 * MS, 7 * MS}};
    for (uint32_t i = 0; i < G_N_ELEMENTS(shop->host.history); i++)
        shop->host.history[i] = i < 48 ? i * 7 % 11 : 0;
}

static void add_requests(Snapshot *shop, uint64_t in_full) {
    g_array_append_vals(shop->requests, IN_FLIGHT, G_N_ELEMENTS(IN_FLIGHT));
    g_array_append_vals(shop->finished, FINISHED, G_N_ELEMENTS(FINISHED));
    g_array_append_vals(shop->retrying, RETRYING, G_N_ELEMENTS(RETRYING));
    if (in_full == 0 || in_full > G_N_ELEMENTS(IN_FLIGHT))
        return;
    RequestView *request = &g_array_index(shop->requests, RequestView, in_full - 1);
    request->redirects = "302 " SHOP "/moved\n";
    request->request_headers = "GET /search HTTP/1.1\r\nHost: shop.example.com\r\n";
    request->response_headers = "HTTP/1.1 200 OK\r\nServer: \x1b[2Jshop\r\n";
}

Snapshot *Shop_snapshot(const SnapshotQuery *query) {
    Snapshot *shop = Snapshot_new();
    shop->elapsed = 161 * SECOND;
    shop->totals = (Totals){3127, {4725, 15, 212}, .fetched = 4740};
    shop->slots = 16;
    shop->active = G_N_ELEMENTS(IN_FLIGHT);
    for (size_t i = 0; i < G_N_ELEMENTS(IN_FLIGHT); i++)
        shop->in_phase[IN_FLIGHT[i].phase]++;
    shop->rate = 20;
    shop->timeout = 10 * SECOND;
    shop->pages_per_second = 31.2;
    shop->bytes_per_second = 1.8 * (1 << 20);
    for (uint32_t i = 0; i < HISTORY_SECONDS; i++)
        shop->history[i] = (Second){i % 40 < 6 ? 8 + i % 40 : 26 + i * 7 % 13, i % 17 == 0, 0};
    shop->counters.links_ruled_out = 1904;
    shop->held_by = HOLD_PER_HOST;
    for (size_t i = 0; i < G_N_ELEMENTS(HOSTS); i++)
        shop->held[HOSTS[i].hold] += HOSTS[i].queued;
    shop->held_example[HOLD_PER_HOST] = "2 hosts at their cap";
    shop->held_example[HOLD_DELAY] = "blog.example.org asks for 2s";
    shop->host_count = G_N_ELEMENTS(HOSTS);
    shop->retrying_count = G_N_ELEMENTS(RETRYING);

    if (query->parts & WITH_REQUESTS)
        add_requests(shop, query->request);
    if (query->parts & WITH_HOSTS)
        g_array_append_vals(shop->hosts, HOSTS, G_N_ELEMENTS(HOSTS));
    if (query->parts & WITH_LOG)
        g_array_append_vals(shop->log, LOG, G_N_ELEMENTS(LOG));
    if (query->parts & WITH_SETTINGS)
        shop->settings =
            "url = " SHOP
            "/\ncacert = elsewhere.pem\nfield = name=h1\nfield = price:number=.price\ntimeout = 10s\nneeds = cookie\n";
    if (query->host)
        add_host_detail(shop, query->host);
    return shop;
}

static void release(Result *result) {
    g_free((void *)result->claim);
    g_free((void *)result->record.title);
    g_free((void *)result->record.data);
    g_bytes_unref(result->body);
    g_free(result);
}

// Every fifth product has no price, and every fourth no stock number.
static void describe_product(Result *result, BodyCodec *codec, int number) {
    g_autofree char *price = number % 5 ? g_strdup_printf("%d.5", number + 10) : g_strdup("null");
    g_autofree char *sku =
        number % 4 ? g_strdup_printf("<span itemprop=sku>L-%d</span>", number) : g_strdup("");
    g_autofree char *body = g_strdup_printf(
        "<div class=product><h1>Lamp %d</h1><p class=meta>%s<span class=stock>In stock</span></p><b class=price>%s</b></div>",
        number, sku, price);
    result->body = BodyCodec_pack(codec, body, strlen(body));
    result->record.status = 200;
    result->record.content_type = "text/html";
    result->record.bytes = (int64_t)strlen(body);
    result->record.title = g_strdup_printf("Lamp %d | Shop", number);
    result->record.data = g_strdup_printf("{\"name\":\"Lamp %d\",\"price\":%s}", number, price);
}

static void settle(Store *store, BodyCodec *codec, const Claim *claim) {
    Result *result = g_new0(Result, 1);
    *result = (Result){claim,
                       {.outcome = OUTCOME_FAILED,
                        .reason = REASON_HTTP,
                        .status = 404,
                        .cause = "not found",
                        .message = "the server answered 404"},
                       .release = release};
    const char *product = strstr(claim->url, "/lamp-");
    if (product) {
        result->record = (Record){0};
        describe_product(result, codec, (int)g_ascii_strtoll(product + strlen("/lamp-"), NULL, 10));
    } else if (strstr(claim->url, "/search")) {
        result->record = (Record){.outcome = OUTCOME_FAILED,
                                  .reason = REASON_TIMEOUT,
                                  .cause = "no first byte",
                                  .message = "connected, but the server sent nothing for 10s"};
    }
    result->record.id = claim->id;
    result->record.url = result->record.final_url = claim->url;
    result->record.attempts = result->record.reason == REASON_TIMEOUT ? 3 : 1;
    result->record.elapsed = 120 * MS;
    result->record.fetched_at = g_get_real_time() - 2 * MINUTE;
    Store_settle(store, result);
}

static void give(Store *store, GStringChunk *urls, const char *start, int count) {
    for (int i = 1; i <= count; i++) {
        g_autofree char *url = g_strdup_printf("%s%d", start, i);
        Found found = {Hash_bytes(url, strlen(url)), g_string_chunk_insert(urls, url),
                       TRAIT_GIVEN | TRAIT_EXTRACT};
        Store_give(store, &found, (uint64_t)i);
    }
}

bool Shop_store(const StorePlace *place, int products, GError **error) {
    enum { BATCH = 5000 };
    Store *store = Store_open(place, STORE_CREATE, error);
    if (!store)
        return false;
    g_autoptr(GStringChunk) urls = g_string_chunk_new(4096);
    g_autoptr(BodyCodec) codec = BodyCodec_new();
    give(store, urls, SHOP "/p/lamp-", products);
    give(store, urls, SHOP "/search?q=", 3);
    give(store, urls, "https://docs.example.com/old/page-", 12);
    for (uint64_t queued = 1; queued > 0;) {
        StoreNews *news = Store_sync(store, true, error);
        if (!news) {
            Store_close(store, NULL);
            return false;
        }
        for (guint i = 0; i < news->hosts->len; i++)
            Store_want(store, g_array_index(news->hosts, HostNews, i).id, BATCH);
        for (guint i = 0; i < news->claims->len; i++)
            settle(store, codec, news->claims->pdata[i]);
        queued = news->totals.queued;
        StoreNews_free(news);
    }
    return Store_close(store, error);
}
