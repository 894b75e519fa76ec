#include "store/ledger/ledger.h"

#include "store/ledger/claims.h"

// The index of URLs needs some empty slots, and has fewer than 2^32.
#define MAX_URLS UINT32_C(4000000000)

void Ledger_init(Ledger *ledger, Db *db, void (*try_lease)(Ledger *ledger, Host *host)) {
    *ledger = (Ledger){
        .db = db,
        .holds = g_hash_table_new_full(NULL, NULL, NULL, Hold_free),
        .ended = g_ptr_array_new_with_free_func(Hold_free),
        .granted = g_array_new(false, false, sizeof(UrlId)),
        .to_spread = g_array_new(false, false, sizeof(UrlId)),
        .link_list = g_byte_array_new(),
        .try_lease = try_lease,
    };
    UrlTable_init(&ledger->urls);
    HostTable_init(&ledger->hosts, try_lease ? HOST_NOT_OURS : HOST_OURS);
}

void Ledger_clear(Ledger *ledger) {
    UrlTable_clear(&ledger->urls);
    HostTable_clear(&ledger->hosts);
    g_hash_table_unref(ledger->holds);
    g_ptr_array_unref(ledger->ended);
    g_array_unref(ledger->granted);
    g_array_unref(ledger->to_spread);
    g_byte_array_unref(ledger->link_list);
}

static void enqueue(Ledger *ledger, Host *host, UrlId id) {
    BlockQueue_push(&host->queue, id / BLOCK_NODES);
    if (host->allowance > 0)
        HostTable_list(&ledger->hosts, host, HOSTS_READY);
}

static bool load_node(Ledger *ledger, UrlId id, Node stored) {
    Host *host = HostTable_get(&ledger->hosts, stored.host);
    if (stored.state > URL_COVERED || (stored.state != URL_COVERED && !host))
        return false;
    if (id > ledger->urls.last && UrlTable_append(&ledger->urls) != id)
        return false;
    Node *node = Ledger_node(ledger, id);
    bool queued = stored.state == URL_QUEUED;
    bool same_queue = queued && node->host == stored.host;
    if (node->state == URL_CLAIMED && same_queue) {
        stored.state = URL_CLAIMED;
    } else if (node->state == URL_CLAIMED) { // another worker dropped or parked it
        Ledger_host(ledger, id)->claimed--;
        g_hash_table_remove(ledger->holds, GUINT_TO_POINTER(id));
    }
    if (stored.state == URL_QUEUED && !(same_queue && node->state == URL_QUEUED))
        enqueue(ledger, host, id);
    *node = stored;
    return true;
}

// Blocks come in parts, so that no driver holds a large crawl's rows all at once.
enum { PART = 16384 };

// With "id + 0", the planner takes the index on turn and not the one on id.
static Rows *query_blocks(Db *db, uint64_t from, int64_t after) {
    return Db_query(db,
                    from == 0 ? "SELECT id, nodes FROM blocks WHERE id > ?1 ORDER BY id LIMIT ?2"
                              : "SELECT id, nodes FROM blocks WHERE turn >= ?3 AND id + 0 > ?1"
                                " ORDER BY id + 0 LIMIT ?2",
                    PARAMS(NUMBER(after), NUMBER(PART), NUMBER(from)));
}

// Frees the rows, and returns those of the next part, or NULL.
static Rows *load_blocks(Ledger *ledger, Rows *rows, uint64_t from) {
    int64_t block = 0, count = 0;
    for (; Rows_next(rows); count++) {
        block = rows->cells[0].number;
        const Value *nodes = &rows->cells[1];
        for (size_t at = block == 0; at < nodes->length / NODE_BYTES; at++) {
            UrlId id = (UrlId)((uint64_t)block * BLOCK_NODES + at);
            if (!load_node(ledger, id, Node_decode(nodes->bytes + at * NODE_BYTES)))
                Db_damaged(ledger->db);
        }
    }
    Rows_free(rows);
    return count == PART ? query_blocks(ledger->db, from, block) : NULL;
}

void Ledger_load(Ledger *ledger, uint64_t from) {
    Rows *counter_rows = Counters_query(ledger->db);
    Rows *blocks = query_blocks(ledger->db, from, -1);
    HostTable_load(&ledger->hosts, ledger->db, from);
    while (blocks)
        blocks = load_blocks(ledger, blocks, from);
    UrlTable_index(&ledger->urls);
    Counters counters = Counters_read(counter_rows);
    if (!ledger->db->fault)
        ledger->counters = ledger->stored = counters;
}

void Ledger_save(Ledger *ledger) {
    UrlTable_save(&ledger->urls, ledger->db, ledger->counters.turn);
    HostTable_save(&ledger->hosts, ledger->db, ledger->counters.turn);
    Counters_save(&ledger->counters, &ledger->stored, ledger->db);
    ledger->stored = ledger->counters;
}

bool Ledger_check_id(Ledger *ledger, int64_t id) {
    bool known = id >= 1 && id <= ledger->urls.last;
    if (!known)
        Db_damaged(ledger->db);
    return known;
}

UrlId Ledger_add(Ledger *ledger, uint64_t hash, const char *url, UrlId referrer, int64_t position) {
    UrlId id = UrlTable_append(&ledger->urls);
    if (id > MAX_URLS)
        Db_fail(ledger->db, ERROR_FAILURE, "a crawl holds at most %u URLs", MAX_URLS);
    *UrlTable_edit(&ledger->urls, id) = (Node){
        .hash = hash,
        .host = HostTable_for_url(&ledger->hosts, url)->id,
        .depth = DEPTH_UNREACHED,
    };
    UrlTable_index(&ledger->urls);
    Db_run(ledger->db, "INSERT INTO urls (id, url, referrer, position) VALUES (?1, ?2, ?3, ?4)",
           PARAMS(NUMBER(id), TEXT(url), NUMBER_IF(referrer, referrer),
                  NUMBER_IF(position >= 0, position)));
    return id;
}

static bool counts_as_queued(UrlState state) {
    return state == URL_QUEUED || state == URL_CLAIMED;
}

void Ledger_move(Ledger *ledger, UrlId id, UrlState state) {
    Node *node = Ledger_node(ledger, id);
    UrlState old = node->state;
    if (state == old)
        return;
    node->state = state & 7;
    bool was_queued = counts_as_queued(old), is_queued = counts_as_queued(state);
    if (!was_queued || !is_queued) // a claim is not stored
        UrlTable_edit(&ledger->urls, id);
    if (!was_queued && !is_queued)
        return;

    Host *host = Ledger_host(ledger, id);
    if (was_queued != is_queued) {
        HostTable_set(&ledger->hosts, host, host->queued + is_queued - was_queued, host->lease);
        ledger->counters.totals.queued = ledger->counters.totals.queued + is_queued - was_queued;
        HostTable_changed(&ledger->hosts, host);
    } else {
        HostTable_list(&ledger->hosts, host, HOSTS_UNTOLD);
    }
    host->claimed = host->claimed + (state == URL_CLAIMED) - (old == URL_CLAIMED);
    if (state == URL_QUEUED)
        enqueue(ledger, host, id);
}

void Ledger_admit(Ledger *ledger, UrlId id) {
    uint64_t park_depth = ledger->counters.park_depth;
    bool near = Ledger_node(ledger, id)->depth < (park_depth ? park_depth : DEPTH_UNREACHED);
    Ledger_move(ledger, id, near ? URL_QUEUED : URL_PARKED);
}

void Ledger_rehost(Ledger *ledger, UrlId id, const Host *host) {
    Ledger_move(ledger, id, URL_PARKED);
    UrlTable_edit(&ledger->urls, id)->host = host->id;
}

void Ledger_mark_given(Ledger *ledger, Host *host) {
    if (host->given)
        return;
    host->given = true;
    ledger->counters.totals.given_hosts++;
    HostTable_changed(&ledger->hosts, host);
}
