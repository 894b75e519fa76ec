// Serves a crawl's figures to Prometheus, on a thread of its own.
#pragma once

#include "monitor/remote.h"

typedef struct Metrics Metrics;

// Listens at [HOST:]PORT. An address that cannot be had is ERROR_USAGE.
Metrics *Metrics_listen(const char *address, GError **error);
// Starts answering from `crawl`, which must outlive it.
void Metrics_serve(Metrics *metrics, Remote *crawl);
void Metrics_stop(Metrics *metrics);
