// The controlling terminal under curses: taking it, waiting on it, and giving it back, also on
// Ctrl-Z and on a crash. There is one for the process, and it belongs to the dashboard's thread.
#pragma once

#include "base/clock.h"

#include <stdbool.h>

// Whether this process is in the foreground of a terminal that can place its cursor.
bool Terminal_is_usable(void);
bool Terminal_open(void);
void Terminal_close(void);

typedef enum {
    TERMINAL_READY,
    TERMINAL_CHANGED, // resized, or back from the shell: draw again
    TERMINAL_LOST,
} TerminalNews;

// Waits for a signal, for `wake` to be readable, or with `for_keys` for a key.
TerminalNews Terminal_wait(int wake, bool for_keys, Micros timeout);
// False while the job is in the background, where it must neither draw nor read keys.
bool Terminal_is_ours(void);

// Stops the whole job, as Ctrl-Z does in a shell.
void Terminal_suspend(void);
// Makes the next frame repaint every cell.
void Terminal_repaint(void);
