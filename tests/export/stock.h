// A real crawl file, c.crawl, filled with records that a test makes up, and exports of it. All of
// it lasts until the test ends (see support/lab.h).
#pragma once

#include "export/export.h"
#include "support/process.h"

typedef struct {
    Record record; // `url` may be a path on a.test; `traits` of 0 is a page
    const char *body;
    const char *link; // a URL that it links to
} Stocked;

extern const StorePlace STOCK_PLACE;

// Gives the URLs in this order, and settles them backwards. The crawl stays open for more.
#define STOCK(...) Stock_add((const Stocked[]){__VA_ARGS__, {{0}}})
void Stock_add(const Stocked *pages);
// Adds /1, /2 and so on, each with its number in an <h1>.
void Stock_add_many(size_t count);
Store *Stock_store(void);

// Options as pairs: SETTINGS("output", "a.csv", "items", "yes").
#define SETTINGS(...) Stock_settings(WORDS(__VA_ARGS__))
Settings *Stock_settings(const char *const *pairs);

Export *Stock_open_export(const Settings *settings);
// Each returns the lines of the report and the warnings, or the message of an error.
const char *Stock_finish(Export *export, ExportJob job);
const char *Stock_export(const Settings *settings);
