// Copies the write-ahead log into the crawl file on a thread of its own, so that the writer seldom
// waits for the disk. It belongs to the writer's thread.
#pragma once

#include <sqlite3.h>

typedef struct Checkpointer Checkpointer;

// Takes over the checkpoints of `writer`. The thread starts when there is work for it.
Checkpointer *Checkpointer_new(sqlite3 *writer);
void Checkpointer_free(Checkpointer *checkpointer);
