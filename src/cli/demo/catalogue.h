// What the practice shop sells, and what is wrong with each product's page. All of it follows from
// the product's number, so every run sees the same shop. Any thread.
#pragma once

#include <stdbool.h>

enum { SHOP_PRODUCTS = 1800, OUTLET_PRODUCTS = 90, ALL_PRODUCTS = SHOP_PRODUCTS + OUTLET_PRODUCTS };

typedef enum {
    QUIRK_NONE,
    QUIRK_SLOW,     // answers after 2 s
    QUIRK_HEAVY,    // a large body that trickles in
    QUIRK_FLAKY,    // 500 at first
    QUIRK_STUBBORN, // 502 for longer than the default retries last
    QUIRK_STUCK,    // no answer at first
    QUIRK_CUT_OFF,  // half a body at first
    QUIRK_DEAD,     // 404
    QUIRK_MOVED,    // linked by an old path, which redirects
    QUIRK_MEMBERS,  // linked by a path that robots.txt disallows
    QUIRK_UNPRICED,
} Quirk;

typedef struct {
    unsigned number; // from 1
    char name[48];
    char price[16]; // 1299.50
    const char *colour;
    bool in_stock;
    Quirk quirk;
} Product;

Product Product_numbered(unsigned number);
