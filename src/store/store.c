#include "store/backend.h"
#include "store/ledger/claims.h"

bool Store_exists(const StorePlace *place) {
    const Backend *backend = StorePlace_backend(place, NULL);
    return backend && backend->exists(place);
}

Store *Store_open(const StorePlace *place, StoreMode mode, GError **error) {
    const Backend *backend = StorePlace_backend(place, error);
    Store *store = backend ? backend->open(place, mode, error) : NULL;
    if (store) {
        store->backend = backend;
        Batch_init(&store->batch);
    }
    return store;
}

static void free_store(Store *store, bool discard) {
    Batch_clear(&store->batch);
    g_free(store->snapshot);
    store->backend->close(store, discard);
}

bool Store_close(Store *store, GError **error) {
    StoreNews *news = Store_sync(store, true, error);
    bool committed = news != NULL;
    StoreNews_discard(news);
    free_store(store, false);
    return committed;
}

void Store_discard(Store *store) {
    free_store(store, true);
}

StoreNews *Store_sync(Store *store, bool durable, GError **error) {
    return store->backend->sync(store, durable, error);
}

static const char *keep(Store *store, const char *text) {
    return Batch_keep(&store->batch, text);
}

static void note(Store *store, Call call) {
    Batch_add(&store->batch, call);
}

void Store_put_fact(Store *store, const char *key, const char *value) {
    note(store, (Call){CALL_PUT_FACT, .fact = {keep(store, key), keep(store, value)}});
}

void Store_give(Store *store, const Found *url, uint64_t position) {
    Found kept = {url->hash, keep(store, url->url), url->traits};
    note(store, (Call){CALL_GIVE, .give = {kept, position}});
}

void Store_limit_depth(Store *store, uint32_t depth) {
    note(store, (Call){CALL_LIMIT_DEPTH, .depth = depth});
}

void Store_want(Store *store, HostId host, uint32_t count) {
    Claims_allow(&store->ledger, host, count);
}

void Store_hop(Store *store, const Claim *claim, const char *redirects, void *token) {
    note(store, (Call){CALL_HOP, claim->id, .hop = {keep(store, redirects), token}});
}

void Store_forget_hops(Store *store, UrlId id) {
    note(store, (Call){.kind = CALL_FORGET_HOPS, .id = id});
}

void Store_settle(Store *store, Result *result) {
    note(store, (Call){CALL_SETTLE, result->claim->id, .result = result});
}

void Store_drop(Store *store, const Claim *claim) {
    note(store, (Call){.kind = CALL_DROP, .id = claim->id});
}

void Store_revise(Store *store, UrlId id, uint64_t sequence, const char *data, uint64_t recipe,
                  uint64_t digest) {
    note(store, (Call){CALL_REVISE, id, .revise = {sequence, recipe, digest, keep(store, data)}});
}

void Store_retry(Store *store, const FailureFilter *filter) {
    FailureFilter kept = *filter;
    kept.cause = keep(store, filter->cause);
    kept.url = keep(store, filter->url);
    note(store, (Call){CALL_RETRY, .filter = kept});
}

void Store_drop_matching(Store *store, GRegex *pattern) {
    note(store, (Call){CALL_DROP_MATCHING, .pattern = g_regex_ref(pattern)});
}

void Store_requeue_all(Store *store) {
    note(store, (Call){.kind = CALL_REQUEUE_ALL});
}

void Store_drop_bodies(Store *store) {
    note(store, (Call){CALL_DROP_BODIES, .sql = store->backend->drop_bodies});
}

void Store_begin_refresh(Store *store) {
    note(store, (Call){.kind = CALL_BEGIN_REFRESH});
}

void Store_end_refresh(Store *store) {
    note(store, (Call){.kind = CALL_END_REFRESH});
}

void Store_yield(Store *store, HostId host) {
    note(store, (Call){.kind = CALL_YIELD, .id = host});
}

void Store_publish(Store *store, const char *snapshot) {
    g_free(store->snapshot);
    store->snapshot = g_strdup(snapshot);
}
