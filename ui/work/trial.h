// Tries a draft field on stored pages, off the dashboard's thread: on one page at once, and on a
// sample of them when the typing pauses. For the dashboard's thread.
#pragma once

#include "page/preview.h"
#include "ui/work/item.h"
#include "ui/work/watch.h"

// What the draft found on one page.
typedef struct {
    bool tried;
    bool missed; // on the page, or in one of its items
    bool several;
    char *value; // or NULL
} Tally;

// The close look at one page. Its strings are NULL where there is nothing to say.
typedef struct {
    const char *fault; // in the draft, or in reading the page
    const char *language, *xpath, *take, *hint;
    PreviewResult result;
    Micros took;
    GStringChunk *strings;
} Closeup;

typedef struct {
    GPtrArray *pages; // Item, with bodies
    Tally *tallies;   // one for each page
    Closeup closeup;
    bool is_loaded;
    char *fault; // in loading, or NULL

    Watch *watch;
    char *first_url, *draft;
    guint page, tried;
    Errand *loading, *looking, *sampling;
    Micros loaded_at;
} Trial;

// The sample starts with the page at `first_url`, which may be NULL, and goes on with the newest.
void Trial_init(Trial *trial, Watch *watch, const char *first_url);
void Trial_clear(Trial *trial);
// Call it on every turn. `draft` is a field's specification, or NULL for only the page's markup.
void Trial_run(Trial *trial, const char *draft, guint page);
