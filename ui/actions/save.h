// Writes files from the dashboard: records, off its thread, and the settings as a job file.
#pragma once

#include "ui/board.h"

// Asks for a file name, and exports what the focused pane stands for; by default, every record.
void Save_ask_export(Board *board);
// The share of the export under way that is done, from 0 to 1.
double Save_progress(const Board *board);
// Gives up the export under way, which leaves no file.
void Save_abandon(Board *board);

void Save_ask_job(Board *board);
