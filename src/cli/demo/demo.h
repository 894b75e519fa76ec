// The practice shop behind `crawltop demo`, served on loopback from threads of its own.
#pragma once

#include "settings/settings.h"

typedef struct Demo Demo;

// `port` 0 takes a free one.
Demo *Demo_start(uint16_t port, GError **error);
void Demo_stop(Demo *demo);

const char *Demo_url(const Demo *demo);
// The URL, fields and limits that show the shop off.
Settings *Demo_settings(const Demo *demo);
