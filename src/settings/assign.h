// Changes to one option of a Settings, for the readers of command lines and job files.
#pragma once

#include "settings/options.h"
#include "settings/settings.h"

// Settings_set for a known option, but it looks for no cookie or certificate file. Cookies and
// bodies that are given twice are joined, as curl joins them.
bool Settings_add(Settings *settings, const Option *option, const char *value, GError **error);
// Back to the default, and not given.
void Settings_forget(Settings *settings, const Option *option);
// The option of that name, or NULL and an error that suggests the nearest.
const Option *Settings_find_option(const char *name, GError **error);
