// Takes back a turn whose commit failed, so that its calls can be carried out again.
#pragma once

#include "store/ledger/ledger.h"

// How far the crawl went before the turn.
typedef struct {
    UrlId last_url;
    HostId last_host;
} Mark;

Mark Rewind_mark(const Ledger *ledger);
// Takes back the claims of news that nobody will get, and has its hosts told again.
void Rewind_news(Ledger *ledger, StoreNews *news);
// Forgets every node and what came after `mark`, and revives the claims that ended.
void Rewind_forget(Ledger *ledger, Mark mark);
// After a whole Ledger_load: claims again the URLs of the holds that are still good.
void Rewind_reclaim(Ledger *ledger);
