// HTML as a browser with scripts off reads it. The text must be valid UTF-8. A parser belongs to
// one thread, and all that it returns lasts until its next call.
#pragma once

#include <glib.h>
#include <libxml/tree.h>
#include <stdbool.h>

typedef struct HtmlParser HtmlParser;

typedef struct {
    const char *text; // as written, with character references decoded; need not end in NUL
    size_t length;
    bool asset; // an image, script, style sheet or the like, not a way to another page
} HtmlLink;

// What a crawl needs from every page. Strings are NULL where the page has none.
typedef struct {
    const HtmlLink *links; // a, area, frame, iframe and meta refresh, in the source's order
    size_t link_count;
    const char *base;     // the href of the first <base> that has one
    const char *title;    // as document.title
    const char *language; // <html lang>
    bool nofollow;        // by a meta tag for `robots` or `crawltop`
} HtmlOutline;

HtmlParser *HtmlParser_new(void);
void HtmlParser_free(HtmlParser *parser);

// Outlines a page without building a tree. Assets are listed only if asked for.
void HtmlParser_scan(HtmlParser *parser, const char *text, size_t length, bool assets,
                     HtmlOutline *outline);

// Builds the tree and the same outline. NULL past the node limit. The tree lives in the parser's
// arena: read it, never change or free it. No node has a namespace, so that XPath needs no prefix;
// HTML names are lower case and SVG names keep the standard's capitals. Elements are numbered as by
// xmlXPathOrderDocElems.
xmlDoc *HtmlParser_parse(HtmlParser *parser, const char *text, size_t length, bool assets,
                         HtmlOutline *outline, GError **error);
