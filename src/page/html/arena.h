// Memory for one page: taken by moving a pointer, and released all at once. An arena starts as
// zeros and belongs to one thread.
#pragma once

#include "page/html/bytes.h"

// AddressSanitizer is told which bytes are taken, and gets a gap after each piece.
#if defined(__SANITIZE_ADDRESS__) || g_macro__has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP = 8 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { ARENA_GAP = 0 };
#endif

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
    size_t step = (size + ARENA_GAP + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (G_UNLIKELY(step >= arena->room))
        Arena_extend(arena, step);
    void *taken = arena->next;
    arena->next += step;
    arena->room -= step;
    ASAN_UNPOISON_MEMORY_REGION(taken, size);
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
