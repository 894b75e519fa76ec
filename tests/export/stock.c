#include "stock.h"

#include "base/hash.h"
#include "store/body.h"

const StorePlace STOCK_PLACE = {"c.crawl", NULL};

static Store *store;
static uint64_t given;

static void close_store(void *open) {
    Store_close(open, NULL);
    store = NULL;
}

Store *Stock_store(void) {
    if (!store) {
        store = Lab_keep(Store_open(&STOCK_PLACE, STORE_CREATE, NULL), close_store);
        Store_limit_depth(store, 0);
    }
    return store;
}

static Found found(const char *url, unsigned traits) {
    url = *url == '/' ? Lab_text("http://a.test%s", url) : url;
    return (Found){Hash_bytes(url, strlen(url)), url,
                   traits ? traits : TRAIT_FOLLOW | TRAIT_EXTRACT};
}

static void release(Result *result) {
    g_bytes_unref(result->body);
    g_free((Claim *)result->claim);
    g_free((Found *)result->links);
    g_free(result);
}

static void settle(const Claim *claim, const Stocked *page, BodyCodec *codec) {
    Result *result = g_new(Result, 1);
    *result = (Result){.claim = claim, .record = page->record, .release = release};
    result->record.id = claim->id;
    result->record.url = claim->url;
    if (page->body)
        result->body = BodyCodec_pack(codec, page->body, strlen(page->body));
    if (page->link) {
        Found link = found(page->link, 0);
        result->links = g_memdup2(&link, sizeof link);
        result->link_count = 1;
    }
    Store_settle(store, result);
}

static StoreNews *sync_store(void) {
    StoreNews *news = Store_sync(store, true, NULL);
    assert_non_null(news);
    return Lab_keep(news, (GDestroyNotify)StoreNews_free);
}

void Stock_add(const Stocked *pages) {
    g_autoptr(GHashTable) by_url = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Stocked *page = pages; page->record.url; page++) {
        Found url = found(page->record.url, page->record.traits);
        url.traits |= TRAIT_GIVEN;
        Store_give(Stock_store(), &url, given++);
        g_hash_table_insert(by_url, (char *)url.url, (Stocked *)page);
    }
    g_autoptr(BodyCodec) codec = BodyCodec_new();
    for (guint left = g_hash_table_size(by_url); left > 0;) {
        StoreNews *news = sync_store();
        for (guint i = 0; i < news->hosts->len; i++)
            Store_want(store, g_array_index(news->hosts, HostNews, i).id, 1000000);
        for (guint i = news->claims->len; i-- > 0; left--) {
            const Claim *claim = news->claims->pdata[i];
            settle(claim, g_hash_table_lookup(by_url, claim->url), codec);
        }
    }
    sync_store();
}

void Stock_add_many(size_t count) {
    Stocked *pages = Lab_keep(g_new0(Stocked, count + 1), g_free);
    for (size_t i = 0; i < count; i++)
        pages[i] = (Stocked){{.url = Lab_text("/%zu", i + 1), .content_type = "text/html"},
                             Lab_text("<h1>%zu</h1>", i + 1)};
    Stock_add(pages);
}

Settings *Stock_settings(const char *const *pairs) {
    Settings *settings = Lab_keep(Settings_new(), (GDestroyNotify)Settings_free);
    for (; *pairs; pairs += 2)
        assert_true(Settings_set(settings, pairs[0], pairs[1], NULL));
    return settings;
}

Export *Stock_open_export(const Settings *settings) {
    Export *export = Export_open(settings, NULL);
    assert_non_null(export);
    return Lab_keep(export, (GDestroyNotify)Export_free);
}

static void add_line(const char *line, void *lines) {
    g_string_append_printf(lines, "%s%s", ((GString *)lines)->len ? "\n" : "", line);
}

const char *Stock_finish(Export *export, ExportJob job) {
    g_autoptr(GString) lines = g_string_new(NULL);
    job.warn = add_line;
    job.context = lines;
    g_autoptr(GError) error = NULL;
    if (!Export_finish(export, &STOCK_PLACE, &job, &error))
        return Lab_text("%s", error->message);
    g_autoptr(GPtrArray) report = Export_report(export);
    for (guint i = 0; i < report->len; i++)
        add_line(report->pdata[i], lines);
    return Lab_text("%s", lines->str);
}

const char *Stock_export(const Settings *settings) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Export) export = Export_open(settings, &error);
    return export ? Stock_finish(export, (ExportJob){.settings = settings})
                  : Lab_text("%s", error->message);
}
