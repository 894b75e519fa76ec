#include "store/batch.h"

#include "base/hash.h"
#include "store/ledger/hops.h"
#include "store/ledger/paths.h"
#include "store/ledger/results.h"
#include "store/ledger/sweeps.h"

void Batch_init(Batch *batch) {
    batch->calls = g_array_new(false, false, sizeof(Call));
    batch->strings = g_string_chunk_new(16384);
}

void Batch_clear(Batch *batch) {
    Batch_release(batch, batch->calls->len);
    g_array_unref(batch->calls);
    g_string_chunk_free(batch->strings);
}

const char *Batch_keep(Batch *batch, const char *text) {
    return text ? g_string_chunk_insert(batch->strings, text) : NULL;
}

void Batch_add(Batch *batch, Call call) {
    g_array_append_val(batch->calls, call);
}

// A removed fact keeps its row, for other workers to hear of it. A key is indexed by its start and
// its hash, since PostgreSQL's B-trees take only about 2,700 bytes.
static void put_fact(Ledger *ledger, const Fact *fact) {
    Db_run(ledger->db,
           "INSERT INTO facts VALUES (substr(?1, 1, 64), ?4, ?1, ?2, ?3)"
           " ON CONFLICT (head, hash) DO UPDATE SET value = ?2, turn = ?3",
           PARAMS(TEXT(fact->key), TEXT(fact->value), NUMBER(ledger->counters.turn),
                  NUMBER(Hash_bytes(fact->key, strlen(fact->key)))));
}

static void answer_hop(Ledger *ledger, const Call *call, StoreNews *news) {
    HopNews hop = Hops_follow(ledger, call->id, call->hop.redirects);
    hop.token = call->hop.token;
    g_array_append_val(news->hops, hop);
}

static void apply(const Call *call, Ledger *ledger, StoreNews *news) {
    switch (call->kind) {
    case CALL_GIVE:
        Paths_give(ledger, &call->give.url, call->give.position);
        break;
    case CALL_SETTLE:
        Results_settle(ledger, call->id, call->result);
        break;
    case CALL_HOP:
        answer_hop(ledger, call, news);
        break;
    case CALL_FORGET_HOPS:
        Hops_forget(ledger, call->id);
        break;
    case CALL_DROP:
        Results_drop(ledger, call->id);
        break;
    case CALL_REVISE:
        Results_revise(ledger, call->id, call->revise.sequence, call->revise.data,
                       call->revise.recipe, call->revise.digest);
        break;
    case CALL_PUT_FACT:
        put_fact(ledger, &call->fact);
        break;
    case CALL_YIELD:
        Claims_yield(ledger, call->id);
        break;
    case CALL_LIMIT_DEPTH:
        Paths_limit_depth(ledger, call->depth);
        break;
    case CALL_RETRY:
        Sweep_retry(ledger, &call->filter);
        break;
    case CALL_DROP_MATCHING:
        Sweep_drop_matching(ledger, call->pattern);
        break;
    case CALL_REQUEUE_ALL:
        Sweep_requeue_all(ledger);
        break;
    case CALL_DROP_BODIES:
        Db_script(ledger->db, call->sql);
        break;
    case CALL_BEGIN_REFRESH:
        Sweep_begin_refresh(ledger);
        break;
    case CALL_END_REFRESH:
        Sweep_end_refresh(ledger);
        break;
    }
}

void Batch_apply(const Batch *batch, Ledger *ledger, StoreNews *news) {
    for (guint i = 0; i < batch->calls->len && !ledger->db->fault; i++) {
        const Call *call = &g_array_index(batch->calls, Call, i);
        if (call->kind >= CALL_LIMIT_DEPTH)
            Paths_spread(ledger);
        apply(call, ledger, news);
    }
    Paths_spread(ledger);
}

void Batch_release(Batch *batch, guint count) {
    for (guint i = 0; i < count; i++) {
        const Call *call = &g_array_index(batch->calls, Call, i);
        if (call->kind == CALL_SETTLE && call->result->release)
            call->result->release(call->result);
        else if (call->kind == CALL_DROP_MATCHING)
            g_regex_unref(call->pattern);
    }
    g_array_remove_range(batch->calls, 0, count);
    if (batch->calls->len == 0)
        g_string_chunk_clear(batch->strings);
}
