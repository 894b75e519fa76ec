// crawltop's commands. Each runs on the main thread and returns the exit status.
#pragma once

#include "settings/arguments.h"

typedef enum {
    EXIT_DONE = 0,
    EXIT_CANNOT_GO_ON = 1,
    EXIT_USAGE = 2,
    EXIT_URLS_FAILED = 3,
    EXIT_SIGNALLED = 128, // plus the signal's number
} ExitStatus;

int Command_crawl(const Arguments *arguments);
int Command_continue(const Arguments *arguments); // resume and refresh
int Command_demo(const Arguments *arguments);
int Command_export(const Arguments *arguments);
int Command_open(const Arguments *arguments);
int Command_ctl(const Arguments *arguments);

// Says what went wrong, and returns the status for it.
int Command_fail(const GError *error);
