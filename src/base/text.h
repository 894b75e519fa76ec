// Makes text from a server safe to show. Any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>

// False for control characters, line separators and bidirectional overrides.
bool Text_is_printable(gunichar character);

// A valid UTF-8 copy for one line of a terminal, with U+FFFD for all that is not printable.
char *Text_printable(const char *text);
