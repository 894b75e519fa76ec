// HTML as a browser with scripts off reads it. The text must be valid UTF-8. A parser belongs to
// one thread, and all that it returns lasts until its next call.
#pragma once

#include <glib.h>
#include <libxml/tree.h>
#include <stdbool.h>

typedef struct HtmlParser HtmlParser;

enum {
    HTML_MAX_NODES = 4000000, // elements, texts and comments count one, and attributes two
    HTML_MAX_DEPTH = 512,     // deeper elements become siblings, as in a browser
};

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
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HtmlParser, HtmlParser_free)

// Outlines a page without building a tree. Assets are listed only if asked for.
void HtmlParser_scan(HtmlParser *parser, const char *text, size_t length, bool assets,
                     HtmlOutline *outline);

// Builds the tree and the same outline. NULL past the node limit. The tree lives in the parser's
// arena: read it, never change or free it. No node has a namespace, so that XPath needs no prefix;
// HTML names are lower case and SVG names keep the standard's capitals. Elements are numbered as by
// xmlXPathOrderDocElems.
xmlDoc *HtmlParser_parse(HtmlParser *parser, const char *text, size_t length, bool assets,
                         HtmlOutline *outline, GError **error);

typedef enum { NAMESPACE_HTML, NAMESPACE_SVG, NAMESPACE_MATHML } HtmlNamespace;

// These two take an element of a tree that HtmlParser_parse built.
static inline HtmlNamespace Html_namespace(const xmlNode *element) {
    return (HtmlNamespace)element->extra;
}

// A <template> has no children: they are in this fragment. NULL for any other element.
static inline xmlNode *Html_template_content(const xmlNode *element) {
    return element->psvi;
}
