// A libcurl handle that is used for one request after another, and the callbacks that fill each
// Response. Private to net/.
#pragma once

#include "net/poller.h"
#include "net/profile.h"
#include "net/response.h"

typedef struct Transfer {
    CURL *easy;
    Profile *profile;
    Poller *poller;
    unsigned shape; // what Profile_shape last set, so that it need not be set again
    struct curl_slist *own_headers;
    char detail[CURL_ERROR_SIZE];

    // Of the present request.
    struct Lane *lane;
    GList link;
    void *owner;
    const char *url, *host;
    bool has_cookie_text; // the handle has, from this request or an earlier one
    Response *response;
    BodyWish wish;
    size_t most;
    int port;
    curl_socket_t opened; // the last socket that it opened, if any
    bool multiplex, https, may_be_private, name_private, repeatable, asked_for_range;
    bool refused_private, proxied, lacked_descriptor;
    bool headers_done;
    bool satisfied; // has all that is wanted, so that an error from here on is no fault
} Transfer;

Transfer *Transfer_new(Profile *profile, CURLSH *share, Poller *poller);
void Transfer_free(Transfer *transfer);

// False if the request ended before it began, with its fault set.
bool Transfer_begin(Transfer *transfer, const Request *request, const char *cookie_text,
                    Response *response);
void Transfer_end(Transfer *transfer, CURLcode code);
