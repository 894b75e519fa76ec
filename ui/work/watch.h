// Keeps a recent snapshot of the crawl, and sets the dashboard's pace: four frames a second while
// anything moves, and one while nothing does. For the dashboard's thread.
#pragma once

#include "monitor/remote.h"
#include "settings/settings.h"
#include "ui/work/crew.h"

typedef struct {
    Crew *crew;
    Remote *crawl;

    Snapshot *latest;   // empty until `has_answer`
    Snapshot *frozen;   // or NULL; may be `latest`
    Settings *settings; // the crawl's, without secrets
    char *job;          // the same as text
    char *fault;        // why there is no newer snapshot, or NULL
    bool has_answer;
    bool fields_changed; // since the first snapshot, so stored data may still be catching up
    bool is_new;         // a snapshot has come, or is overdue; cleared by whoever draws
    Micros shown_at;     // the real time of the snapshot on show
    Micros changed_at;   // when the store last had cause to change

    SnapshotQuery asked;
    unsigned latest_parts, frozen_parts;
    int outstanding;
    bool stale;
    Micros ticked_at, answered_at, settings_at, stirred_at;
} Watch;

void Watch_init(Watch *watch, Crew *crew, Remote *crawl);
void Watch_clear(Watch *watch);

// Sends for a snapshot if one is due, or if `query` is new. Call it on every turn.
void Watch_ask(Watch *watch, const SnapshotQuery *query);
Micros Watch_next_tick(const Watch *watch);
// What views show. It lasts until the next Crew_collect.
const Snapshot *Watch_shown(const Watch *watch);
void Watch_freeze(Watch *watch, bool frozen);

// Keeps the fast pace up for a while.
void Watch_stir(Watch *watch);
// A command has changed the crawl: look again at once.
void Watch_expect_change(Watch *watch);
