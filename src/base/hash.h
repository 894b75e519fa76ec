// The one hash of URLs and content. Its values are stored, so it must never change.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <xxhash.h>

static inline uint64_t Hash_bytes(const void *bytes, size_t length) {
    return XXH3_64bits(bytes, length);
}
