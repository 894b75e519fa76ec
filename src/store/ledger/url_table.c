#include "store/ledger/url_table.h"

enum { FIRST_SLOTS = 1024, SPARE_SLOTS = 1 << 20, LOOK_AHEAD = 16 };

// The nodes hold every hash, so the old slots can go first: growing never needs room for both.
static void make_slots(UrlTable *table, size_t count) {
    g_free(table->slots);
    table->slot_count = MIN(count, UINT32_MAX);
    table->slots = g_new0(uint32_t, table->slot_count);
    table->id_mask = (uint32_t)((UINT64_C(1) << g_bit_storage(table->slot_count)) - 1);
    table->indexed = 0;
}

void UrlTable_init(UrlTable *table) {
    *table = (UrlTable){
        .segments = g_ptr_array_new_with_free_func(g_free),
        .changed_blocks = g_array_new(false, false, sizeof(uint32_t)),
        .block_changed = g_array_new(false, true, sizeof(bool)),
    };
    g_ptr_array_add(table->segments, g_new0(Node, SEGMENT_NODES));
    make_slots(table, FIRST_SLOTS);
}

void UrlTable_clear(UrlTable *table) {
    g_ptr_array_unref(table->segments);
    g_array_unref(table->changed_blocks);
    g_array_unref(table->block_changed);
    g_free(table->slots);
}

UrlId UrlTable_append(UrlTable *table) {
    if (++table->last % SEGMENT_NODES == 0)
        g_ptr_array_add(table->segments, g_new0(Node, SEGMENT_NODES));
    return table->last;
}

void UrlTable_index(UrlTable *table) {
    if (table->last > table->slot_count / 8 * 7) // small tables can afford to be roomy
        make_slots(table, table->last + MAX((size_t)table->last / 5 * 2,
                                            MIN(3 * (size_t)table->last, SPARE_SLOTS)));
    while (table->indexed < table->last) {
        UrlId id = ++table->indexed;
        if (table->last - id >= LOOK_AHEAD)
            UrlTable_expect(table, UrlTable_node(table, id + LOOK_AHEAD)->hash);
        uint64_t hash = UrlTable_node(table, id)->hash;
        size_t at = UrlTable_home(table, hash);
        while (table->slots[at])
            if (++at == table->slot_count)
                at = 0;
        table->slots[at] = ((uint32_t)hash & ~table->id_mask) | id;
    }
}

Node *UrlTable_edit(UrlTable *table, UrlId id) {
    uint32_t block = id / BLOCK_NODES;
    if (block >= table->block_changed->len)
        g_array_set_size(table->block_changed, block + 1);
    bool *changed = &g_array_index(table->block_changed, bool, block);
    if (!*changed)
        g_array_append_val(table->changed_blocks, block);
    *changed = true;
    return UrlTable_node(table, id);
}

void UrlTable_save(UrlTable *table, Db *db, uint64_t turn) {
    for (guint i = 0; i < table->changed_blocks->len; i++) {
        uint32_t block = g_array_index(table->changed_blocks, uint32_t, i);
        g_array_index(table->block_changed, bool, block) = false;
        UrlId first = block * BLOCK_NODES;
        uint32_t count = MIN(BLOCK_NODES, table->last - first + 1);
        uint8_t nodes[BLOCK_NODES][NODE_BYTES];
        for (uint32_t at = 0; at < count; at++)
            Node_encode(UrlTable_node(table, first + at), nodes[at]);
        Db_run(db,
               "INSERT INTO blocks VALUES (?1, ?2, ?3) ON CONFLICT (id)"
               " DO UPDATE SET turn = excluded.turn, nodes = excluded.nodes",
               PARAMS(NUMBER(block), NUMBER(turn), BLOB(nodes, count * NODE_BYTES)));
    }
    g_array_set_size(table->changed_blocks, 0);
}
