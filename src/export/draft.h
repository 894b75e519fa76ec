// A file that appears under its name whole or not at all. Until then it has no name, where the file
// system allows that, so even `kill -9` leaves nothing behind. Calls that fail set errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int descriptor; // to write to
    int folder;
    const char *path;
    char *temporary; // its name so far, if it has one
} Draft;

// `path` is relative to `folder`, which may be AT_FDCWD; both must outlive the draft. A file that
// is there lends its owner and mode.
bool Draft_begin(Draft *draft, int folder, const char *path);
// Either of these ends the draft.
bool Draft_publish(Draft *draft);
void Draft_discard(Draft *draft);

// Whether a draft could be begun for `path`.
bool Draft_is_possible(const char *path);
