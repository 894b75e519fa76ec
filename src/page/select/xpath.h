// A compiled XPath expression. libxml2 writes into it as it runs, so it belongs to one thread.
#pragma once

#include "page/select/cursor.h"
#include "page/select/match.h"

typedef struct XPath XPath;

// Reads to the end of the cursor's text. `flags` are SelectorFlags.
XPath *XPath_new(Cursor cursor, unsigned flags);
void XPath_free(XPath *xpath);

bool XPath_is_absolute(const XPath *xpath); // it gives the same from every context node
const char *XPath_hint(const XPath *xpath); // a likely cause of never matching, or NULL

// Call before the first run on each page: all its runs share one allowance of work.
void XPath_begin_page(XPath *xpath, size_t page_length);

// Adds the nodes in document order, or the one string, number or boolean.
bool XPath_run(XPath *xpath, xmlNode *context, MatchList *matches, GError **error);
