// Memory for one page: taken by moving a pointer, and released all at once. An arena starts as
// zeros and belongs to one thread.
#pragma once

#include "page/html/bytes.h"

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    char *next;
    size_t room;
    ArenaChunk *used;
    ArenaChunk *spare;
} Arena;

// Ends the life of all that was taken. The system gets back whatever an ordinary page won't need.
void Arena_reset(Arena *arena);
void Arena_free(Arena *arena);

void Arena_extend(Arena *arena, size_t size);

ALWAYS_INLINE void *Arena_take(Arena *arena, size_t size) {
    size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (G_UNLIKELY(size >= arena->room))
        Arena_extend(arena, size);
    void *taken = arena->next;
    arena->next += size;
    arena->room -= size;
    return taken;
}

// A copy that ends in NUL.
ALWAYS_INLINE char *Arena_string(Arena *arena, Slice text) {
    size_t length = Slice_length(text);
    char *copy = Arena_take(arena, length + 1);
    memcpy(copy, text.start, length);
    copy[length] = '\0';
    return copy;
}

// Returns a larger copy of a full array, which may be NULL with a capacity of 0.
void *Arena_grow(Arena *arena, const void *items, size_t *capacity, size_t item_size);
