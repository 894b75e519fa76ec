// How URLs come into the crawl, and how each keeps the shortest path that leads to it.
#pragma once

#include "store/ledger/ledger.h"

// A way to a URL.
typedef struct {
    uint32_t depth;
    unsigned traits;
    UrlId referrer; // or 0
    bool inherited; // the referrer is that of `referrer`, which redirects here
} Path;

// Gives the URL the path's traits, and its depth if that is less.
void Paths_offer(Ledger *ledger, UrlId id, Path path);
// Offers `heir` the path of the URL that redirects to it.
void Paths_bequeath(Ledger *ledger, UrlId id, UrlId heir);
// Carries the depth of each URL in `to_spread` along its stored links, and so on from there.
void Paths_spread(Ledger *ledger);

void Paths_give(Ledger *ledger, const Found *url, uint64_t position);
// Offers a page's links, and stores them as its own.
void Paths_link(Ledger *ledger, UrlId page, const Found *links, size_t count);
// Gives what a sitemap lists.
void Paths_list(Ledger *ledger, UrlId sitemap, const Found *links, size_t count);
void Paths_limit_depth(Ledger *ledger, uint32_t depth);
