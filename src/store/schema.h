// The tables and views of a crawl, described in docs/crawl-file.md.
#pragma once

#include "store/db.h"

// Raise it with any change that an older release would misread, and upgrade older crawls.
enum { FORMAT_VERSION = 1 };

// The statements that make an empty crawl, with SQLite's type names. `fetched_at` is the SQL that
// shows r.fetched_at, which counts microseconds, as a time.
GString *Schema_script(const char *fetched_at);
// Fails `db` unless this release can read the crawl's format.
void Schema_check_format(Db *db);
// Fails `db` because it holds something else.
void Schema_refuse_stranger(Db *db);

// For the partial index on failures, a query must spell the condition out like this.
#define SQL_FAILED "outcome = 1"
