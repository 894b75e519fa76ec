// A crawl's figures, and this process's, in Prometheus's text format. Every label takes its values
// from a fixed set, never from the crawl. Any thread.
#pragma once

#include "monitor/snapshot.h"

char *Exposition_render(const Snapshot *snapshot);
