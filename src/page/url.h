// WHATWG URL resolution for http and https. A "clean" URL is what it writes: absolute, ASCII, and
// without a fragment, a user name or a password. Any thread.
#pragma once

#include "page/charset.h"

#include <glib.h>
#include <stdbool.h>

// Offsets into a clean URL, such as https://example.com:8080/a/b?q
typedef struct {
    const char *text;
    size_t length;
    size_t host;     // after "://"
    size_t host_end; // at the port's colon, or at the path
    size_t path;     // at the first slash
    size_t query;    // at the question mark, or `length`
    bool https;
} Url;

// Finds the parts of a clean URL, which must outlive the result.
Url Url_split(const char *clean, size_t length);

// Appends the clean form of `link` to `out`. False, with `out` unchanged, if it is no http or https
// URL. `base` may be NULL. `charset` encodes the query; NULL is UTF-8.
bool Url_resolve(const Url *base, const char *link, size_t length, const Charset *charset,
                 GString *out);

// The same for a Location header, whose raw bytes are percent-encoded as they came.
bool Url_resolve_location(const Url *base, const char *location, GString *out);

// Appends the clean form of a URL that a user typed, which may lack its scheme; with a user name it
// may not, or every e-mail address would pass. `*credentials` (optional) gets a new, unescaped
// "user:password", or NULL.
bool Url_from_user(const char *typed, GString *out, char **credentials);

// Adds KEY=VALUE, escaped, to the query of the clean URL in `url`.
void Url_add_param(GString *url, const char *key_and_value);

// Whether text starts with "http:" or "https:", in either case.
bool Url_has_scheme(const char *text, size_t length);
