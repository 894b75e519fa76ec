#include "page/key_table.h"

#include <glib.h>

enum { FIRST_CAPACITY = 256, LARGEST_KEPT = 16384 };

struct KeySlot {
    uint64_t key;
    uint32_t era;
    uint32_t value;
};

void KeyTable_release(KeyTable *table) {
    g_free(table->slots);
    *table = (KeyTable){0};
}

void KeyTable_empty(KeyTable *table) {
    table->count = 0;
    if (++table->era == 0 || table->capacity > LARGEST_KEPT)
        KeyTable_release(table);
}

// The key's slot, or the free one that it would take.
static KeySlot *find(const KeyTable *table, uint64_t key) {
    // Salted with an address, so that a page cannot choose keys that crowd together.
    uint64_t mixed = (key ^ (uintptr_t)table->slots) * UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ (mixed >> 32)) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t i = mixed >> 32;; i++) {
        KeySlot *slot = &table->slots[i & (table->capacity - 1)];
        if (slot->era != table->era || slot->key == key)
            return slot;
    }
}

static void grow(KeyTable *table) {
    KeyTable old = *table;
    table->capacity = MAX(FIRST_CAPACITY, old.capacity * 4);
    table->slots = g_new0(KeySlot, table->capacity);
    table->era = MAX(old.era, 1);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].era == old.era)
            *find(table, old.slots[i].key) = old.slots[i];
    g_free(old.slots);
}

uint32_t *KeyTable_at(KeyTable *table, uint64_t key) {
    if (table->count * 2 >= table->capacity)
        grow(table);
    KeySlot *slot = find(table, key);
    if (slot->era != table->era) {
        *slot = (KeySlot){.key = key, .era = table->era};
        table->count++;
    }
    return &slot->value;
}

bool KeyTable_add(KeyTable *table, uint64_t key) {
    size_t before = table->count;
    KeyTable_at(table, key);
    return table->count > before;
}

bool KeyTable_has(const KeyTable *table, uint64_t key) {
    return table->count > 0 && find(table, key)->era == table->era;
}
