// While the dashboard stays open on FINISHED, the output files should already be there. This writes
// them on a thread of its own each time the work is done.
#pragma once

#include "monitor/remote.h"
#include "settings/settings.h"

typedef struct Interim Interim;

Interim *Interim_start(const Settings *settings, Remote *crawl);
// Any thread.
void Interim_write(Interim *interim);
// Abandons a write that is under way.
void Interim_stop(Interim *interim);
