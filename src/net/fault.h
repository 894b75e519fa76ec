// Puts libcurl's errors in the user's terms.
#pragma once

#include "net/response.h"

#include <curl/curl.h>

// `detail` is libcurl's own text, `phase` how far the request got.
Fault Fault_from_curl(CURLcode code, const char *detail, Phase phase, int os_error, bool proxied);
