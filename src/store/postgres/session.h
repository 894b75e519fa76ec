// Opens a libpq connection to a crawl's schema, and turns its faults into errors that hold no
// password.
#pragma once

#include "store/db.h"
#include "store/store.h"

#include <libpq-fe.h>

const char *Session_schema(const StorePlace *place);
// NULL, with the fault in `db`. A server that turns the `first` connection down is a usage error.
PGconn *Session_open(const StorePlace *place, bool first, Db *db);
// `result` may be NULL.
void Session_fail(const PGconn *session, const PGresult *result, Db *db);
