// Finds the bytes that matter to markup, 64 at a time. Private to the passes that skim.
#pragma once

#include "page/html/skim.h"

enum { BLOCK = 64, OPENING = 3, LOW_BITS = 31 };

// Bit n stands for byte n of a block.
typedef struct {
    uint64_t opens, closes, equals, spaces, quotes[2];
} Marks;

ALWAYS_INLINE Marks marks_at(const char *at) {
    Marks marks = {0};
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK; i += BYTES) {
        Bytes bytes = Bytes_load(at + i, at + BLOCK);
        marks.opens |= (uint64_t)Matches_bits(bytes == '<') << i;
        marks.closes |= (uint64_t)Matches_bits(bytes == '>') << i;
        marks.equals |= (uint64_t)Matches_bits(bytes == '=') << i;
        marks.spaces |= (uint64_t)Matches_bits(bytes <= ' ') << i;
        marks.quotes[0] |= (uint64_t)Matches_bits(bytes == '"') << i;
        marks.quotes[1] |= (uint64_t)Matches_bits(bytes == '\'') << i;
    }
    return marks;
}

// Marks each byte that follows a marked one. `carry` passes from block to block.
ALWAYS_INLINE uint64_t following(uint64_t marks, uint64_t *carry) {
    uint64_t shifted = marks << 1 | *carry;
    *carry = marks >> (BLOCK - 1);
    return shifted;
}

// Marks the first stop after each start, which is itself a stop: an addition's carry runs to it.
ALWAYS_INLINE uint64_t next_stops(uint64_t starts, uint64_t stops, uint64_t *carry) {
    uint64_t sum, addend = following(starts, carry);
    *carry |= __builtin_add_overflow(~stops, addend, &sum);
    return sum & stops;
}

// Marks at least the first "<" that opens something sought.
ALWAYS_INLINE uint64_t first_sought(const char *at, uint64_t opens, const Sought *sought) {
    for (; opens; opens &= opens - 1) {
        const char *next = at + __builtin_ctzll(opens) + 1;
        if (sought->third[next[0] & LOW_BITS][next[1] & LOW_BITS] >> (next[2] & LOW_BITS) & 1)
            break;
    }
    return opens;
}

// What one block tells the next about an attribute's value.
typedef struct {
    uint64_t after_equals, in_value[2];
} Quoting;

// Marks where the tokenizer must take over: what is sought, and any ">" that might be quoted.
ALWAYS_INLINE uint64_t alarms_in(const char *at, const Marks *marks, const Sought *sought,
                                 Quoting *quoting) {
    uint64_t values = following(marks->equals, &quoting->after_equals);
    uint64_t alarms = (values & marks->spaces) | first_sought(at, marks->opens, sought);
    for (int i = 0; i < 2; i++)
        alarms |=
            marks->closes & next_stops(values & marks->quotes[i], marks->quotes[i] | marks->closes,
                                       &quoting->in_value[i]);
    return alarms;
}
