// A key that was pressed, under the name that bindings and the manual use for it.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char name[12]; // "a", "Space", "Enter", "^C", "PgUp"; empty for pasted text and unknown keys
    gunichar character; // what it types, or 0
} Key;

// The next key from the open terminal, without waiting. For the dashboard's thread.
bool Key_read(Key *key);
// Whether it is one of `names`, which are parted by spaces.
bool Key_is(const Key *key, const char *names);
