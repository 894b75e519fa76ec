// Where --save puts a body: HOST/FOLDERS/NAME~HASH.ENDING. It depends on the record alone, so it is
// the same in every run. Any thread.
//
// Each part is short, starts with neither a dot nor a dash, and holds only characters that shells
// and file systems take as they are. Only files have a `~`, and the hash is of the whole URL, so no
// two URLs meet, even where case is ignored.
#pragma once

#include "store/record.h"

// Sets `out` to the name of the record's file in `folder`. False if it has none and is to get none:
// it is not `ok`, or has neither a stored body nor a file from an earlier run.
bool SaveName_find(GString *out, const char *folder, const Record *record, bool has_body);
