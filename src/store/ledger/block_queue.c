#include "store/ledger/block_queue.h"

#include <glib.h>

void BlockQueue_clear(BlockQueue *queue) {
    g_free(queue->heap);
    *queue = (BlockQueue){0};
}

void BlockQueue_push(BlockQueue *queue, uint32_t block) {
    // New URLs have the highest ids, so their block, if it is here, is the last.
    if (queue->length > 0 && queue->heap[queue->length - 1] == block)
        return;
    if (queue->length == queue->room) {
        queue->room += queue->room / 4 + 6;
        queue->heap = g_renew(uint32_t, queue->heap, queue->room);
    }
    uint32_t at = queue->length++;
    for (; at > 0 && queue->heap[(at - 1) / 2] > block; at = (at - 1) / 2)
        queue->heap[at] = queue->heap[(at - 1) / 2];
    queue->heap[at] = block;
}

void BlockQueue_pop(BlockQueue *queue) {
    uint32_t *heap = queue->heap;
    uint32_t moved = heap[--queue->length];
    uint32_t at = 0;
    for (uint32_t child = 1; child < queue->length; child = 2 * at + 1) {
        if (child + 1 < queue->length && heap[child + 1] < heap[child])
            child++;
        if (heap[child] >= moved)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = moved;
}
