// Passes over the markup that a scan would ignore, 64 bytes at a time, so that only the rest has
// to be tokenized. Any thread, once a Sought is filled.
#pragma once

#include "page/html/tags.h"

// What to stop at, as a set of the three bytes after "<", by the low five bits of each.
typedef struct {
    uint32_t third[32][32];
} Sought;

// Adds comments, and the start and end tags with any of the given TagTraits.
void Sought_add(Sought *sought, unsigned start_traits, unsigned end_traits);

// The source starts in the data state. Returns a place in it that is in the data state too, with
// nothing sought before it.
const char *Html_skim(Slice source, const Sought *sought);
