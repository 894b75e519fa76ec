// Discovered URLs that are better not requested. Any thread.
#pragma once

#include <stdbool.h>

enum { TRAP_LONGEST_URL = 8 * 1024, TRAP_MOST_REPEATS = 8 };

// Why a clean URL looks like part of an endless site, or NULL.
const char *Hazard_trap(const char *url);
bool Hazard_logs_out(const char *url);
