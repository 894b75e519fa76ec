// What every database output must do, checked on the real binary.
#pragma once

#include "support/process.h"
#include "support/site.h"

typedef struct {
    const char *url;
    void (*stop)(void);
    void (*start)(void);
    // The paths of the URLs in a table or collection, sorted and parted by spaces.
    const char *(*paths)(const char *table);
} TestDatabase;

// Refusal at the start, a restart in the middle, and a second export.
void Database_check_outages(const TestDatabase *database);
// Items that a page loses leave the database.
void Database_check_items(const TestDatabase *database);

// Writes one record with this JSON as its field `v`, to odd_records. Its URL is 8,000 bytes long.
void Database_store_value(const TestDatabase *database, const char *json);
