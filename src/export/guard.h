// Keeps an output or the log from overwriting what the crawl reads or keeps. Faults are
// ERROR_USAGE.
#pragma once

#include "settings/settings.h"

// `crawl` may be NULL.
bool Guard_crawl(const Settings *settings, const char *crawl, GError **error);
// The crawl too, if the settings name it.
bool Guard_inputs(const Settings *settings, GError **error);
