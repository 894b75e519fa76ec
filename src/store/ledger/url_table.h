// Every known URL's node, by id and by hash, at about 22 bytes a URL. A node never moves.
#pragma once

#include "store/db.h"
#include "store/node.h"

enum { SEGMENT_NODES = 1 << 16 };

typedef struct {
    GPtrArray *segments; // of SEGMENT_NODES nodes each
    UrlId last;          // the highest id

    // Open addressing. A slot holds an id and, in the bits that ids do not need yet, part of its
    // hash, so that a probe seldom looks at the wrong node.
    uint32_t *slots;
    size_t slot_count;
    uint32_t id_mask;
    UrlId indexed; // ids up to here have a slot

    GArray *changed_blocks; // their numbers
    GArray *block_changed;  // a bool for each block
} UrlTable;

void UrlTable_init(UrlTable *table);
void UrlTable_clear(UrlTable *table);

static inline Node *UrlTable_node(const UrlTable *table, UrlId id) {
    return (Node *)table->segments->pdata[id / SEGMENT_NODES] + id % SEGMENT_NODES;
}

static inline size_t UrlTable_home(const UrlTable *table, uint64_t hash) {
    return (size_t)((hash >> 32) * table->slot_count >> 32);
}

// Starts loading what a later find will need.
static inline void UrlTable_expect(const UrlTable *table, uint64_t hash) {
    __builtin_prefetch(&table->slots[UrlTable_home(table, hash)]);
}

// 0 if there is none.
static inline UrlId UrlTable_find(const UrlTable *table, uint64_t hash) {
    for (size_t at = UrlTable_home(table, hash); table->slots[at];) {
        uint32_t slot = table->slots[at];
        UrlId id = slot & table->id_mask;
        if ((slot ^ (uint32_t)hash) <= table->id_mask && UrlTable_node(table, id)->hash == hash)
            return id;
        if (++at == table->slot_count)
            at = 0;
    }
    return 0;
}

// Adds a blank node, which cannot be found until UrlTable_index.
UrlId UrlTable_append(UrlTable *table);
void UrlTable_index(UrlTable *table);

// The node, noted as changed.
Node *UrlTable_edit(UrlTable *table, UrlId id);
// Writes the blocks that hold changed nodes.
void UrlTable_save(UrlTable *table, Db *db, uint64_t turn);
