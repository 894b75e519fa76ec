// Figures as people read them. Each returns its text by value, so it can be a printf argument:
// printf("%s", Format_count(n).text). Any thread.
#pragma once

#include "base/clock.h"

typedef struct {
    char text[32];
} Figure;

Figure Format_count(uint64_t count);  // 4,725
Figure Format_bytes(uint64_t bytes);  // 512B, 38K, 1.4M: at most five cells
Figure Format_span(Micros span);      // 640ms, 8.2s, 18s, 2m, 3h: at most five cells
Figure Format_stopwatch(Micros span); // 00:02:41
Figure Format_date(Micros real_time); // 2027-01-02T10:00:00.123Z
