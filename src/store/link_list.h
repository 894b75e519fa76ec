// A page's links as they are stored: each id's distance from the one before, as a zigzag varint.
#pragma once

#include "store/record.h"

enum { LINK_MAX_BYTES = 5 };

// Writes `id` at `out` and returns the new end.
static inline uint8_t *LinkList_put(uint8_t *out, UrlId previous, UrlId id) {
    uint32_t step = id - previous;
    uint32_t zigzag = step << 1 ^ (0U - (step >> 31));
    for (; zigzag >= 0x80; zigzag >>= 7)
        *out++ = (uint8_t)(zigzag | 0x80);
    *out++ = (uint8_t)zigzag;
    return out;
}

typedef struct {
    const uint8_t *bytes;
    size_t left;
    UrlId id; // the current link
} LinkList;

static inline LinkList LinkList_open(const void *bytes, size_t length) {
    return (LinkList){.bytes = bytes, .left = length};
}

static inline bool LinkList_next(LinkList *list) {
    uint32_t zigzag = 0;
    for (unsigned shift = 0; list->left > 0 && shift < 32; shift += 7) {
        uint8_t byte = *list->bytes++;
        list->left--;
        zigzag |= (uint32_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            list->id += zigzag >> 1 ^ (0U - (zigzag & 1));
            return true;
        }
    }
    return false;
}
