// Questions about the nodes of a page's tree, HTML or XML. Nothing here allocates. Any thread.
#pragma once

#include <glib.h>
#include <libxml/tree.h>
#include <stdbool.h>
#include <string.h>

typedef enum {
    TRAIT_BLOCK = 1 << 0,  // its text stands apart from its neighbours'
    TRAIT_UNSEEN = 1 << 1, // a reader never sees its content
    TRAIT_VOID = 1 << 2,   // it has no end tag
    TRAIT_RAW = 1 << 3,    // its text is written without escapes
} ElementTraits;

static inline bool Node_is_element(const xmlNode *node) {
    return node && node->type == XML_ELEMENT_NODE;
}

// An element or the document: its text is in its children.
static inline bool Node_is_container(const xmlNode *node) {
    return node->type == XML_ELEMENT_NODE || node == (const xmlNode *)node->doc;
}

static inline const char *Node_name(const xmlNode *node) {
    return (const char *)node->name;
}

static inline bool Node_is(const xmlNode *node, const char *name) {
    return Node_is_element(node) && node->name[0] == (xmlChar)name[0] &&
           strcmp(Node_name(node), name) == 0;
}

static inline bool Node_is_xml(const xmlNode *node) {
    return node->doc->type != XML_HTML_DOCUMENT_NODE;
}

// By the element's name as HTML means it. XML has only blocks, for the XHTML in feeds.
unsigned Node_traits(const xmlNode *element);

// The text of a text node, comment or attribute.
const char *Node_content(const xmlNode *node);

// NULL if `node` is no element or lacks the attribute.
const char *Node_attribute(const xmlNode *node, const char *name);

// The namespace prefix that an XML element or attribute was written with, or NULL.
const char *Node_prefix(const xmlNode *node);

// The node after `node` in document order, or NULL after the last one inside `root`.
xmlNode *Node_next(const xmlNode *node, const xmlNode *root);
