// The practice shop behind `crawltop demo`, served on loopback from threads of its own.
#pragma once

#include "settings/settings.h"

typedef struct Demo Demo;

// `port` 0 takes a free one.
Demo *Demo_start(uint16_t port, GError **error);
void Demo_stop(Demo *demo);

// Each ends in a slash. The outlet is rate-limited, and has a port of its own so that slowing down
// for it does not slow the shop.
const char *Demo_url(const Demo *demo);
const char *Demo_outlet_url(const Demo *demo);
// The URLs, fields and limits that show the shop off.
Settings *Demo_settings(const Demo *demo);
