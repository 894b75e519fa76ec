// curl's URL patterns, [1-100], [001-100:5], [a-z] and {a,b}, with the last one turning fastest.
// Never changed once parsed; any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Pattern Pattern;

#define PATTERN_MOST_URLS (UINT64_C(1) << 31)

// Brackets that are no range are literal. A backward range or too many URLs is ERROR_USAGE.
Pattern *Pattern_parse(const char *text, GError **error);
void Pattern_free(Pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, Pattern_free)

bool Pattern_is_literal(const Pattern *pattern);
uint64_t Pattern_count(const Pattern *pattern);
// How many URLs in a row share their scheme, host and port.
uint64_t Pattern_run_length(const Pattern *pattern);
// Replaces the content of `out` with one expansion, still as typed.
void Pattern_expand(const Pattern *pattern, uint64_t index, GString *out);
