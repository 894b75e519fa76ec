// Sixteen bytes at a time, by the compiler's vector extension, and slices of text. Nothing here
// reads past the `end` that it is given. Any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { BYTES = 16 };
typedef unsigned char Bytes __attribute__((vector_size(BYTES)));
typedef signed char Matches __attribute__((vector_size(BYTES))); // a comparison's -1 or 0

// Bytes from `end` on read as zero.
ALWAYS_INLINE Bytes Bytes_load(const char *at, const char *end) {
    Bytes bytes;
    if (G_LIKELY(end - at >= BYTES)) {
        memcpy(&bytes, at, BYTES);
    } else {
        char padded[BYTES] = {0};
        memcpy(padded, at, (size_t)(end - at));
        memcpy(&bytes, padded, BYTES);
    }
    return bytes;
}

// Bit n is the top bit of byte n.
ALWAYS_INLINE unsigned Matches_bits(Matches matches) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)matches);
#else
    const uint64_t tops = 0x8080808080808080, gather = 0x0002040810204081;
    uint64_t halves[2];
    memcpy(halves, &matches, sizeof halves);
    uint64_t low = (GUINT64_FROM_LE(halves[0]) & tops) * gather >> 56;
    uint64_t high = (GUINT64_FROM_LE(halves[1]) & tops) * gather >> 56;
    return (unsigned)(low | high << 8);
#endif
}

// The first byte that `test` matches, or `end`.
ALWAYS_INLINE const char *Bytes_find(const char *at, const char *end, Matches (*test)(Bytes)) {
    for (; G_LIKELY(end - at >= BYTES); at += BYTES) {
        unsigned bits = Matches_bits(test(Bytes_load(at, end)));
        if (bits)
            return at + __builtin_ctz(bits);
    }
    return at + __builtin_ctz(Matches_bits(test(Bytes_load(at, end))) | 1U << (end - at));
}

ALWAYS_INLINE Matches Bytes_are_spaces(Bytes bytes) {
    return (bytes == ' ') | (((Bytes)(bytes - '\t') <= '\r' - '\t') & (bytes != '\v'));
}

// The first `length` bytes in lower case, then zeros: a short name, ready to hash and compare.
ALWAYS_INLINE Bytes Bytes_key(Bytes bytes, size_t length) {
    const Matches position = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    Matches capitals = (Bytes)(bytes - 'A') <= 'Z' - 'A';
    return (bytes | ((Bytes)capitals & 0x20)) & (Bytes)(position < (signed char)MIN(length, BYTES));
}

ALWAYS_INLINE size_t Bytes_hash(Bytes bytes, int bits) {
    uint64_t first;
    memcpy(&first, &bytes, sizeof first);
    return (size_t)(first * 0x9E3779B97F4A7C15 >> (64 - bits));
}

ALWAYS_INLINE bool Bytes_equal(Bytes bytes, const char other[BYTES]) {
    return Matches_bits(bytes == Bytes_load(other, other + BYTES)) == (1 << BYTES) - 1;
}

// ASCII white space, as the web's standards mean it.
ALWAYS_INLINE bool Byte_is_space(char byte) {
    return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r' || byte == '\f';
}

ALWAYS_INLINE bool Byte_is_letter(char byte) {
    return (unsigned char)((byte | 0x20) - 'a') < 26;
}

ALWAYS_INLINE char Byte_lower(char byte) {
    return (char)(byte | (Byte_is_letter(byte) ? 0x20 : 0));
}

typedef struct {
    const char *start;
    const char *end;
} Slice;

static inline Slice Slice_of(const char *string) {
    return (Slice){string, string + strlen(string)};
}

ALWAYS_INLINE size_t Slice_length(Slice slice) {
    return (size_t)(slice.end - slice.start);
}

// Ignores ASCII case, as does Slice_is.
static inline bool Slice_starts_with(Slice slice, const char *prefix) {
    for (; *prefix; prefix++, slice.start++)
        if (slice.start == slice.end || Byte_lower(*slice.start) != Byte_lower(*prefix))
            return false;
    return true;
}

static inline bool Slice_is(Slice slice, const char *word) {
    return Slice_length(slice) == strlen(word) && Slice_starts_with(slice, word);
}

// Where `byte` first is, or the slice's end.
static inline const char *Slice_find(Slice slice, char byte) {
    const char *found = memchr(slice.start, byte, Slice_length(slice));
    return found ? found : slice.end;
}

static inline Slice Slice_skip_spaces(Slice slice) {
    while (slice.start < slice.end && Byte_is_space(*slice.start))
        slice.start++;
    return slice;
}

static inline Slice Slice_trim(Slice slice) {
    slice = Slice_skip_spaces(slice);
    while (slice.end > slice.start && Byte_is_space(slice.end[-1]))
        slice.end--;
    return slice;
}

// Steps past white space and then `byte`, if that comes next.
static inline bool Slice_take(Slice *slice, char byte) {
    *slice = Slice_skip_spaces(*slice);
    bool found = slice->start < slice->end && *slice->start == byte;
    slice->start += found;
    return found;
}
