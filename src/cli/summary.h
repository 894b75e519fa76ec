// What a run says on stderr when it ends: how it went, what failed, and what to do next.
#pragma once

#include "crawl/engine.h"

// Returns how many sitemaps could not be read.
unsigned Summary_say_results(const EngineEnd *end);
// The crawl as a command line names it, in a new string.
char *Summary_crawl_argument(const Settings *settings);
// Names the crawl file, with the command that goes on from here.
void Summary_say_next(const EngineEnd *end, bool has_outputs);
