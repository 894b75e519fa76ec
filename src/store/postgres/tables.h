// Makes, checks and removes the schema that holds a shared crawl.
#pragma once

#include "store/db.h"
#include "store/store.h"

// Whether the schema holds any table.
bool Tables_exist(Db *db);
// True if it also had to make the schema.
bool Tables_create(Db *db, const StorePlace *place);
void Tables_check(Db *db);
void Tables_drop(Db *db, bool with_schema);
