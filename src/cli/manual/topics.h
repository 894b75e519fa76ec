// The manual's text that belongs to no single option. `backticks` mark code.
#pragma once

#include "settings/options.h"

typedef struct {
    const char *title;
    const char *const *paragraphs; // ending in NULL; one that starts with a tab is an example
} Topic;

extern const char TOPIC_INTRODUCTION[];
extern const Topic TOPICS[]; // ending in one without a title

typedef struct {
    const char *status;
    const char *meaning;
} ExitStatus;

extern const ExitStatus EXIT_STATUSES[]; // ending in one without a status

// Each gives a new string: "crawltop resume CRAWL [OPTIONS]", "-c, --concurrency N".
char *Topic_verb_usage(const VerbInfo *verb);
char *Topic_option_usage(const Option *option);
// All that there is to say about an option, in sentences, but for its default.
char *Topic_option_meaning(const Option *option);
char *Topic_option_default(const Option *option); // or NULL
