// NetOptions in libcurl's terms. Transfers keep a reference to the profile that they began under,
// so options can change while they run. Network thread only.
#pragma once

#include "net/request.h"

#include <curl/curl.h>

typedef struct {
    char *agent, *proxy, *cacert, *user;
    struct curl_slist *plain_headers, *secret_headers; // the second includes the first
    bool has_range_header;                             // among the secret ones
    bool insecure;
    Micros timeout;
    bool (*is_text)(const char *content_type);
    bool proxies_http, proxies_https, has_proxy_exceptions;
} Profile;

Profile *Profile_new(const NetOptions *options);
Profile *Profile_ref(Profile *profile);
void Profile_unref(Profile *profile);

// Sets on a new handle what is the same for every request.
void Profile_prepare(const Profile *profile, CURL *easy);
// Sets what depends on the request, but for its URL. Returns a list to free after the transfer.
struct curl_slist *Profile_shape(const Profile *profile, const Request *request, CURL *easy);

// Whether a connection to `port` for this request leads to a proxy.
bool Profile_is_proxy(const Profile *profile, bool https, int url_port, int port);
