// Lines on stderr. No control character from a server or a file gets through. Main thread only.
#pragma once

#include "base/clock.h"

#include <glib.h>

void Console_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
// A Console_say for callbacks.
void Console_warn(const char *message, void *unused);

// A line that the next one replaces on a terminal. Elsewhere, only one every few seconds is
// written.
void Console_progress(const char *format, ...) G_GNUC_PRINTF(1, 2);
void Console_end_progress(void);
// Records may appear on the same terminal, and would run into an open line.
void Console_share_terminal(void);
