// Time, always in microseconds: g_get_monotonic_time() for waits, g_get_real_time() for dates.
#pragma once

#include <stdint.h>

typedef int64_t Micros;

#define MILLISECOND INT64_C(1000)
#define SECOND INT64_C(1000000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define NEVER INT64_MAX
