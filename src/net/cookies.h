// The user's cookie text, less the cookies that each host has since replaced with its own. libcurl
// would send both. Network thread only.
#pragma once

#include "net/response.h"

typedef struct {
    char *given;         // "a=1; b=2", or NULL
    GHashTable *by_host; // what is left of it, where that is less
} CookieText;

void CookieText_init(CookieText *cookies, const char *given);
void CookieText_clear(CookieText *cookies);

// NULL if there is nothing to send.
const char *CookieText_for(const CookieText *cookies, const char *host);
void CookieText_hear(CookieText *cookies, const char *url, const char *host,
                     const Response *response);
