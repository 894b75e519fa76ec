// Settings for a test, which last until it ends.
#pragma once

#include "settings/settings.h"
#include "support/process.h"

// GIVEN("depth", "2", "header", "A: b"): names and values, all of which must be taken.
#define GIVEN(...) Given_settings(WORDS(__VA_ARGS__))
Settings *Given_settings(const char *const *pairs);
Settings *Given_defaults(void);
Settings *Given_job(const char *text);

const char *Given_shown(const Settings *settings, const char *name);
const char *Given_saved(const Settings *settings, bool for_crawl_file);
// The message of a call that must have failed as a usage error. It frees the error.
const char *Given_refusal(bool succeeded, GError **error);
