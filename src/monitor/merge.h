// Makes one snapshot of a shared crawl from those of its workers. Any thread.
#pragma once

#include "monitor/snapshot.h"

// Adds a worker's snapshot to `whole`, which at first is the crawl as the store has it. Of its
// log, only what is newer than `*logged_until` is added, and that time moves on.
void Merge_worker(Snapshot *whole, const char *name, const char *snapshot_json,
                  Micros *logged_until);

// After the last worker: puts the rows in order, and leaves those that `query` asks for. The log
// is left whole, by time, with each worker's own numbers.
void Merge_finish(Snapshot *whole, const SnapshotQuery *query);
