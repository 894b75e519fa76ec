// Fetching, keeping and applying the robots.txt of one origin.
#pragma once

#include "crawl/schedule/host.h"

typedef enum {
    PASSAGE_ALLOWED,
    PASSAGE_BARRED,
    PASSAGE_PENDING, // robots.txt is on its way
    PASSAGE_UNKNOWN, // it has to be fetched
} Passage;

Passage Gate_check(const Gate *gate, const Task *task, Micros now);
// A new task that fetches robots.txt on behalf of `task`.
Task *Gate_load(Gate *gate, const Task *task);
// Takes in how that task ended.
void Gate_learn(Gate *gate, Task *fetch, Micros now);
// Gives a barred task a new attempt that says why.
void Gate_explain(const Gate *gate, Task *task);
// Lets a failed fetch be tried again.
void Gate_forgive(Gate *gate);
