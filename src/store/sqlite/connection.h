// The Db driver for SQLite.
#pragma once

#include "store/db.h"

#include <sqlite3.h>

// `file` and `flags` are SQLite's; `name` is for messages. Never NULL: a failure is its fault.
Db *Sqlite_open(const char *file, int flags, const char *name);
sqlite3 *Sqlite_handle(Db *db);

// An in-memory database has one connection, which its writer and readers take turns with. Each
// reference ends with Db_close. Reading takes the turn by itself.
Db *Sqlite_share(Db *db);
void Sqlite_lock(Db *db);
void Sqlite_unlock(Db *db);

// Closing any descriptor of a file drops every POSIX lock that the process has on it, SQLite's too.
// This closes one once no connection is left. Any thread.
void Sqlite_close_when_safe(int descriptor);
