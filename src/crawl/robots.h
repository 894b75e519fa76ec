// The rules of one robots.txt (RFC 9309) for one agent. Never changed once parsed; any thread.
#pragma once

#include "base/clock.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Robots Robots;

// What lies beyond is ignored, as the RFC allows.
enum { ROBOTS_MOST_BYTES = 512 * 1024 };

Robots *Robots_parse(const char *text, size_t length, const char *agent);
void Robots_free(Robots *robots);

// `target` is a clean URL's path and query.
bool Robots_allow(const Robots *robots, const char *target);
// 0 without a Crawl-delay. At most a year, so that adding it to a time cannot overflow.
Micros Robots_delay(const Robots *robots);
size_t Robots_rule_count(const Robots *robots);

// Visits the value of each Sitemap line, as it is written.
void Robots_sitemaps(const char *text, size_t length,
                     void (*visit)(const char *link, size_t length, void *context), void *context);
