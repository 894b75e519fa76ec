// An invented crawl of a shop, at one moment, with something in every pane.
#pragma once

#include "monitor/snapshot.h"
#include "store/store.h"

// Makes a crawl file with `products` product pages, and some failures.
bool Shop_store(const StorePlace *place, int products, GError **error);
Snapshot *Shop_snapshot(const SnapshotQuery *query);
