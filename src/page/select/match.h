// What a selector finds. A match lasts until its selector runs again or the next page is opened.
#pragma once

#include "page/json.h"

#include <libxml/tree.h>

typedef enum {
    SELECT_IN_ITEMS = 1 << 0,   // it will run under `each`
    SELECT_FIRST_ONLY = 1 << 1, // matches after the first may be left out
} SelectorFlags;

typedef enum { MATCH_NODE, MATCH_JSON, MATCH_TEXT, MATCH_NUMBER, MATCH_BOOLEAN } MatchKind;

typedef struct {
    MatchKind kind;
    union {
        xmlNode *node; // an element, attribute, text, comment or the document
        JsonId json;
        struct {
            const char *text; // valid UTF-8 that may hold NUL, and need not end in one
            size_t length;
        };
        double number;
        bool boolean;
    };
} Match;

// A zeroed list is empty.
typedef struct {
    Match *items;
    size_t count, capacity;
} MatchList;

static inline void MatchList_add(MatchList *matches, Match match) {
    if (matches->count == matches->capacity) {
        matches->capacity = MAX(16, matches->capacity * 2);
        matches->items = g_renew(Match, matches->items, matches->capacity);
    }
    matches->items[matches->count++] = match;
}
