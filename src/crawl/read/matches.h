// Which of the user's selectors have ever matched, over all readers and runs. Any thread.
#pragma once

#include "page/reader.h"
#include "store/store.h"

typedef struct Matches Matches;

Matches *Matches_new(void);
void Matches_free(Matches *matches);

void Matches_add(Matches *matches, const PageReader *reader);
// Takes in a stored fact, if it is about a selector.
void Matches_learn(Matches *matches, const char *key);
void Matches_save(Matches *matches, Store *store);

// A line for each selector of `current` that was tried and never matched.
GPtrArray *Matches_misses(Matches *matches, const PageReader *current);
