// Writes records, with their bodies and links, and keeps the totals in step.
#pragma once

#include "store/ledger/claims.h"

void Results_settle(Ledger *ledger, UrlId id, const Result *result);
void Results_drop(Ledger *ledger, UrlId id);
void Results_revise(Ledger *ledger, UrlId id, uint64_t sequence, const char *data, uint64_t recipe,
                    uint64_t digest);
// Takes a settled URL's record out of sight and out of the totals. Its row stays, for a refresh to
// compare the next answer with.
void Results_withdraw(Ledger *ledger, UrlId id, const Earlier *earlier);
