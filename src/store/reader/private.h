// What the parts of the reader share.
#pragma once

#include "store/db.h"
#include "store/reader.h"

struct StoreReader {
    Db *db;
    bool shared;
};

// Long scans read this many ids in one transaction, so that they never keep the log from being
// emptied, and no driver holds a whole table.
enum { SCAN_PART = 16384 };

#define SQL_LAST_URL "SELECT max(id) FROM urls"
