// Applies changed fields to the pages that are already stored, on a thread of its own while the
// crawl goes on. The network thread makes all calls.
#pragma once

#include "crawl/keeper.h"
#include "crawl/read/matches.h"

typedef struct Reviser Reviser;

// Starts on the committed records whose data was taken with other fields than those of `rules`.
// When it is through, it posts itself to `done`.
Reviser *Reviser_start(const StorePlace *place, Rules *rules, Keeper *keeper, Matches *matches,
                       Mailbox *done);
// Makes it post itself soon.
void Reviser_cancel(Reviser *reviser);
// Waits for its thread. True if it went through all records.
bool Reviser_finish(Reviser *reviser);
