// Crawls for a Remote to reach. They last until the test ends (see support/lab.h).
#pragma once

#include "monitor/remote.h"
#include "support/process.h"

#include <stdatomic.h>

// A running crawl with 7 slots. It replies to `set` with the value, and refuses `add`.
typedef struct {
    Remote remote;
    atomic_int commands;
    atomic_bool frozen; // commands wait while this is set
} FakeCrawl;

FakeCrawl *FakeCrawl_new(void);

// A stored crawl with 3 slots and one URL queued on a.test. The caller closes it.
Store *Fake_store(const StorePlace *place);

Remote *Fake_open_remote(const StorePlace *place);
// The snapshot in JSON.
cJSON *Fake_look(Remote *remote, SnapshotQuery query);
// The reply, or "usage: " or "fault: " and the message.
const char *Fake_send(Remote *remote, Command command);
