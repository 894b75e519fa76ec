// The threads that read bodies. The network thread makes all calls.
#pragma once

#include "crawl/mailbox.h"
#include "crawl/read/harvester.h"

typedef struct Workers Workers;

// Each task is posted to `done` when its body has been read.
Workers *Workers_start(Scope *scope, Matches *matches, Mailbox *done);
// Reads what is left first.
void Workers_stop(Workers *workers);

// Work begins at the next Workers_flush, so that one wake-up serves many tasks.
void Workers_add(Workers *workers, Task *task, Rules *rules);
void Workers_flush(Workers *workers);

bool Workers_are_behind(const Workers *workers);
