// A regular expression that cannot run away. It belongs to one thread.
#pragma once

#include "page/select/match.h"

typedef struct Regex Regex;

Regex *Regex_new(const char *pattern, GError **error);
void Regex_free(Regex *regex);

// Call before the first run on each page: all its runs share one allowance of time.
void Regex_begin_page(Regex *regex, size_t page_length);

// Adds the first group that took part in each match, or the whole match if none did.
bool Regex_run(Regex *regex, const char *text, size_t length, bool first_only, MatchList *matches,
               GError **error);
