// The Db driver for PostgreSQL. Statements go down a pipeline, and only reading rows waits for the
// server. A fault closes the connection, which rolls back its transaction.
#pragma once

#include "store/db.h"
#include "store/store.h"

// Never NULL: a failure is its fault.
Db *Postgres_open(const StorePlace *place);
// Connects again if the connection was lost, and says whether it had been. Clear the fault first.
bool Postgres_reconnect(Db *db);
// Waits until all that was sent has been done.
void Postgres_wait(Db *db);
// Begins a transaction that sees one state of the crawl.
void Postgres_begin_snapshot(Db *db);
