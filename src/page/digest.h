// A hash of an HTML page's title and visible text, taken from its tokens, since a crawl wants it
// for every page and a tree costs several times more. Its values are stored, so it must never
// change. It belongs to one thread.
#pragma once

#include "page/html/arena.h"

// A zeroed digester is ready.
typedef struct {
    Arena arena;
    char *words;
    size_t capacity;
} Digester;

void Digester_release(Digester *digester);

uint64_t Digester_hash(Digester *digester, const char *html, size_t length);
