// Finds a number in text written for people. Any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Appends the first number in valid UTF-8 text as JSON, digit for digit. False if there is none.
// `language` (a tag such as de-AT, or NULL) decides only what 1.299 and 1,299 mean.
bool Number_append_first(const char *text, size_t length, const char *language, GString *out);
