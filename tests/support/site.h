// A scripted HTTP/1.1 server on a free loopback port, with a thread for each connection. It lasts
// until the test ends (see lab.h). The Site_ functions are for the test's thread; handlers run on
// the server's, so they use only the SiteCall_ functions, and no cmocka assertion.
#pragma once

#include "support/lab.h"

typedef struct Site Site;

typedef struct {
    char *method, *target;
    char *headers; // as sent, a line each
    char *body;
    size_t body_length;
    unsigned nth;        // 1 for the first request of this target
    unsigned connection; // 1 for the site's first connection
    Micros at;           // monotonic
} SiteRequest;

// One request that a handler is answering.
typedef struct {
    Site *site;
    const SiteRequest *request;
    void *context; // the route's
} SiteCall;

// The first route that fits answers, and 404 if none does. A route with neither `raw` nor
// `handler` sends a whole response, and keeps the connection.
typedef struct {
    const char *target;  // exact, or with `*` for any text; a bare "*" leaves out /robots.txt
    const char *body;    // NULL is empty
    int status;          // 0 is 200
    const char *headers; // lines, each ending in \r\n
    const char *type;    // NULL is HTML in UTF-8, and "" sends no Content-Type
    const char *raw;     // sent as it is, after which the connection closes; "" only closes it
    size_t length;       // of `body` or `raw`, if it holds a NUL
    Micros delay;        // before the answer
    bool gated;          // the answer waits until Site_open_gate
    unsigned times;      // fits only the first so many requests of each target; 0 is all
    // The connection closes after it, unless it called SiteCall_reply.
    void (*handler)(SiteCall *call);
    void *context;
} SiteRoute;

// Each site of a test is its own host: 127.0.0.1, then 127.0.0.2, and so on.
#define SITE(...) Site_start(NULL, (const SiteRoute[]){__VA_ARGS__, {0}})
// `routes` end with one that has no target. They are copied, but not their strings and
// contexts, which must outlive the test's function: static, or kept by the lab.
// `address` is any 127.x.y.z, or NULL for the next.
Site *Site_start(const char *address, const SiteRoute *routes);
// Drops every connection and refuses new ones, keeping the port and the log for Site_restart.
void Site_stop(Site *site);
void Site_restart(Site *site);
void Site_open_gate(Site *site);
void Site_close_gate(Site *site); // as it is at first

const char *Site_url(const Site *site, const char *path); // path may be ""
const char *Site_host(const Site *site);                  // "127.0.0.1:4567"

// What it received, in order of arrival. `target` is matched as a route's is, and NULL is all.
size_t Site_count(Site *site, const char *target);
const SiteRequest *Site_request(Site *site, const char *target, size_t index);
// The target of each request but those for /robots.txt, sorted and parted by spaces.
const char *Site_targets(Site *site);
// Requests that have arrived and whose answer has not begun: now, and the most at once.
unsigned Site_active(Site *site);
unsigned Site_peak(Site *site);
void Site_reset_peak(Site *site);

// Its first header of that name, or NULL. It lasts as long as the site. Any thread.
const char *SiteRequest_header(const SiteRequest *request, const char *name);

// Sends a whole response: SiteCall_reply(call, &(SiteRoute){.status = 503}).
void SiteCall_reply(SiteCall *call, const SiteRoute *answer);
void SiteCall_html(SiteCall *call, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Each is false once the client has gone or the site has stopped.
bool SiteCall_send(SiteCall *call, const void *bytes, size_t length);
bool SiteCall_sleep(SiteCall *call, Micros span);
bool SiteCall_await_gate(SiteCall *call);
