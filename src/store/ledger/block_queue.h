// A host's queue: the numbers of the blocks that may hold its queued URLs, lowest first. A number
// may be stale or repeated. Zeroed memory is an empty queue.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    // New URLs have the highest ids, so nearly all numbers come in rising order. Those are packed
    // like a link list, at a byte or two each.
    uint8_t *run;
    uint32_t start, end, room; // offsets in `run`
    uint32_t taken, last;      // the numbers that come before `start` and before `end`

    uint32_t *heap; // the others
    uint32_t heap_length, heap_room;
} BlockQueue;

void BlockQueue_clear(BlockQueue *queue);
void BlockQueue_push(BlockQueue *queue, uint32_t block);
// False if it is empty.
bool BlockQueue_lowest(const BlockQueue *queue, uint32_t *block);
// Removes the lowest.
void BlockQueue_pop(BlockQueue *queue);
