// Writes a crawl's outputs from the command line, with progress and warnings on stderr.
#pragma once

#include "export/export.h"

// Adds stdout to the outputs if there are none, and, with `unless_terminal`, it is no terminal.
void Writing_default_to_stdout(Settings *settings, bool unless_terminal);
bool Writing_uses_stdout(const Settings *settings);

// With `interruptible`, a signal abandons it.
bool Writing_finish(Export *export, const Settings *settings, bool extract, bool interruptible,
                    GError **error);
void Writing_report(const Export *export);

// Writes a stored crawl as it stands, and returns the exit status.
int Writing_export(const Settings *settings, bool extract);
