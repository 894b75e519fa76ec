// Finds the secrets in options' values, so that they are neither stored nor shown. Any thread.
#pragma once

#include "settings/options.h"

#define SECRET_MASK "***"

bool Secret_is_in(const Option *option, const char *value);
// A copy with SECRET_MASK in place of each secret.
char *Secret_mask(const Option *option, const char *value);
// Whether the value is one that Secret_mask gave.
bool Secret_is_masked(const Option *option, const char *value);
// A copy that may be stored: a URL without its login, a database's without its password. NULL if
// the value is of no use without its secret.
char *Secret_remove(const Option *option, const char *value);
