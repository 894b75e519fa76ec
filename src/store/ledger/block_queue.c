#include "store/ledger/block_queue.h"

#include "store/link_list.h"

void BlockQueue_clear(BlockQueue *queue) {
    g_free(queue->run);
    g_free(queue->heap);
    *queue = (BlockQueue){0};
}

static void extend_run(BlockQueue *queue, uint32_t block) {
    if (queue->room - queue->end < LINK_MAX_BYTES) {
        queue->end -= queue->start;
        if (queue->start > 0)
            memmove(queue->run, queue->run + queue->start, queue->end);
        queue->start = 0;
        queue->room = queue->end + queue->end / 4 + 24;
        queue->run = g_realloc(queue->run, queue->room);
    }
    uint8_t *end = LinkList_put(queue->run + queue->end, queue->last, block);
    queue->end = (uint32_t)(end - queue->run);
    queue->last = block;
}

static void push_heap(BlockQueue *queue, uint32_t block) {
    if (queue->heap_length > 0 && queue->heap[queue->heap_length - 1] == block)
        return;
    if (queue->heap_length == queue->heap_room) {
        queue->heap_room += queue->heap_room / 4 + 6;
        queue->heap = g_renew(uint32_t, queue->heap, queue->heap_room);
    }
    uint32_t at = queue->heap_length++;
    for (; at > 0 && queue->heap[(at - 1) / 2] > block; at = (at - 1) / 2)
        queue->heap[at] = queue->heap[(at - 1) / 2];
    queue->heap[at] = block;
}

void BlockQueue_push(BlockQueue *queue, uint32_t block) {
    if (queue->start == queue->end || block > queue->last)
        extend_run(queue, block);
    else if (block < queue->last)
        push_heap(queue, block);
}

// True, with `run` at its first number, if that is the lowest of all.
static bool run_leads(const BlockQueue *queue, LinkList *run) {
    if (queue->start == queue->end)
        return false;
    *run = (LinkList){queue->run + queue->start, queue->end - queue->start, queue->taken};
    return LinkList_next(run) && (queue->heap_length == 0 || run->id <= queue->heap[0]);
}

bool BlockQueue_lowest(const BlockQueue *queue, uint32_t *block) {
    LinkList run;
    if (run_leads(queue, &run))
        *block = run.id;
    else if (queue->heap_length > 0)
        *block = queue->heap[0];
    else
        return false;
    return true;
}

static void pop_heap(BlockQueue *queue) {
    uint32_t *heap = queue->heap;
    uint32_t moved = heap[--queue->heap_length];
    uint32_t at = 0;
    for (uint32_t child = 1; child < queue->heap_length; child = 2 * at + 1) {
        if (child + 1 < queue->heap_length && heap[child + 1] < heap[child])
            child++;
        if (heap[child] >= moved)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = moved;
}

void BlockQueue_pop(BlockQueue *queue) {
    LinkList run;
    if (run_leads(queue, &run)) {
        queue->start = queue->end - (uint32_t)run.left;
        queue->taken = run.id;
    } else {
        pop_heap(queue);
    }
}
