#include "store/ledger/host_table.h"

static void free_host(void *data) {
    Host *host = data;
    BlockQueue_clear(&host->queue);
    g_free(host);
}

void HostTable_init(HostTable *table, HostLease first_lease) {
    *table = (HostTable){
        .by_id = g_ptr_array_new_with_free_func(free_host),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .first_lease = first_lease,
    };
    for (HostList list = 0; list < HOST_LIST_COUNT; list++)
        table->lists[list] = g_ptr_array_new();
}

void HostTable_clear(HostTable *table) {
    for (HostList list = 0; list < HOST_LIST_COUNT; list++)
        g_ptr_array_unref(table->lists[list]);
    g_hash_table_unref(table->by_name);
    g_ptr_array_unref(table->by_id);
}

static Host *add(HostTable *table, const char *name) {
    size_t size = strlen(name) + 1;
    Host *host = g_malloc0(sizeof(Host) + size);
    memcpy(host->name, name, size);
    host->lease = table->first_lease;
    g_ptr_array_add(table->by_id, host);
    host->id = table->by_id->len;
    g_hash_table_insert(table->by_name, host->name, host);
    return host;
}

Host *HostTable_for_url(HostTable *table, const char *url) {
    const char *start = strstr(url, "://");
    start = start ? start + 3 : url;
    size_t length = strcspn(start, "/\n");
    Host *host = table->recent;
    if (host && strncmp(host->name, start, length) == 0 && !host->name[length])
        return host;
    g_autofree char *name = g_strndup(start, length);
    host = g_hash_table_lookup(table->by_name, name);
    if (!host) {
        host = add(table, name);
        HostTable_list(table, host, HOSTS_UNSAVED);
    }
    return table->recent = host;
}

void HostTable_truncate(HostTable *table, HostId last) {
    for (HostList list = 0; list < HOST_LIST_COUNT; list++) {
        g_autoptr(GPtrArray) hosts = HostTable_take(table, list);
        for (guint i = 0; i < hosts->len; i++)
            if (((Host *)hosts->pdata[i])->id <= last)
                HostTable_list(table, hosts->pdata[i], list);
    }
    for (HostId id = table->by_id->len; id > last; id--) {
        HostTable_set(table, HostTable_get(table, id), 0, HOST_NOT_OURS);
        g_hash_table_remove(table->by_name, HostTable_get(table, id)->name);
        g_ptr_array_remove_index(table->by_id, id - 1);
    }
    table->recent = NULL;
}

void HostTable_list(HostTable *table, Host *host, HostList list) {
    if (!(host->lists & 1U << list))
        g_ptr_array_add(table->lists[list], host);
    host->lists |= 1U << list;
}

GPtrArray *HostTable_take(HostTable *table, HostList list) {
    GPtrArray *hosts = table->lists[list];
    table->lists[list] = g_ptr_array_new();
    for (guint i = 0; i < hosts->len; i++)
        ((Host *)hosts->pdata[i])->lists &= ~(1U << list);
    return hosts;
}

void HostTable_set(HostTable *table, Host *host, uint32_t queued, HostLease lease) {
    table->busy -= host->queued > 0;
    table->busy_ours -= host->queued > 0 && host->lease == HOST_OURS;
    host->queued = queued;
    host->lease = lease;
    table->busy += queued > 0;
    table->busy_ours += queued > 0 && lease == HOST_OURS;
}

void HostTable_changed(HostTable *table, Host *host) {
    HostTable_list(table, host, HOSTS_UNSAVED);
    if (host->lease != HOST_NOT_OURS)
        HostTable_list(table, host, HOSTS_UNTOLD);
}

// With "id + 0", the planner takes the index on turn and not the one on id.
void HostTable_load(HostTable *table, Db *db, uint64_t from) {
    g_autoptr(Rows) rows = Db_query(db,
                                    "SELECT id, name, given, queued, ok, failed, skipped"
                                    " FROM hosts WHERE turn >= ?1 ORDER BY id + 0",
                                    PARAMS(NUMBER(from)));
    while (Rows_next(rows)) {
        const Value *cell = rows->cells;
        Host *host = HostTable_get(table, (HostId)cell[0].number);
        bool known = host != NULL;
        if (!known && (cell[0].number != table->by_id->len + 1 || !cell[1].bytes)) {
            Db_damaged(db);
            return;
        }
        if (!known)
            host = add(table, cell[1].bytes);
        host->given = cell[2].number;
        HostTable_set(table, host, (uint32_t)cell[3].number, host->lease);
        for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            host->outcomes[outcome] = (uint32_t)cell[4 + outcome].number;
        if (host->lease != HOST_NOT_OURS && (known || host->queued > 0))
            HostTable_list(table, host, HOSTS_UNTOLD);
    }
}

void HostTable_save(HostTable *table, Db *db, uint64_t turn) {
    g_autoptr(GPtrArray) hosts = HostTable_take(table, HOSTS_UNSAVED);
    for (guint i = 0; i < hosts->len; i++) {
        const Host *host = hosts->pdata[i];
        Db_run(db,
               "INSERT INTO hosts (id, name, given, queued, ok, failed, skipped, turn)"
               " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (id) DO UPDATE"
               " SET given = ?3, queued = ?4, ok = ?5, failed = ?6, skipped = ?7, turn = ?8",
               PARAMS(NUMBER(host->id), TEXT(host->name), NUMBER(host->given), NUMBER(host->queued),
                      NUMBER(host->outcomes[OUTCOME_OK]), NUMBER(host->outcomes[OUTCOME_FAILED]),
                      NUMBER(host->outcomes[OUTCOME_SKIPPED]), NUMBER(turn)));
    }
}

void HostTable_tell(HostTable *table, StoreNews *news) {
    g_autoptr(GPtrArray) hosts = HostTable_take(table, HOSTS_UNTOLD);
    for (guint i = 0; i < hosts->len; i++) {
        const Host *host = hosts->pdata[i];
        HostNews told = {
            .id = host->id,
            .name = g_string_chunk_insert(news->strings, host->name),
            .lease = host->lease,
            .given = host->given,
            .backlog = host->queued - host->claimed,
        };
        for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            told.outcomes[outcome] = host->outcomes[outcome];
        g_array_append_val(news->hosts, told);
    }
}
