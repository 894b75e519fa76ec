// Reads a finished attempt for signs of an outage, a ban or an expired login.
#pragma once

#include "crawl/task.h"

// The cause of a page that fails --require.
extern const char CAUSE_LACKS_REQUIRED[];

Symptom Symptom_of(const Task *task);

// A new string that is equal for redirects to one same page.
char *Symptom_lure(const char *url);
