// Changes to many URLs at once. Each does what store.h says of the call with the same name.
#pragma once

#include "store/ledger/ledger.h"

void Sweep_retry(Ledger *ledger, const FailureFilter *filter);
void Sweep_drop_matching(Ledger *ledger, const GRegex *pattern);
void Sweep_requeue_all(Ledger *ledger);
void Sweep_begin_refresh(Ledger *ledger);
void Sweep_end_refresh(Ledger *ledger);
