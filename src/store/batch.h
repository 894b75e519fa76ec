// The calls noted since the last sync, kept until they are safely carried out.
#pragma once

#include "store/ledger/ledger.h"

typedef enum {
    CALL_GIVE,
    CALL_SETTLE,
    CALL_HOP,
    CALL_FORGET_HOPS,
    CALL_DROP,
    CALL_REVISE,
    CALL_PUT_FACT,
    CALL_YIELD,
    // From here on they look at every URL.
    CALL_LIMIT_DEPTH,
    CALL_RETRY,
    CALL_DROP_MATCHING,
    CALL_REQUEUE_ALL,
    CALL_DROP_BODIES,
    CALL_BEGIN_REFRESH,
    CALL_END_REFRESH,
} CallKind;

typedef struct {
    CallKind kind;
    uint32_t id; // of a URL or a host
    union {
        struct {
            Found url;
            uint64_t position;
        } give;
        Result *result;
        struct {
            const char *redirects;
            void *token;
        } hop;
        struct {
            uint64_t sequence, recipe, digest;
            const char *data;
        } revise;
        Fact fact;
        uint32_t depth;
        FailureFilter filter;
        GRegex *pattern;
        const char *sql;
    };
} Call;

typedef struct {
    GArray *calls;
    GStringChunk *strings;
} Batch;

void Batch_init(Batch *batch);
void Batch_clear(Batch *batch);

// A copy of `text`, which may be NULL, that lasts as long as the calls noted so far.
const char *Batch_keep(Batch *batch, const char *text);
void Batch_add(Batch *batch, Call call);
// Carries out every call, and leaves them in the batch.
void Batch_apply(const Batch *batch, Ledger *ledger, StoreNews *news);
// Releases the first `count` calls.
void Batch_release(Batch *batch, guint count);
