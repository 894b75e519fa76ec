// A crawl's progress on stderr, for when there is no dashboard.
#pragma once

#include "monitor/remote.h"

void Progress_show(Remote *crawl);
