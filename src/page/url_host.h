// The host parser of the WHATWG URL standard, for url.c. Any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Appends a name in lower case and Punycode, or an address in its usual form. After false, `out`
// may end in a part of it.
bool UrlHost_append(const char *host, size_t length, GString *out);

// These take a host as UrlHost_append wrote it.
bool UrlHost_is_ipv4(const char *host, size_t length);
bool UrlHost_is_loopback(const char *host, size_t length);
