// The text of the practice shop's pages. Each function appends one to `out`. Any thread.
#pragma once

#include "cli/demo/catalogue.h"

#include <glib.h>

// The products on one host.
typedef struct {
    const char *name;
    unsigned first, count;
    char url[32]; // of the home page
} Range;

unsigned Pages_listing_count(const Range *range);

// Listings and pages of the API are numbered from 1.
void Pages_listing(const Range *range, unsigned page, GString *out);
void Pages_api(const Range *range, unsigned page, GString *out);
void Pages_product(const Range *range, const Product *product, GString *out);
void Pages_photo(const Product *product, GString *out);
void Pages_robots(const Range *range, GString *out);
void Pages_sitemap(const Range *range, GString *out);
// False if the manual has no such page. Its index is "".
bool Pages_manual(const Range *range, const char *name, GString *out);
void Pages_notice(const Range *range, const char *title, GString *out);
