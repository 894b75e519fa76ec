// The addresses that elements hold, and their absolute form as values. One thread, the document's.
#pragma once

#include "page/document.h"

// The address that a node itself points to, by `href` or `src`, or NULL.
const char *Address_of(const xmlNode *node);

// Walks the links that an element or document stands for: its own address, or else the link
// around it, or else the links inside it. Start with `previous` as NULL; it ends with NULL.
const xmlNode *Address_next_link(const xmlNode *element, const xmlNode *previous);

// Appends a link resolved against the page, keeping its fragment; another scheme's, such as
// mailto:, as it is. False if it is blank or no URL.
bool Address_append(Document *document, const char *link, size_t length, GString *out);

// Whether the text of an element that has no link is an address, as in RSS's <link> or a sitemap's
// <loc>. In HTML it must look like one, so that a greyed-out "Next" is not taken for a path.
bool Address_is_in_text(const xmlNode *element, const char *text);
