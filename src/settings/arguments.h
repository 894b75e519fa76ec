// The command line. Options may stand anywhere, as `-c 10`, `-c10`, `--concurrency 10` or
// `--concurrency=10`; `--` ends them. An Arguments owns what it holds.
#pragma once

#include "settings/settings.h"
#include "settings/verb.h"

typedef struct {
    Verb verb;
    Settings *settings; // with --job read, and a command's CRAWL in `db`
    GPtrArray *words;   // ctl's command: at least one string for VERB_CTL, otherwise empty
} Arguments;

// Takes main's argc and argv. Faults are ERROR_USAGE, and leave nothing to clear.
bool Arguments_parse(Arguments *arguments, int count, char **values, GError **error);
void Arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, Arguments_clear)
