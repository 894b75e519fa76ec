// A crawl file's life: locking, creating and checking it, and leaving it as one file.
#pragma once

#include "store/db.h"
#include "store/store.h"

// Opens the file and keeps other crawlers off it, by whatever path they come. -1 on failure.
int CrawlFile_lock(const char *path, StoreMode mode, GError **error);
void CrawlFile_unlock(int lock);

// These never return NULL: a failure is the connection's fault.
Db *CrawlFile_open_writer(const StorePlace *place, StoreMode mode);
Db *CrawlFile_open_memory(void);
// Rolls back what is not committed and folds the log into the file.
void CrawlFile_close_writer(Db *db);

Db *CrawlFile_open_reader(const char *path, GError **error);
