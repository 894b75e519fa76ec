// The default name of a new crawl's file.
#pragma once

#include "settings/settings.h"
#include "store/store.h"

// Creates HOST.crawl, or the next name that is free, and puts that in `settings->db`.
Store *Naming_create_store(Settings *settings, GError **error);
