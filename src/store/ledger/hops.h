// Redirects. A URL that a hop reaches first is covered by the claim; a claim whose hop reaches a
// URL of the crawl is that URL's duplicate. Both are rows in `aliases`, which never form a circle.
#pragma once

#include "store/ledger/claims.h"

// The id and URL of all that lead to ?1.
#define SQL_ALIASES_OF                                                                             \
    "SELECT a.target, a.id, u.url FROM aliases a JOIN urls u ON u.id = a.id WHERE a.target = ?1"

HopNews Hops_follow(Ledger *ledger, UrlId id, const char *redirects);
void Hops_forget(Ledger *ledger, UrlId id);
// Keeps only the aliases that a claim's last `redirects` (may be NULL) bear out.
void Hops_confirm(Ledger *ledger, const Hold *hold, const char *redirects);
// Lets go of all that an unclaimed URL covers.
void Hops_release(Ledger *ledger, UrlId id);
// Makes a covered URL its own again: queued, if a link leads to it.
void Hops_uncover(Ledger *ledger, UrlId id, const char *url);
