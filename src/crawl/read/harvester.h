// Reads the body of a task's latest answer: decompresses it, takes its links and data, and packs it
// for the store. A harvester belongs to one worker.
#pragma once

#include "crawl/read/matches.h"
#include "crawl/rules.h"
#include "crawl/scope.h"
#include "crawl/task.h"

#define ROBOTS_AGENT "crawltop"

typedef struct Harvester Harvester;

Harvester *Harvester_new(Scope *scope, Matches *matches);
void Harvester_free(Harvester *harvester);

// Fills the task's harvest, or fails its attempt, and frees the response's body.
void Harvester_read(Harvester *harvester, Task *task, Rules *rules);

// The most that a task's body may be, decompressed.
size_t Harvester_size_limit(const Task *task, const Rules *rules);
