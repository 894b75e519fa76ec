// What a Remote shows and says of a crawl that no process is running. Any thread.
#pragma once

#include "monitor/snapshot.h"
#include "store/reader.h"

Snapshot *Stopped_snapshot(StoreReader *reader, const SnapshotQuery *query, GError **error);

// Sets an ERROR_USAGE that points to `resume`, and returns false.
bool Stopped_refuse(const StorePlace *place, GError **error);
