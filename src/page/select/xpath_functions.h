// The functions that XPath expressions may call: XPath 1.0's, and those that let CSS run in linear
// time. An evaluation belongs to one thread.
#pragma once

#include "page/key_table.h"

#include <libxml/xpath.h>

typedef enum { XPATH_TYPE_NODES, XPATH_TYPE_NUMBER, XPATH_TYPE_OTHER } XPathType;

typedef struct {
    const char *name;
    unsigned least, most; // arguments
    XPathType result;
    bool takes_nodes;
    xmlXPathFunction body; // NULL for libxml2's own; ours are registered as OWN_PREFIX + name
} XPathFunction;

#define OWN_PREFIX "own-"

const XPathFunction *XPathFunction_find(const char *name, size_t length); // NULL if unknown

// `positions` remembers where elements stand among their siblings: empty it for each page.
void XPathFunction_register_all(xmlXPathContext *context, KeyTable *positions);

// Whether `word` is one of the words, parted by white space, in `list`.
bool XPath_has_word(const char *list, const char *word);
