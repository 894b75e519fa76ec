// The ways of moving through a list.
#pragma once

#include <glib.h>

typedef enum { MOVE_UP, MOVE_DOWN, MOVE_PAGE_UP, MOVE_PAGE_DOWN, MOVE_FIRST, MOVE_LAST } Motion;

// Where `motion` leads from `place`, among `count` places of which `page` are on show.
static inline int Motion_apply(Motion motion, int place, int count, int page) {
    const int steps[] = {-1, 1, -MAX(page, 1), MAX(page, 1), -count, count};
    return MAX(MIN(place + steps[motion], count - 1), 0);
}
