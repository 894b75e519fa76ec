// What the store knows of a URL. Text is valid UTF-8 without NUL, and URLs are clean (page/url.h).
#pragma once

#include "base/clock.h"
#include "base/verdict.h"

#include <glib.h>

typedef uint32_t UrlId;  // from 1
typedef uint32_t HostId; // from 1. A host is a URL's name and port as written, whatever its scheme.

// Why a URL is in the crawl. A URL that is found twice has the traits of both finds.
typedef enum {
    TRAIT_FOLLOW = 1 << 0,  // take its links
    TRAIT_EXTRACT = 1 << 1, // take its fields; with neither, it is only checked
    TRAIT_GIVEN = 1 << 2,   // typed, or in a pattern, list or sitemap
    TRAIT_LISTED = 1 << 3,  // given by a sitemap
    TRAIT_TRUSTED = 1 << 4, // may be at a private address
    TRAIT_SITEMAP = 1 << 5, // a sitemap itself: no record, and distinct from a page at the same URL
} Trait;

// Strings are NULL where there is nothing to say.
typedef struct {
    UrlId id;
    const char *url;
    const char *final_url; // never NULL when read
    const char *redirects; // "STATUS URL\n" for each hop, naming where it led
    Outcome outcome;
    Reason reason;
    const char *cause; // a few words that, with the reason and status, group failures: "not found"
    const char *message;
    int status;               // 0 if no answer came
    const char *content_type; // the whole header; exports show only the media type
    int64_t bytes;            // of the decompressed body
    Micros elapsed;
    uint32_t attempts;
    Micros fetched_at; // real time
    const char *title;
    const char *data; // JSON
    uint64_t recipe;  // identifies the fields that gave `data`
    const char *etag, *last_modified;

    // The store's own; ignored when storing.
    unsigned traits;
    uint32_t depth;
    const char *referrer;
    Change change;
    uint64_t sequence; // rises with each record stored, in the order of commits
} Record;

typedef struct {
    uint64_t queued; // to be fetched, claimed or not; sitemaps count, parked URLs do not
    uint64_t outcomes[OUTCOME_COUNT];
    uint64_t reasons[REASON_COUNT];
    uint64_t fetched; // records with at least one attempt; a refresh counts afresh
    uint64_t given_hosts;
} Totals;
