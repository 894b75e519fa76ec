// Takes records from the store to where the user wants them. Call it from one thread; it starts its
// own for the destinations that are fed while the crawl runs.
#pragma once

#include "settings/settings.h"
#include "store/reader.h"

typedef struct Export Export;

// Checks that every destination in `settings` (outputs and save) can be written, and connects to
// databases, changing nothing yet. Copies what it needs. Faults are ERROR_USAGE.
Export *Export_open(const Settings *settings, GError **error);
void Export_free(Export *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Export, Export_free)

// Starts feeding stdout, databases and --save as records are stored. Stdout gets only what is
// stored from now on, unless `from_start`. `closed` is called, on another thread, if stdout or
// --save can take no more.
bool Export_follow(Export *export, const StorePlace *place, bool from_start,
                   void (*closed)(const GError *why, void *context), void *context, GError **error);

typedef struct {
    const Settings *settings;  // the crawl's fields as they now are, for columns
    bool extract;              // take those fields afresh from the bodies, on all cores
    const RecordQuery *narrow; // optional: only these records
    // Optional, on the calling thread. Returning false abandons the export.
    bool (*progress)(uint64_t done, uint64_t total, void *context);
    // Optional: told of selectors that never matched, pages without a body, and the like.
    void (*warn)(const char *message, void *context);
    void *context;
    // Optional, on the calling thread. Once true, a pipe or a database that keeps a batch waiting
    // for two seconds is given up, while all else is still written.
    bool (*hurried)(void *context);
} ExportJob;

// Brings the followed destinations up to date and writes the others, each whole or not at all.
// A fault in one does not stop the others, and a pipe whose reader has left is no fault.
bool Export_finish(Export *export, const StorePlace *place, const ExportJob *job, GError **error);

// After finishing, a line for each destination but stdout: "1,874 records in out.json".
// The caller unrefs the array.
GPtrArray *Export_report(const Export *export);
