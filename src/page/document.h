// One response in the forms that selectors read: source, tree and JSON. Each is made when first
// asked for. A document belongs to one thread, and is reused from page to page.
#pragma once

#include "page/html/html.h"
#include "page/json.h"
#include "page/media.h"
#include "page/url.h"

// The most that one page may yield as data, and again as links.
enum { MAX_YIELD_BYTES = 64 << 20 };

typedef struct Document Document;

Document *Document_new(void);
void Document_free(Document *document);

// Forgets the last page, and all that was returned for it. `page` must last until the next call.
void Document_open(Document *document, const Page *page, bool list_assets);

uint64_t Document_serial(const Document *document); // from 1: tells one page from the next
Media Document_media(const Document *document);
const Decoded *Document_source(Document *document);

// `*root` is the document node, or NULL if the page is neither HTML nor XML.
bool Document_tree(Document *document, xmlNode **root, GError **error);

// Empty unless the page is HTML. Building the tree replaces it, so do that first.
const HtmlOutline *Document_outline(Document *document);

const char *Document_language(Document *document); // or NULL

// Appends the clean URL that a link on this page leads to. False if it is no http or https URL.
bool Document_resolve(Document *document, const char *link, size_t length, GString *out);

// Holds all JSON that was read from this page.
Json *Document_json(Document *document);

// The JSON values that paths start from, as JsonIds: the response itself, or an HTML page's
// JSON-LD.
const GArray *Document_json_roots(Document *document, GError **error);
bool Document_has_linked_data(const Document *document); // whether those roots are JSON-LD

// Adds each JSON-LD block inside `root` to `roots`, and each member of a block's array or @graph.
void Document_find_linked_data(Document *document, const xmlNode *root, GArray *roots);

// Adds the values in some text of the page to `roots`, if it is JSON.
void Document_read_json(Document *document, const char *text, size_t length, GArray *roots);
