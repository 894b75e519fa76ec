// A RecordQuery that owns its strings, so that it can go to another thread.
#pragma once

#include "store/reader.h"

RecordQuery Query_copy(const RecordQuery *query);
void Query_clear(RecordQuery *copy);
bool Query_equal(const RecordQuery *a, const RecordQuery *b);
