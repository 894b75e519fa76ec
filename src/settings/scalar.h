// Reads and writes the values that are not text: flags, choices, numbers, durations and sizes.
// Any thread.
#pragma once

#include "settings/options.h"
#include "settings/settings.h"

bool Scalar_set(Settings *settings, const Option *option, const char *value, GError **error);
void Scalar_reset(Settings *settings, const Option *option);
// Exactly, and so that Scalar_set reads it back.
char *Scalar_show(const Settings *settings, const Option *option);
// What the option takes, in words: "a whole number from 1 to 20000".
char *Scalar_describe(const Option *option);
