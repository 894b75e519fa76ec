#include "store/ledger/rewind.h"

#include "store/ledger/claims.h"

Mark Rewind_mark(const Ledger *ledger) {
    return (Mark){ledger->urls.last, ledger->hosts.by_id->len};
}

void Rewind_news(Ledger *ledger, StoreNews *news) {
    for (guint i = 0; i < ledger->granted->len; i++) {
        UrlId id = g_array_index(ledger->granted, UrlId, i);
        Ledger_host(ledger, id)->allowance++;
        Ledger_move(ledger, id, URL_QUEUED);
        g_hash_table_remove(ledger->holds, GUINT_TO_POINTER(id));
    }
    g_array_set_size(ledger->granted, 0);
    while (news->claims->len > 0)
        g_free(g_ptr_array_steal_index(news->claims, news->claims->len - 1));
    for (guint i = 0; i < news->hosts->len; i++) {
        Host *host = HostTable_get(&ledger->hosts, g_array_index(news->hosts, HostNews, i).id);
        HostTable_list(&ledger->hosts, host, HOSTS_UNTOLD);
    }
    g_array_set_size(news->hosts, 0);
}

static void forget_covers(G_GNUC_UNUSED void *id, void *data, void *last_url) {
    GArray *covers = ((Hold *)data)->covers;
    for (guint i = covers ? covers->len : 0; i > 0; i--)
        if (g_array_index(covers, Cover, i - 1).id > GPOINTER_TO_UINT(last_url))
            g_array_remove_index(covers, i - 1);
}

void Rewind_forget(Ledger *ledger, Mark mark) {
    while (ledger->ended->len > 0) {
        Hold *hold = g_ptr_array_steal_index(ledger->ended, ledger->ended->len - 1);
        g_hash_table_insert(ledger->holds, GUINT_TO_POINTER(hold->id), hold);
    }
    g_hash_table_foreach(ledger->holds, forget_covers, GUINT_TO_POINTER(mark.last_url));
    g_array_set_size(ledger->to_spread, 0);
    UrlTable_clear(&ledger->urls);
    UrlTable_init(&ledger->urls);

    HostTable *hosts = &ledger->hosts;
    HostTable_truncate(hosts, mark.last_host);
    g_ptr_array_unref(HostTable_take(hosts, HOSTS_UNSAVED));
    g_ptr_array_unref(HostTable_take(hosts, HOSTS_YIELDED));
    for (HostId id = 1; id <= mark.last_host; id++) {
        HostTable_get(hosts, id)->claimed = 0;
        BlockQueue_clear(&HostTable_get(hosts, id)->queue);
    }
}

static gboolean reclaim_or_end(G_GNUC_UNUSED void *id, void *data, void *context) {
    const Hold *hold = data;
    Ledger *ledger = context;
    const Node *node = Ledger_node(ledger, hold->id);
    bool good = node->state == URL_QUEUED && node->host == hold->host &&
                Ledger_host(ledger, hold->id)->lease != HOST_NOT_OURS;
    if (good)
        Ledger_move(ledger, hold->id, URL_CLAIMED);
    return !good;
}

void Rewind_reclaim(Ledger *ledger) {
    g_hash_table_foreach_remove(ledger->holds, reclaim_or_end, ledger);
}
