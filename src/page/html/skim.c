// Outside comments and raw text, the data state follows every ">" that is not in a quoted value.
// So it is enough to watch for what is sought, and for any ">" that might be quoted. A false alarm
// only makes the tokenizer read a tag that it need not have.
#include "page/html/skim.h"

enum { BLOCK = 64, OPENING = 3, LOW_BITS = 31 };

// Of an opening shorter than three bytes, any third byte will do.
static void add_opening(Sought *sought, const char *opening) {
    sought->third[opening[0] & LOW_BITS][opening[1] & LOW_BITS] |=
        opening[2] ? 1U << (opening[2] & LOW_BITS) : UINT32_MAX;
}

void Sought_add(Sought *sought, unsigned start_traits, unsigned end_traits) {
    add_opening(sought, "!--");
    for (Tag tag = TAG_OTHER + 1; tag < TAG_COUNT; tag++) {
        for (const char *after = " \t\n\f\r/>"; *after; after++) {
            char end_tag[BYTES + 2] = "/";
            *stpcpy(end_tag + 1, tag_infos[tag].name) = *after;
            if (Tag_is(tag, start_traits))
                add_opening(sought, end_tag + 1);
            if (Tag_is(tag, end_traits))
                add_opening(sought, end_tag);
        }
    }
}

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
        marks.spaces |= (uint64_t)Matches_bits((Matches)bytes <= ' ') << i; // or beyond ASCII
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

const char *Html_skim(Slice source, const Sought *sought) {
    const char *in_data = source.start;
    uint64_t after_equals = 0, in_value[2] = {0};
    for (const char *at = source.start; source.end - at >= BLOCK + OPENING; at += BLOCK) {
        Marks marks = marks_at(at);
        uint64_t values = following(marks.equals, &after_equals);
        uint64_t alarms = (values & marks.spaces) | first_sought(at, marks.opens, sought);
        for (int i = 0; i < 2; i++)
            alarms |= marks.closes & next_stops(values & marks.quotes[i],
                                                marks.quotes[i] | marks.closes, &in_value[i]);
        uint64_t passed = marks.closes & (alarms - 1) & ~alarms;
        if (passed)
            in_data = at + BLOCK - __builtin_clzll(passed);
        if (alarms)
            break;
    }
    return in_data;
}
