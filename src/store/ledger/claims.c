#include "store/ledger/claims.h"

#include "store/ledger/hops.h"

static void clear_cover(void *cover) {
    g_free(((Cover *)cover)->url);
}

void Hold_free(void *data) {
    Hold *hold = data;
    if (hold->covers)
        g_array_unref(hold->covers);
    g_free(hold->earlier);
    g_free(hold);
}

void Hold_add_cover(Hold *hold, UrlId id, const char *url, bool fresh) {
    if (!hold->covers) {
        hold->covers = g_array_new(false, false, sizeof(Cover));
        g_array_set_clear_func(hold->covers, clear_cover);
    }
    Cover cover = {id, fresh, g_strdup(url)};
    g_array_append_val(hold->covers, cover);
}

static Hold *hold_of(const Ledger *ledger, int64_t id) {
    return g_hash_table_lookup(ledger->holds, GUINT_TO_POINTER(id));
}

static bool is_lost(const Ledger *ledger, HostId id) {
    const Host *host = HostTable_get(&ledger->hosts, id);
    return host && host->lease == HOST_NOT_OURS;
}

static bool is_void(const Ledger *ledger, const Hold *hold) {
    return ledger->lost_leases && (is_lost(ledger, hold->host) || is_lost(ledger, hold->visiting));
}

Hold *Claims_find(const Ledger *ledger, UrlId id) {
    Hold *hold = hold_of(ledger, id);
    return hold && !is_void(ledger, hold) ? hold : NULL;
}

void Claims_end(Ledger *ledger, Hold *hold, UrlState state) {
    Ledger_move(ledger, hold->id, state);
    g_hash_table_steal(ledger->holds, GUINT_TO_POINTER(hold->id));
    if (ledger->try_lease) // a shared crawl's commit may have to be made again
        g_ptr_array_add(ledger->ended, hold);
    else
        Hold_free(hold);
}

void Claims_allow(Ledger *ledger, HostId id, uint32_t count) {
    Host *host = HostTable_get(&ledger->hosts, id);
    if (!host || host->lease == HOST_NOT_OURS)
        return;
    host->allowance += MIN(count, UINT32_MAX - host->allowance);
    if (host->queued > host->claimed)
        HostTable_list(&ledger->hosts, host, HOSTS_READY);
}

static void pick(Ledger *ledger, Host *host, GArray *picked) {
    for (uint32_t block; host->allowance > 0 && BlockQueue_lowest(&host->queue, &block);) {
        UrlId id = block * BLOCK_NODES;
        const Node *node = Ledger_node(ledger, id);
        for (UrlId end = id + BLOCK_NODES; id < end; id++, node++) {
            if (node->host != host->id || node->state != URL_QUEUED)
                continue;
            if (host->allowance == 0)
                return;
            host->allowance--;
            Ledger_move(ledger, id, URL_CLAIMED);
            Hold *hold = g_new0(Hold, 1);
            hold->id = id;
            hold->host = host->id;
            hold->traits = node->traits;
            g_hash_table_insert(ledger->holds, GUINT_TO_POINTER(id), hold);
            g_array_append_val(picked, id);
        }
        BlockQueue_pop(&host->queue);
    }
}

static void load_earlier(Ledger *ledger, const GArray *ids) {
    g_autoptr(Rows) rows =
        Db_query_each(ledger->db, "SELECT " EARLIER_COLUMNS " FROM results r WHERE r.id = ?1",
                      (const UrlId *)ids->data, ids->len);
    while (Rows_next(rows))
        hold_of(ledger, rows->cells[0].number)->earlier = Earlier_new(rows);
}

static void load_covers(Ledger *ledger, const GArray *ids) {
    g_autoptr(Rows) rows =
        Db_query_each(ledger->db, SQL_ALIASES_OF, (const UrlId *)ids->data, ids->len);
    while (Rows_next(rows)) {
        const Value *cell = rows->cells;
        if (Ledger_check_id(ledger, cell[1].number) && cell[2].bytes)
            Hold_add_cover(hold_of(ledger, cell[0].number), (UrlId)cell[1].number, cell[2].bytes,
                           false);
    }
}

static void load_pasts(Ledger *ledger, const GArray *picked) {
    g_autoptr(GArray) recorded = g_array_new(false, false, sizeof(UrlId));
    g_autoptr(GArray) covering = g_array_new(false, false, sizeof(UrlId));
    for (guint i = 0; i < picked->len; i++) {
        UrlId id = g_array_index(picked, UrlId, i);
        if (Ledger_node(ledger, id)->recorded)
            g_array_append_val(recorded, id);
        if (Ledger_node(ledger, id)->covering)
            g_array_append_val(covering, id);
    }
    load_earlier(ledger, recorded);
    load_covers(ledger, covering);
}

// One allocation with its strings.
static Claim *copy_claim(Claim claim) {
    const char **texts[] = {&claim.url, &claim.redirects, &claim.etag, &claim.last_modified};
    size_t size = sizeof(Claim);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        size += *texts[i] ? strlen(*texts[i]) + 1 : 0;
    Claim *copy = g_malloc(size);
    char *end = (char *)(copy + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const char *text = *texts[i];
        if (text) {
            *texts[i] = end;
            end = stpcpy(end, text) + 1;
        }
    }
    *copy = claim;
    return copy;
}

static Claim *make_claim(Ledger *ledger, UrlId id, const char *url, const char *begun) {
    const Node *node = Ledger_node(ledger, id);
    Hold *hold = hold_of(ledger, id);
    Claim claim = {.id = id,
                   .host = node->host,
                   .depth = node->depth,
                   .traits = node->traits,
                   .url = url,
                   .redirects = begun};
    if (begun)
        hold->home = HostTable_for_url(&ledger->hosts, url)->id;
    if (hold->earlier && Earlier_may_stand(hold->earlier, ledger->counters.pass, node->traits)) {
        claim.etag = hold->earlier->etag;
        claim.last_modified = hold->earlier->last_modified;
    }
    return copy_claim(claim);
}

void Claims_grant(Ledger *ledger, StoreNews *news) {
    Claims_end_void(ledger);
    g_autoptr(GPtrArray) ready = HostTable_take(&ledger->hosts, HOSTS_READY);
    GArray *picked = g_array_set_size(ledger->granted, 0);
    for (guint i = 0; i < ready->len; i++)
        if (((Host *)ready->pdata[i])->lease == HOST_OURS)
            pick(ledger, ready->pdata[i], picked);
    if (picked->len == 0)
        return;
    load_pasts(ledger, picked);
    g_autoptr(Rows) rows = Db_query_each(ledger->db, "SELECT url, begun FROM urls WHERE id = ?1",
                                         (const UrlId *)picked->data, picked->len);
    for (guint i = 0; i < picked->len; i++) {
        if (Rows_next(rows) && rows->cells[0].bytes)
            g_ptr_array_add(news->claims, make_claim(ledger, g_array_index(picked, UrlId, i),
                                                     rows->cells[0].bytes, rows->cells[1].bytes));
        else
            Db_damaged(ledger->db);
    }
}

void Claims_set_lease(Ledger *ledger, Host *host, HostLease lease) {
    HostTable_set(&ledger->hosts, host, host->queued, lease);
    HostTable_list(&ledger->hosts, host, HOSTS_UNTOLD);
    HostTable_list(&ledger->hosts, host, HOSTS_READY);
    if (lease != HOST_NOT_OURS)
        return;
    host->allowance = 0;
    ledger->lost_leases = true;
}

void Claims_end_void(Ledger *ledger) {
    g_autoptr(GList) holds = ledger->lost_leases ? g_hash_table_get_values(ledger->holds) : NULL;
    for (GList *each = holds; each; each = each->next)
        if (is_void(ledger, each->data))
            Claims_end(ledger, each->data, URL_QUEUED);
    ledger->lost_leases = false;
}

void Claims_yield(Ledger *ledger, HostId id) {
    Host *host = HostTable_get(&ledger->hosts, id);
    if (!host || host->lease != HOST_WANTED)
        return;
    Claims_set_lease(ledger, host, HOST_NOT_OURS);
    HostTable_list(&ledger->hosts, host, HOSTS_YIELDED);
}
