// Connects to a crawl's schema, with the settings that the store's queries are written for.
#pragma once

#include "store/postgres/link.h"
#include "store/store.h"

const char *Session_schema(const StorePlace *place);
// After a fault the link is closed, and the error holds no password.
bool Session_open(PostgresLink *link, const StorePlace *place, bool first, GError **error);
