#include "store/counters.h"

#include <stddef.h>

#define COUNTER(name, member) {name, offsetof(Counters, member)},
#define REASON_COUNTER(constant, name, title)                                                      \
    COUNTER("REASON_" #constant, totals.reasons[REASON_##constant])

static const struct {
    const char *name;
    size_t offset;
} COUNTERS[] = {
    // clang-format off
    COUNTER("turn", turn)
    COUNTER("sequence", sequence)
    COUNTER("pass", pass)
    COUNTER("refreshing", refreshing)
    COUNTER("park_depth", park_depth)
    COUNTER("queued", totals.queued)
    COUNTER("fetched", totals.fetched)
    COUNTER("given_hosts", totals.given_hosts)
    COUNTER("ok", totals.outcomes[OUTCOME_OK])
    COUNTER("failed", totals.outcomes[OUTCOME_FAILED])
    COUNTER("skipped", totals.outcomes[OUTCOME_SKIPPED])
    REASONS(REASON_COUNTER)
    // clang-format on
};

Rows *Counters_query(Db *db) {
    return Db_query(db, "SELECT name, value FROM counters", NO_PARAMS);
}

Counters Counters_read(Rows *rows) {
    Counters counters = {0};
    while (Rows_next(rows))
        for (size_t i = 0; i < G_N_ELEMENTS(COUNTERS); i++)
            if (g_strcmp0(rows->cells[0].bytes, COUNTERS[i].name) == 0)
                G_STRUCT_MEMBER(int64_t, &counters, COUNTERS[i].offset) = rows->cells[1].number;
    Rows_free(rows);
    return counters;
}

void Counters_save(const Counters *counters, const Counters *stored, Db *db) {
    for (size_t i = 0; i < G_N_ELEMENTS(COUNTERS); i++) {
        uint64_t value = G_STRUCT_MEMBER(const uint64_t, counters, COUNTERS[i].offset);
        if (value != G_STRUCT_MEMBER(const uint64_t, stored, COUNTERS[i].offset))
            Db_run(db,
                   "INSERT INTO counters VALUES (?1, ?2)"
                   " ON CONFLICT (name) DO UPDATE SET value = excluded.value",
                   PARAMS(TEXT(COUNTERS[i].name), NUMBER(value)));
    }
}
