// The crawl's running totals and other single numbers, stored by name. One that has no row is zero.
#pragma once

#include "store/db.h"
#include "store/record.h"

typedef struct {
    Totals totals;
    uint64_t turn;       // of the last commit to a shared crawl
    uint64_t sequence;   // the last number given to a record or a revision
    uint64_t pass;       // refreshes begun
    uint64_t refreshing; // 1 until the pass has ended
    uint64_t park_depth; // URLs this deep or deeper are parked; 0 is no limit
} Counters;

Rows *Counters_query(Db *db);
// Frees the rows.
Counters Counters_read(Rows *rows);
// Writes those that differ from `stored`.
void Counters_save(const Counters *counters, const Counters *stored, Db *db);
