// The time that one selector may take on one page. It belongs to one thread.
#pragma once

#include "base/clock.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    Micros began, span;
    Micros cpu_deadline; // 0 until the page has proved slow
} Allowance;

Allowance Allowance_for_page(size_t length);
bool Allowance_is_spent(Allowance *allowance);
