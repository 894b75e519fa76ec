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
Micros Robots_delay(const Robots *robots); // 0 without a Crawl-delay
size_t Robots_rule_count(const Robots *robots);
