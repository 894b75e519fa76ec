#include "page/html/arena.h"

#include <sys/mman.h>

enum { CHUNK_SIZE = 1 << 20, CHUNKS_KEPT = 16 };

// Chunks are mapped because malloc would keep a huge page's memory after it was freed.
struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
};

static ArenaChunk *map_chunk(size_t size) {
    ArenaChunk *chunk =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (chunk == MAP_FAILED)
        g_error("out of memory while reading a page");
    chunk->size = size;
    return chunk;
}

void Arena_extend(Arena *arena, size_t size) {
    ArenaChunk *chunk = arena->spare;
    size += sizeof *chunk;
    if (chunk && size <= CHUNK_SIZE)
        arena->spare = chunk->next;
    else
        chunk = map_chunk(MAX(size, CHUNK_SIZE));
    chunk->next = arena->used;
    arena->used = chunk;
    arena->next = (char *)(chunk + 1);
    arena->room = chunk->size - sizeof *chunk;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->room);
}

static void release(Arena *arena, size_t kept) {
    ArenaChunk *lists[] = {arena->used, arena->spare};
    *arena = (Arena){0};
    ArenaChunk **tail = &arena->spare;
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (ArenaChunk *chunk = lists[i], *next; chunk; chunk = next) {
            next = chunk->next;
            if (kept > 0 && chunk->size == CHUNK_SIZE) {
                kept--;
                *tail = chunk;
                tail = &chunk->next;
            } else {
                ASAN_UNPOISON_MEMORY_REGION(chunk, chunk->size);
                munmap(chunk, chunk->size);
            }
        }
    }
    *tail = NULL;
}

void Arena_reset(Arena *arena) {
    release(arena, CHUNKS_KEPT);
}

void Arena_free(Arena *arena) {
    release(arena, 0);
}

void *Arena_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size) {
    size_t size = *capacity * item_size;
    *capacity = MAX(*capacity * 2, 64);
    void *grown = Arena_take(arena, *capacity * item_size);
    return items ? memcpy(grown, items, size) : grown;
}
