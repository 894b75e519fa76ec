// A map from 64-bit keys (hashes or addresses) to numbers that is emptied in constant time, for
// work that starts afresh on every page. A zeroed table is empty. It belongs to one thread.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct KeySlot KeySlot;

typedef struct {
    KeySlot *slots;
    size_t capacity; // a power of two
    size_t count;
    uint32_t era; // slots of earlier eras are free
} KeyTable;

void KeyTable_empty(KeyTable *table);
void KeyTable_release(KeyTable *table);

// The key's value, which starts as 0. The pointer lasts until the table's next call.
uint32_t *KeyTable_at(KeyTable *table, uint64_t key);

// For a table used as a set. False if the key was there already.
bool KeyTable_add(KeyTable *table, uint64_t key);
bool KeyTable_has(const KeyTable *table, uint64_t key);
