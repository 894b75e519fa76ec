// How the crawl's figures and URLs are worded and coloured, the same in every view.
#pragma once

#include "base/format.h"
#include "monitor/snapshot.h"
#include "ui/screen/line.h"

typedef struct {
    char text[80];
} Phrase;

Phrase Phrase_count(uint64_t count, const char *noun); // "1 host", "1,200 hosts"
Phrase Phrase_rate(double per_second);                 // 0.5, 31.2, 1,204
Phrase Phrase_bandwidth(double bytes_per_second);      // 1.8 MB/s
Phrase Phrase_ago(Micros span);                        // 12s ago
// Rounded, but neither 0 nor 100 unless that is exact.
int Phrase_percent(uint64_t part, uint64_t whole);

const char *Phrase_state(CrawlState state);
const char *Phrase_phase(Phase phase);
const char *Phrase_hold(Hold hold);
Role Phrase_hold_role(Hold hold);
Role Phrase_status_role(int status);

// A clean URL from its host on, and from its path on.
const char *Phrase_host(const char *url);
const char *Phrase_path(const char *url);
bool Phrase_same_host(const char *url, const char *other);
// Each adds a dash for what is missing: NULL, a negative span, or zero.
void Phrase_url(Line *line, const char *url); // without its scheme
// Without its host too, if that is the host of `beside`.
void Phrase_url_beside(Line *line, const char *url, const char *beside);
void Phrase_span(Line *line, Role role, Micros span);
void Phrase_size(Line *line, int64_t bytes);
void Phrase_figure(Line *line, Role role, uint64_t count);
void Phrase_cause(Line *line, Reason reason, int status, const char *cause);
// The time in each phase that was entered.
void Phrase_timings(Line *line, const Micros *phases);
// What was skipped or ruled out; nothing if there is none.
void Phrase_skipped(Line *line, const Snapshot *crawl);
