// crawltop's commands, as the first word of its command line names them. Constant; any thread.
#pragma once

typedef enum {
    VERB_CRAWL,
    VERB_RESUME,
    VERB_EXPORT,
    VERB_OPEN,
    VERB_CTL,
    VERB_REFRESH,
    VERB_DEMO,
    VERB_HELP,
    VERB_VERSION
} Verb;

// The commands that do something with a crawl come first.
enum { VERB_WORKING_COUNT = VERB_HELP, VERB_COUNT = VERB_VERSION + 1 };

// A bit for each command that makes requests.
enum { VERBS_THAT_CRAWL = 1 << VERB_CRAWL | 1 << VERB_RESUME | 1 << VERB_REFRESH | 1 << VERB_DEMO };

typedef struct {
    const char *name;     // NULL for VERB_CRAWL, which needs no word
    const char *operands; // what follows the name
    const char *summary;
    const char *details; // or NULL; `backticks` mark code
} VerbInfo;

extern const VerbInfo VERBS[VERB_COUNT];
