// Sends commands to the crawl, and shows what it replies.
#pragma once

#include "ui/board.h"

// The command's words are copied.
void Steer_send(Board *board, const Command *command);
// Calls `then` if the crawl accepts it.
void Steer_send_then(Board *board, const Command *command, void (*then)(Board *board));
void Steer_set(Board *board, const char *option, const char *value);
// Sends it if the user answers yes.
Prompt *Steer_confirm(Board *board, const Command *command, const char *question);

bool Steer_is_paused(const Board *board);
void Steer_pause(Board *board);
void Steer_slots(Board *board, int step);
void Steer_ask_slots(Board *board);
void Steer_rate(Board *board, int step);
void Steer_ask_url(Board *board);
void Steer_retry_all(Board *board);
// Asks for a pattern, offering `pattern`, and confirms it with the number of URLs it would drop.
void Steer_ask_exclude(Board *board, const char *pattern);

// The next round rate above or below `rate`, as text. Coming down from no limit, which is 0, it
// starts from the `measured` rate.
const char *Steer_next_rate(double rate, double measured, int step);
