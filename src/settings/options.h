// The one table of options. The command line, job files, the stored crawl, `set`, the options
// editor, --help, the man page and the completions all read it. Constant; any thread.
// Values are set and shown by name, through settings/settings.h.
#pragma once

#include "settings/verb.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    OPTION_FLAG,     // bool: yes or no
    OPTION_CHOICE,   // an enum: one of `choices`
    OPTION_INTEGER,  // int64_t
    OPTION_DEPTH,    // int64_t, or `inf`
    OPTION_DURATION, // Micros
    OPTION_SIZE,     // int64_t bytes
    OPTION_NUMBER,   // double
    // From here on a string, or a list of them if repeatable.
    OPTION_TEXT,
    OPTION_LINE, // without line breaks
    OPTION_REGEX,
    OPTION_URL,
    OPTION_PATH,
    OPTION_CERTIFICATES, // a file that must be readable
    OPTION_PLACE,        // a path or a database's URL
    OPTION_HEADER,
    OPTION_LOGIN,
    OPTION_COOKIE,
    OPTION_PROXY,
    OPTION_METHOD,
    OPTION_BODY,
    OPTION_PARAM,
    OPTION_FIELD,
} OptionType;

typedef enum {
    GROUP_INPUT,
    GROUP_LINKS,
    GROUP_LIMITS,
    GROUP_REQUESTS,
    GROUP_FIELDS,
    GROUP_OUTPUT,
    GROUP_CRAWL_FILE,
    GROUP_DISPLAY,
    GROUP_COUNT
} OptionGroup;

typedef enum {
    TRAIT_REPEATABLE = 1 << 0, // holds a list
    TRAIT_SECRET = 1 << 1,     // may hold a secret, which is never stored or shown
    TRAIT_LIVE = 1 << 2,       // can change while the crawl runs
    TRAIT_ONE_RUN = 1 << 3,    // is not stored with the crawl
    TRAIT_UNSAVED = 1 << 4,    // nor written to a job file, which must be able to run again
    TRAIT_ADVANCED = 1 << 5,   // --help only names it
} OptionTraits;

typedef struct {
    const char *name;        // long, without dashes
    char letter;             // short, or 0
    const char *placeholder; // "N", "FILE"; NULL for a flag
    OptionType type;
    size_t offset; // of the value in Settings
    OptionGroup group;
    unsigned traits;
    unsigned verbs; // 1 << Verb for each command that takes it

    int64_t least, most;        // a number's range, in the unit that it is held in
    const char *const *choices; // in the enum's order, ending in NULL
    const char *initial;        // the default as typed; NULL for zero or unset
    const char *automatic;      // the default in words, where crawltop works it out

    const char *summary; // one short line, without a final stop
    const char *details; // whole sentences for the manual, or NULL; `backticks` mark code
} Option;

// In the manual's order, group by group.
extern const Option OPTIONS[];
extern const size_t OPTION_COUNT;

const Option *Option_find(const char *name); // or NULL
const Option *Option_find_letter(char letter);
const char *OptionGroup_title(OptionGroup group);

static inline bool Option_is(const Option *option, OptionTraits trait) {
    return (option->traits & trait) != 0;
}

static inline bool Option_is_for(const Option *option, Verb verb) {
    return (option->verbs & 1U << verb) != 0;
}

static inline bool Option_holds_text(const Option *option) {
    return option->type >= OPTION_TEXT;
}
