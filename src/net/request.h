// One request, and the options that all requests share.
#pragma once

#include "base/clock.h"

#include <glib.h>
#include <stdbool.h>

typedef enum {
    KEEP_ALL,
    KEEP_START,   // the first `most` bytes, with no fault if there are more
    KEEP_IF_TEXT, // by NetOptions.is_text
    KEEP_NOTHING, // a short body is still read, to keep the connection
    KEEP_HEADERS, // stop as soon as they have come
} BodyWish;

// `url` and `host` must last until it ends. The other strings may be NULL, and need last only for
// the call that starts it.
typedef struct {
    const char *url;
    const char *host; // as in the URL, with its port
    const char *method, *body;
    const char *etag, *last_modified;
    bool with_secrets; // the options' headers, user and cookie text
    const char *login; // "user:password", in place of the options' user
    bool may_be_private;
    bool http1_only;
    bool multiplex; // the host is known to speak HTTP/2
    BodyWish wish;  // for a 2xx answer; no other body is kept
    size_t most;
    size_t expected; // body bytes to set aside at once
} Request;

typedef struct {
    const char *agent, *proxy, *cacert;
    const GPtrArray *headers;
    const char *user;
    bool insecure;
    Micros timeout;
    bool (*is_text)(const char *content_type);
} NetOptions;
