// Settings as the text of a job file, which is also how a crawl stores them. settings.h declares
// the functions that read and write that text. Any thread.
#pragma once

#include "settings/settings.h"
#include "settings/verb.h"

// New settings from the file that `typed->job` names, with `typed` winning. A job describes a whole
// crawl, so its options that `verb` does not take are passed over.
Settings *Job_load(const Settings *typed, Verb verb, GError **error);
