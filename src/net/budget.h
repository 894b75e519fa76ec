// One account for the memory of all bodies, from their first byte until a worker has read them.
// Only the network thread takes from it; any thread may give back.
#pragma once

#include <stdatomic.h>
#include <stddef.h>

typedef struct {
    atomic_size_t used;
    size_t limit;
} Budget;

static inline size_t Budget_room(const Budget *budget) {
    size_t used = atomic_load(&budget->used);
    return used < budget->limit ? budget->limit - used : 0;
}
