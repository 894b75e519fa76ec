// A change to a running crawl, from a key or from `ctl`. It borrows its words.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    COMMAND_PAUSE,
    COMMAND_RESUME,
    COMMAND_STOP,
    COMMAND_SET,     // OPTION VALUE; concurrency also takes +N and -N
    COMMAND_RETRY,   // nothing, a URL, or REASON [STATUS [CAUSE]]
    COMMAND_ADD,     // URL
    COMMAND_CANCEL,  // URL
    COMMAND_EXCLUDE, // RE
    COMMAND_HOST,    // NAME, then hold, release, drop, cap N or rate N
    COMMAND_COUNT
} CommandKind;

enum { COMMAND_MOST_WORDS = 3 };

typedef struct {
    CommandKind kind;
    const char *words[COMMAND_MOST_WORDS]; // after the command's name; NULL from the first absent
} Command;

// Reads `ctl`'s words, checking the name and how many there are.
bool Command_parse(Command *command, const char *const *words, size_t count, GError **error);

char *Command_to_json(const Command *command);
// The words last as long as `strings`.
bool Command_from_json(Command *command, const char *json, GStringChunk *strings, GError **error);
