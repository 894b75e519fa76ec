// A host's queue: the numbers of the blocks that may hold its queued URLs, lowest first. A number
// may be stale or repeated. Zeroed memory is an empty queue.
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t *heap;
    uint32_t length, room;
} BlockQueue;

void BlockQueue_clear(BlockQueue *queue);
void BlockQueue_push(BlockQueue *queue, uint32_t block);
// Removes heap[0], the lowest.
void BlockQueue_pop(BlockQueue *queue);
