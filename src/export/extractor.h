// Takes fields afresh from stored bodies on all cores, and gives the records back in order. It
// belongs to one thread at a time, and has its own workers.
#pragma once

#include "settings/settings.h"
#include "store/record.h"

typedef struct Extractor Extractor;

// A selector that does not compile is ERROR_USAGE.
Extractor *Extractor_new(const Settings *settings, GError **error);
void Extractor_free(Extractor *extractor);

// Copies the record, and does not wait. `body` is packed, or NULL.
void Extractor_add(Extractor *extractor, const Record *record, GBytes *body);
// Waits for the oldest record, which with its body lasts until the next call. NULL when none is
// left, or, unless `drain`, when only enough are left to keep the workers busy.
const Record *Extractor_next(Extractor *extractor, bool drain, GBytes **body);

// Once drained: adds a new string for each selector that never matched, and for missing bodies.
void Extractor_add_warnings(const Extractor *extractor, GPtrArray *warnings);
