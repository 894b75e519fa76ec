#include "store/backend.h"
#include "store/ledger/claims.h"

StoreNews *StoreNews_new(void) {
    StoreNews *news = g_new(StoreNews, 1);
    *news = (StoreNews){
        .hosts = g_array_new(false, false, sizeof(HostNews)),
        .claims = g_ptr_array_new(),
        .hops = g_array_new(false, false, sizeof(HopNews)),
        .facts = g_array_new(false, false, sizeof(Fact)),
        .commands = g_ptr_array_new(),
        .strings = g_string_chunk_new(256),
        .leased_until = NEVER,
    };
    return news;
}

void StoreNews_free(StoreNews *news) {
    if (!news)
        return;
    g_array_unref(news->hosts);
    g_ptr_array_unref(news->claims);
    g_array_unref(news->hops);
    g_array_unref(news->facts);
    g_ptr_array_unref(news->commands);
    g_string_chunk_free(news->strings);
    g_free(news);
}

void StoreNews_discard(StoreNews *news) {
    if (news)
        g_ptr_array_set_free_func(news->claims, g_free);
    StoreNews_free(news);
}

void StoreNews_complete(StoreNews *news, Ledger *ledger) {
    if (!ledger->db->fault)
        Claims_grant(ledger, news);
    HostTable_tell(&ledger->hosts, news);
    news->totals = ledger->counters.totals;
}
