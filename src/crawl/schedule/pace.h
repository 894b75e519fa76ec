// When a host's next request may start: its rate, its delay, and what the server has asked for.
// Pure: the time is always an argument.
#pragma once

#include "base/clock.h"

#include <stdbool.h>

typedef struct {
    Micros last_start; // 0 before the first
    double turn;       // when the last start was due, had all been evenly spaced
    Micros held_until; // by Retry-After

    double slowed_rate; // 0 unless 429 or 503 has slowed it
    Micros slowed_at;
    bool is_guess;     // only one refusal has shaped it
    uint32_t accepted; // in a row

    Micros second_began;
    uint32_t starts, starts_before; // in that second, and the one before
} Pace;

// The earliest start under a limit of `rate` (0: none) in any one second.
Micros Pace_next_turn(const Pace *pace, double rate);
// `rate`, or less while the host is slowed.
double Pace_rate(const Pace *pace, double rate);
void Pace_start(Pace *pace, double rate, Micros now);

// The server turned away a request that began at `started`. Starts stay within `longest_gap`.
void Pace_slow_down(Pace *pace, double rate, Micros started, Micros longest_gap, Micros now);
void Pace_recover(Pace *pace, double rate, Micros now);
