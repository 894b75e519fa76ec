// What the two halves of the judge share: judge.c deals with one attempt, watch.c with a host.
#pragma once

#include "crawl/schedule/judge.h"

// The task's latest verdict is final.
void Judge_finish(Judge *judge, Task *task, Micros now);

void Watch_suspect(Judge *judge, Watch *watch, Task *task, Symptom symptom, Micros now);
void Watch_acquit(Judge *judge, Task *task);
// A request that began at `started` worked, so what went wrong before that stands.
void Watch_vindicate(Judge *judge, Watch *watch, Micros started, Micros now);
// Some host answered.
void Watch_hear_network(Judge *judge, Micros started, Micros now);
// Probes if ten URLs in a row have gone wrong.
void Watch_check_streak(Judge *judge, Watch *watch, Micros now);
// A good answer that came at `ended` has been read; what went wrong since then is still in a row.
void Watch_resume_streak(Judge *judge, Watch *watch, Micros ended, Micros now);
// Puts a suspect back in the queue, without the attempts that it lost.
void Watch_refund(Judge *judge, Task *task, Micros now);
// Takes a finished probe.
void Watch_read_probe(Judge *judge, Task *probe, Micros now);
