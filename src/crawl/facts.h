// The keys under which a crawl keeps its own state in the store. They are part of the stored
// format.
#pragma once

#include <string.h>

#define FACT_ROOT "root:"        // + an origin or folder in scope: "secrets" if they may go there
#define FACT_CURSOR "cursor:"    // + a lane's number: how far its pattern has come
#define FACT_LIST "list:"        // + a list's path: its number, and "read" once it all is stored
#define FACT_DROP "drop:"        // + an expression that also drops given URLs
#define FACT_HOST "host:"        // + its name: the user's cap and rate
#define FACT_PROOF "proof:"      // + a host's name: a URL's traits, the URL and where it ended
#define FACT_MOVED "moved:"      // + a given host whose redirect made another one given
#define FACT_MATCHED "matched:"  // + the label of a selector that has matched
#define FACT_RECIPE "recipe"     // the fields that all stored data was taken with
#define FACT_DIGESTED "digested" // pages have digests, since the crawl has been refreshed

// What follows `prefix` in `key`, or NULL.
static inline const char *Fact_suffix(const char *key, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(key, prefix, length) == 0 ? key + length : NULL;
}
