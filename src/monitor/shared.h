// The Remote of a crawl that workers share through PostgreSQL: it merges what they publish there,
// and leaves commands for all of them.
#pragma once

#include "monitor/remote.h"
#include "store/reader.h"

// Takes over `reader`.
Remote *SharedRemote_new(const StorePlace *place, StoreReader *reader);
