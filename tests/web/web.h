// What the tests of crawling share, beyond the support library.
#pragma once

#include "support/process.h"
#include "support/site.h"

#define PAGE "<title>page</title>"
#define LINK(path) "<a href='" path "'>x</a>"
#define ROBOTS(rules)                                                                              \
    { "/robots.txt", "User-agent: *\n" rules, .type = "text/plain" }
#define REDIRECT(from, code, to)                                                                   \
    { from, .status = (code), .headers = "Location: " to "\r\n" }
#define ONCE "--retries", "0"
#define QUICK_RETRIES "--retry-wait", "10ms"

#define assert_verdict(records, url, json)                                                         \
    assert_json(Records_find(records, url), "outcome reason", json)
#define assert_ok(records, url) assert_verdict(records, url, "['ok', null]")
#define assert_all_ok(records, count) Web_expect_all_ok(records, count, __FILE__, __LINE__)
void Web_expect_all_ok(const cJSON *records, size_t count, const char *file, int line);

// Routes whose text is known only at run time.
SiteRoute Web_redirect(const char *target, int status, const char *location);
SiteRoute Web_file(const char *target, const char *type, const char *headers, GString *body);

// A handler that redirects to its context, a `const char *_Atomic` that the test sets later.
void Web_redirect_later(SiteCall *call);
// The number that a target such as /12 ends in. Any thread.
unsigned Web_number(const SiteCall *call);

// From one request's arrival to another's. A busy machine can delay the first, and so shorten this,
// unless the first had to be answered before the second was sent.
Micros Web_gap(Site *site, const char *earlier, size_t nth, const char *later, size_t mth);

// `ctl CRAWL status`, once the crawl answers.
cJSON *Web_status(const char *crawl);
bool Web_is_held_by(const char *crawl, const char *cause);
