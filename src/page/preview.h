// Tries one draft field on pages, for the playground. A preview belongs to one thread, and all that
// it returns lasts until its next call. No I/O.
#pragma once

#include "page/reader.h"

typedef struct {
    const char *text; // one line of markup, unindented; valid UTF-8, but not made printable
    unsigned indent;  // in levels
    bool marked;      // it is a match, or holds the text or attribute that is one
} PreviewLine;

typedef struct {
    size_t matches;       // on the whole page, or under `each` in all of its items
    size_t items;         // matches of `each`; 1 without it
    size_t items_matched; // items in which the field matched
    const char *value;    // JSON, as it would be stored; under `each`, an array with one an item

    // The page's markup (or its JSON or source, for those selectors), from some lines before the
    // first match, or from the start of the body if there is none. At most PREVIEW_MAX_LINES.
    const PreviewLine *lines;
    size_t line_count;
    size_t first_marked; // the line to scroll to; 0 if none is marked
} PreviewResult;

enum { PREVIEW_MAX_LINES = 400 };

typedef struct Preview Preview;

// Compiles NAME[:TYPE][[]]=SELECTOR and the crawl's `each`, which may be NULL. The error's message
// gives only the fault, with its position in the selector where it has one.
Preview *Preview_new(const char *specification, const char *each, GError **error);
void Preview_free(Preview *preview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Preview, Preview_free)

const char *Preview_language(const Preview *preview); // "CSS", "XPath", "JSON" or "Regex"
const char *Preview_xpath(const Preview *preview);    // what CSS translates to; otherwise NULL
const char *Preview_take(const Preview *preview);     // "text, first match", "number, all matches"
const char *Preview_hint(const Preview *preview);     // a likely cause of not matching, or NULL

// Without `excerpt` there are no lines, which is faster for counting over a sample of pages.
// False as PageReader_read is.
bool Preview_run(Preview *preview, const Page *page, bool excerpt, PreviewResult *result,
                 GError **error);
