// A crawl that keeps its bodies takes no digests of them, since most are never refreshed. This
// takes them from the stored bodies before the first refresh, on the thread that has the store.
#pragma once

#include "store/store.h"

// `heard` takes what each sync brings.
bool Backfill_digests(Store *store, const StorePlace *place,
                      void (*heard)(StoreNews *news, void *context), void *context, GError **error);
