#include "page/charset_utf8.h"

// A byte is right or wrong by the three before it, so blocks are checked independently.
enum { BEHIND = 3, BLOCK = 4 * BYTES };

ALWAYS_INLINE Bytes load(const char *at) {
    return Bytes_load(at, at + BYTES);
}

ALWAYS_INLINE Bytes merged_block(const char *at) {
    return load(at) | load(at + BYTES) | load(at + 2 * BYTES) | load(at + 3 * BYTES);
}

ALWAYS_INLINE Matches faults_at(const char *at) {
    Bytes byte = load(at), last = load(at - 1);
    Matches must_continue = (last >= 0xC0) | (load(at - 2) >= 0xE0) | (load(at - 3) >= 0xF0);
    Matches continues = (byte & 0xC0) == 0x80;
    Matches never_used = (byte >= 0xF5) | ((byte & 0xFE) == 0xC0);
    Matches from_a0 = byte >= 0xA0, from_90 = byte >= 0x90;
    Matches overlong = ((last == 0xE0) & ~from_a0) | ((last == 0xF0) & ~from_90);
    Matches surrogate = (last == 0xED) & from_a0;
    Matches too_high = (last == 0xF4) & from_90;
    return (must_continue ^ continues) | never_used | overlong | surrogate | too_high;
}

ALWAYS_INLINE bool block_is_valid(const char *at) {
    if (!Matches_bits((Matches)(merged_block(at) | load(at - BEHIND))))
        return true;
    Matches faults = {0};
    for (int i = 0; i < BLOCK; i += BYTES)
        faults |= faults_at(at + i);
    return !Matches_bits(faults);
}

// The block at `offset`, with zeros in place of what lies outside the text.
static bool edge_is_valid(Slice text, size_t offset) {
    char padded[BEHIND + BLOCK] = {0};
    size_t behind = MIN(offset, BEHIND);
    memcpy(padded + BEHIND - behind, text.start + offset - behind,
           behind + MIN(Slice_length(text) - offset, BLOCK));
    return block_is_valid(padded + BEHIND);
}

bool Utf8_is_valid(Slice text) {
    size_t length = Slice_length(text), offset = BLOCK;
    for (; offset + BLOCK <= length; offset += BLOCK)
        if (!block_is_valid(text.start + offset))
            return false;
    return edge_is_valid(text, 0) && (offset > length || edge_is_valid(text, offset));
}

ALWAYS_INLINE Matches is_high(Bytes bytes) {
    return (Matches)bytes < 0;
}

bool Utf8_is_ascii(Slice text) {
    return Bytes_find(text.start, text.end, is_high) == text.end;
}
