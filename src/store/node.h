// All that the rules need to know of a URL, in 16 bytes. Nodes are stored in blocks of neighbouring
// ids, so that a change of state costs no statement of its own and a crawl reopens quickly.
#pragma once

#include "store/record.h"

// The numbers are part of the stored format.
typedef enum {
    URL_PARKED, // too deep, or not reached in this pass
    URL_QUEUED,
    URL_SETTLED,
    URL_DROPPED,
    URL_COVERED, // another URL's redirect led here, and its record stands for both
    URL_CLAIMED, // by this process; stored as queued
} UrlState;

enum {
    DEPTH_UNREACHED = (1 << 20) - 1, // no link leads here
    DEPTH_MAX = DEPTH_UNREACHED - 1, // deeper URLs count as this deep
    TRAIT_MASK = (1 << 6) - 1,
    WORK_TRAITS = TRAIT_FOLLOW | TRAIT_EXTRACT, // to gain one means another fetch
    NODE_BYTES = 16,
    BLOCK_NODES = 64, // block N holds the ids from 64 N; id 0 is an unused node
};

typedef struct {
    uint64_t hash;
    union {
        HostId host; // whose queue it belongs in
        UrlId cover; // instead, while URL_COVERED
    };
    unsigned depth : 20;
    unsigned traits : 6;
    unsigned state : 3;
    bool recorded : 1; // has a row in `results`
    bool covering : 1; // may cover other URLs
    bool forwards : 1; // is a duplicate of its target in `aliases`
} Node;

static inline void Node_encode(const Node *node, uint8_t *out) {
    uint64_t state = node->state == URL_CLAIMED ? URL_QUEUED : node->state;
    uint64_t rest = node->host | (uint64_t)node->depth << 32 | (uint64_t)node->traits << 52 |
                    state << 58 | (uint64_t)node->recorded << 61 | (uint64_t)node->covering << 62 |
                    (uint64_t)node->forwards << 63;
    const uint64_t words[] = {GUINT64_TO_LE(node->hash), GUINT64_TO_LE(rest)};
    memcpy(out, words, NODE_BYTES);
}

static inline Node Node_decode(const void *bytes) {
    uint64_t words[2];
    memcpy(words, bytes, NODE_BYTES);
    uint64_t rest = GUINT64_FROM_LE(words[1]);
    return (Node){
        .hash = GUINT64_FROM_LE(words[0]),
        .host = (HostId)rest,
        .depth = rest >> 32 & DEPTH_UNREACHED,
        .traits = rest >> 52 & TRAIT_MASK,
        .state = rest >> 58 & 7,
        .recorded = rest >> 61 & 1,
        .covering = rest >> 62 & 1,
        .forwards = rest >> 63 & 1,
    };
}
