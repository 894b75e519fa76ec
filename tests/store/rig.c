#include "rig.h"

#include "base/error.h"
#include "base/hash.h"

#include <stdlib.h>

static TestPostgres *server;

static void free_server(void) {
    TestPostgres_free(server);
}

TestPostgres *Rig_server(void) {
    if (!server) {
        server = TestPostgres_new();
        atexit(free_server);
    }
    return server;
}

StorePlace Rig_place(void) {
    static unsigned count;
    if (g_strcmp0(g_getenv("STORE_BACKEND"), "postgres") == 0)
        return (StorePlace){TestPostgres_url(Rig_server()), Lab_text("Crawl %u", ++count)};
    return (StorePlace){.path = Lab_text("%u.crawl", ++count)};
}

static void free_rig(void *data) {
    Rig *rig = data;
    StoreReader_close(rig->reader);
    if (rig->store)
        Store_close(rig->store, NULL);
    g_hash_table_unref(rig->claims);
    g_hash_table_unref(rig->hosts);
    g_string_free(rig->heard, true);
    g_free(rig);
}

static void open_store(Rig *rig, StoreMode mode) {
    g_hash_table_remove_all(rig->claims);
    g_hash_table_remove_all(rig->hosts);
    GError *error = NULL;
    rig->store = Store_open(&rig->place, mode, &error);
    assert_no_error(error);
    rig->reader = StoreReader_open(&rig->place, &error);
    assert_no_error(error);
}

Rig *Rig_open(StorePlace place, StoreMode mode) {
    Rig *rig = Lab_keep(g_new(Rig, 1), free_rig);
    *rig = (Rig){
        .place = place,
        .claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .heard = g_string_new(""),
    };
    open_store(rig, mode);
    return rig;
}

Rig *Rig_start(const char *urls) {
    Rig *rig = Rig_open(Rig_place(), STORE_CREATE);
    Rig_give(rig, urls, PAGE);
    return rig;
}

void Rig_close(Rig *rig) {
    StoreReader_close(g_steal_pointer(&rig->reader));
    GError *error = NULL;
    Store_close(g_steal_pointer(&rig->store), &error);
    assert_no_error(error);
}

void Rig_reopen(Rig *rig) {
    if (rig->store)
        Rig_close(rig);
    open_store(rig, STORE_EXISTING);
    Rig_sync(rig);
}

const char *Rig_url(const char *written) {
    return Lab_text("http://%s%s", written[0] == '/' ? "a" : "", written);
}

const char *Rig_written(const char *url) {
    return url + strlen(g_str_has_prefix(url, "http://a/") ? "http://a" : "http://");
}

Found Rig_found(const char *written, unsigned traits) {
    const char *url = Rig_url(written);
    return (Found){Hash_bytes(url, strlen(url)), url, traits};
}

static gboolean is_on_host(G_GNUC_UNUSED void *url, void *claim, void *host) {
    return ((Claim *)claim)->host == GPOINTER_TO_UINT(host);
}

// True if it asked for claims.
static bool hear_of_host(Rig *rig, const HostNews *host) {
    const HostNews *known = g_hash_table_lookup(rig->hosts, host->name);
    bool gained = host->lease == HOST_OURS && (!known || known->lease == HOST_NOT_OURS);
    if (gained)
        Store_want(rig->store, host->id, rig->appetite ? rig->appetite : UINT32_MAX);
    if (host->lease == HOST_NOT_OURS)
        g_hash_table_foreach_remove(rig->claims, is_on_host, GUINT_TO_POINTER(host->id));
    HostNews *copy = g_memdup2(host, sizeof *host);
    char *name = g_strdup(host->name);
    copy->name = name;
    g_hash_table_replace(rig->hosts, name, copy);
    return gained;
}

static bool hear(Rig *rig, StoreNews *news) {
    bool asked = false;
    for (guint i = 0; i < news->hosts->len; i++)
        asked |= hear_of_host(rig, &g_array_index(news->hosts, HostNews, i));
    for (guint i = 0; i < news->claims->len; i++) {
        Claim *claim = news->claims->pdata[i];
        char *key =
            g_strconcat(claim->traits & TRAIT_SITEMAP ? "map:" : "", Rig_written(claim->url), NULL);
        assert_true(g_hash_table_insert(rig->claims, key, claim));
    }
    for (guint i = 0; i < news->hops->len; i++)
        rig->hop = g_array_index(news->hops, HopNews, i);
    for (guint i = 0; i < news->facts->len; i++) {
        const Fact *fact = &g_array_index(news->facts, Fact, i);
        g_string_append_printf(rig->heard, "%s=%s;", fact->key, fact->value ? fact->value : "-");
    }
    for (guint i = 0; i < news->commands->len; i++)
        g_string_append_printf(rig->heard, "%s;", (char *)news->commands->pdata[i]);
    rig->totals = news->totals;
    rig->leased_until = news->leased_until;
    StoreNews_free(news);
    return asked;
}

bool Rig_try_sync(Rig *rig, bool durable, GError **error) {
    StoreNews *news;
    do
        news = Store_sync(rig->store, durable, error);
    while (news && hear(rig, news));
    return news != NULL;
}

void Rig_sync(Rig *rig) {
    GError *error = NULL;
    for (int tries = 1; !Rig_try_sync(rig, true, &error); tries++)
        if (error->code == ERROR_AWAY && tries < 3)
            g_clear_error(&error);
        else
            fail_msg("%s", error->message);
}

static char **words(const char *text) {
    return Lab_keep(g_strsplit(text ? text : "", " ", 0), (GDestroyNotify)g_strfreev);
}

void Rig_give(Rig *rig, const char *urls, unsigned traits) {
    for (char **url = words(urls); *url; url++) {
        Found found = Rig_found(*url, traits & TRAIT_SITEMAP ? traits : traits | TRAIT_GIVEN);
        Store_give(rig->store, &found, rig->position++);
    }
    Rig_sync(rig);
}

const char *Rig_claimed(const Rig *rig) {
    g_autofree void **keys = g_hash_table_get_keys_as_array(rig->claims, NULL);
    g_autoptr(GPtrArray) urls = g_ptr_array_new();
    for (void **key = keys; *key; key++)
        g_ptr_array_add(urls, *key);
    return Lab_join_sorted(urls);
}

const Claim *Rig_claim(const Rig *rig, const char *url) {
    const Claim *claim = g_hash_table_lookup(rig->claims, url);
    if (!claim)
        Lab_fail(__FILE__, __LINE__, "%s is not claimed, only \"%s\"", url, Rig_claimed(rig));
    return claim;
}

const HostNews *Rig_host(const Rig *rig, const char *name) {
    return g_hash_table_lookup(rig->hosts, name);
}

static void release(Result *result) {
    g_free((void *)result->claim);
    g_free((void *)result->links);
    if (result->body)
        g_bytes_unref(result->body);
    g_free(result);
}

static Found link_to(const char *written) {
    if (g_str_has_prefix(written, "map:"))
        return Rig_found(written + strlen("map:"), TRAIT_SITEMAP);
    if (g_str_has_suffix(written, "?"))
        return Rig_found(Lab_text("%.*s", (int)strlen(written) - 1, written), 0);
    return Rig_found(written, PAGE);
}

void Rig_note(Rig *rig, const char *url, const char *links, Result result) {
    Rig_claim(rig, url);
    g_autofree void *key = NULL;
    g_hash_table_steal_extended(rig->claims, url, &key, (void **)&result.claim);
    char **targets = words(links);
    result.link_count = g_strv_length(targets);
    Found *found = g_new(Found, result.link_count);
    for (size_t i = 0; i < result.link_count; i++)
        found[i] = link_to(targets[i]);
    result.links = found;
    result.release = release;
    if (!result.record.attempts && result.record.outcome != OUTCOME_SKIPPED)
        result.record.attempts = 1;
    Store_settle(rig->store, g_memdup2(&result, sizeof result));
}

void Rig_settle(Rig *rig, const char *url, const char *links, Result result) {
    Rig_note(rig, url, links, result);
    Rig_sync(rig);
}

void Rig_ok(Rig *rig, const char *url, const char *links) {
    Rig_settle(rig, url, links, (Result){.record.status = 200});
}

void Rig_fail(Rig *rig, const char *url, int status) {
    Rig_settle(rig, url, NULL,
               (Result){.record = {.outcome = OUTCOME_FAILED,
                                   .reason = status ? REASON_HTTP : REASON_TIMEOUT,
                                   .status = status,
                                   .cause = status ? "refused" : NULL,
                                   .message = "it went wrong",
                                   .fetched_at = 1000 + status}});
}

const char *Rig_redirects(const char *hops) {
    const char *text = "";
    for (char **hop = words(hops); *hop; hop++)
        text = Lab_text("%s301 %s\n", text, Rig_url(*hop));
    return text;
}

HopAnswer Rig_hop(Rig *rig, const char *url, const char *hops) {
    rig->hop.token = NULL;
    Store_hop(rig->store, Rig_claim(rig, url), Rig_redirects(hops), rig);
    Rig_sync(rig);
    assert_ptr_equal(rig->hop.token, rig);
    return rig->hop.answer;
}

void Rig_arrive(Rig *rig, const char *url, const char *hops, const char *links) {
    Record record = {.status = 200};
    if (!links)
        record = (Record){.outcome = OUTCOME_SKIPPED, .reason = REASON_DUPLICATE, .status = 301};
    record.redirects = Rig_redirects(hops);
    Rig_settle(rig, url, links, (Result){.record = record});
}

static void copy_record(const Record *record, G_GNUC_UNUSED const void *body,
                        G_GNUC_UNUSED size_t length, void *records) {
    Record *copy = Lab_keep(g_memdup2(record, sizeof *record), g_free);
    const char **texts[] = {&copy->url,     &copy->final_url,     &copy->redirects, &copy->cause,
                            &copy->message, &copy->content_type,  &copy->title,     &copy->data,
                            &copy->etag,    &copy->last_modified, &copy->referrer};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = *texts[i] ? Lab_text("%s", *texts[i]) : NULL;
    g_ptr_array_add(records, copy);
}

GPtrArray *Rig_records(Rig *rig, RecordQuery query, RecordCursor *cursor) {
    GPtrArray *records = Lab_keep(g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    RecordCursor start = {0};
    cursor = cursor ? cursor : &start;
    do {
        GError *error = NULL;
        guint before = records->len, limit = 2 + before;
        StoreReader_records(rig->reader, &query, cursor, limit, copy_record, records, &error);
        assert_no_error(error);
        assert_in_range(records->len - before, 0, limit);
    } while (!cursor->at_end);
    return records;
}

const Record *Rig_record(Rig *rig, const char *url) {
    GPtrArray *records = Rig_records(rig, (RecordQuery){.failure.url = Rig_url(url)}, NULL);
    assert_in_range(records->len, 0, 1);
    return records->len ? records->pdata[0] : NULL;
}

static const char *join(const GPtrArray *things, const char *(*show)(const void *thing)) {
    GString *text = g_string_new("");
    for (guint i = 0; i < things->len; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", show(things->pdata[i]));
    return Lab_keep(g_string_free(text, false), g_free);
}

static const char *show_text(const void *url) {
    return Rig_written(url);
}

static const char *show_url(const void *record) {
    return Rig_written(((const Record *)record)->url);
}

static const char *show_path(const void *data) {
    const Record *record = data;
    return Lab_text("%s=%u%s%s", show_url(record), record->depth, record->referrer ? "<" : "",
                    record->referrer ? Rig_written(record->referrer) : "");
}

static const char *show_change(const void *record) {
    const char *name = Change_name(((const Record *)record)->change);
    return Lab_text("%s=%s", show_url(record), name ? name : "none");
}

const char *Rig_list(Rig *rig, RecordQuery query) {
    return join(Rig_records(rig, query, NULL), show_url);
}

const char *Rig_paths(Rig *rig) {
    return join(Rig_records(rig, (RecordQuery){0}, NULL), show_path);
}

const char *Rig_changes(Rig *rig) {
    return join(Rig_records(rig, (RecordQuery){0}, NULL), show_change);
}

const char *Rig_linked_from(Rig *rig, const char *url) {
    GError *error = NULL;
    g_autoptr(GHashTable) table = StoreReader_linked_from(rig->reader, &error);
    assert_no_error(error);
    const GPtrArray *pages = g_hash_table_lookup(table, GUINT_TO_POINTER(Rig_record(rig, url)->id));
    assert_non_null(pages);
    return join(pages, show_text);
}
