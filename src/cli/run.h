// One run of a crawl, from checking its settings to the summary.
#pragma once

#include "crawl/engine.h"

// Of `start`, the kind and what comes from a stored crawl's settings are the caller's to fill.
// Returns the exit status.
int Run_crawl(const Settings *settings, EngineStart start);
