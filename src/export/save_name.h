// Where --save puts a body: HOST/FOLDERS/NAME~HASH.ENDING. It depends on the record alone, so it is
// the same in every run. Any thread.
//
// Each part is short, starts with neither a dot nor a dash, and holds only characters that shells
// and file systems take as they are. Only files have a `~`, and the hash is of the whole URL, so no
// two URLs meet, even where case is ignored.
#pragma once

#include "store/record.h"

// False for a failure, and for a link that was only checked.
bool SaveName_applies(const Record *record);
void SaveName_append(GString *out, const Record *record);
