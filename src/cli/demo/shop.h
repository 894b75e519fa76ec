// One host of the practice shop: what it answers to a request, and how slowly or badly. It does no
// I/O and never waits. One thread at a time.
#pragma once

#include "base/clock.h"
#include "cli/demo/pages.h"

#include <stdint.h>

typedef struct {
    Range range;
    unsigned most_a_second; // 0: no limit

    Micros second_began;
    unsigned this_second;
    uint64_t requests;
    unsigned visits[ALL_PRODUCTS + 1];
} Shop;

typedef struct {
    unsigned status;
    const char *type;
    GString *body;     // the caller's to free
    char location[32]; // or empty
    Micros delay;      // before the headers
    Micros trickle;    // before each piece of the body
    bool cut_off;
} Answer;

// `page` is the value of that query parameter, or NULL.
Answer Shop_answer(Shop *shop, const char *path, const char *page, Micros now);
