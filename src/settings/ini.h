// The syntax of job files: `name = value` lines, which may repeat, under an optional [crawltop].
// A value is taken as it stands, backslashes and all, unless it is in quotes. Any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>

// `value` is NULL for a name that stands alone.
typedef bool IniVisit(const char *name, const char *value, void *context, GError **error);

// Visits each entry of UTF-8 text, or UTF-16 with a BOM. Errors begin with "SOURCE:LINE: ".
bool Ini_read(const char *text, size_t length, const char *source, IniVisit *visit, void *context,
              GError **error);

void Ini_begin(GString *out);
// Appends an entry that Ini_read gives back exactly.
void Ini_write(GString *out, const char *name, const char *value);
