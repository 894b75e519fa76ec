// Where a text output's bytes go: a file that is replaced whole, or something that can only be
// written to, such as stdout, a pipe or a device. Calls that fail set errno. It belongs to one
// thread.
#pragma once

#include "export/draft.h"

#include <stdatomic.h>
#include <sys/stat.h>

typedef struct {
    char *path;    // past any symbolic links; NULL if the descriptor is the process's own
    bool replaces; // writes a draft
    int descriptor;
    Draft draft;
    mode_t type;
    const atomic_bool *abandoned; // makes a call that waits fail with ECANCELED
} Outlet;

// Checks that `path`, or stdout for "-", can be written. Clear it even if that fails.
bool Outlet_init(Outlet *outlet, const char *path, const atomic_bool *abandoned);
void Outlet_clear(Outlet *outlet);

// Waits for a FIFO's reader.
bool Outlet_begin(Outlet *outlet);
bool Outlet_write(Outlet *outlet, const char *bytes, size_t length);
bool Outlet_end(Outlet *outlet, bool whole);

// Whether writing to `path` would change the regular file at `other`, which need not exist yet.
// "-" is stdout for the first, and stdin for the other.
bool Outlet_would_overwrite(const char *path, const char *other);
