// SIGINT, SIGTERM and SIGHUP, taken on a thread of their own. The first one asks the command to
// stop. A second, or one that finds no handler, ends the process at once, which a crawl survives.
#pragma once

// Call it before any other thread starts.
void Signals_start(void);

// `stop` runs on the signals' thread. Setting another handler waits for it. NULL removes it.
void Signals_handle(void (*stop)(void *context), void *context);

// Counts a request to stop that came another way, such as the `q` key, as this signal.
void Signals_note(int number);
// The first signal, or 0.
int Signals_first(void);
