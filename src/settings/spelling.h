// Finds the word that a mistyped one was meant to be. It borrows all its strings.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *typed;
    const char *nearest; // NULL while none was near enough
    size_t distance;
} Spelling;

void Spelling_consider(Spelling *spelling, const char *word);
// Sets "unknown option --foo; did you mean --for?" and returns false.
bool Spelling_refuse(const Spelling *spelling, const char *kind, const char *prefix,
                     GError **error);
