// The examples that --help and the man page share.
#pragma once

typedef struct {
    const char *purpose;
    const char *command;
} Example;

extern const Example EXAMPLES[]; // ending in one without a command
