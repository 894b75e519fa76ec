// Makes and links libxml2 nodes in an arena. libxml2 only ever reads them.
#pragma once

#include "page/html/arena.h"
#include "page/html/html.h"

#include <libxml/parserInternals.h>

typedef struct {
    Arena *arena;
    xmlDoc *document;
    size_t nodes;
    ptrdiff_t elements;
    bool reordered; // some element is not where its number says
} Dom;

// Where a node is to go.
typedef struct {
    xmlNode *parent;
    xmlNode *before; // NULL for the end
} Place;

void Dom_start(Dom *dom, Arena *arena);

// Numbers the elements in document order, if they are not.
void Dom_finish(Dom *dom);

ALWAYS_INLINE xmlNode *Dom_node(Dom *dom, xmlElementType type, const xmlChar *name) {
    // Copying compiles to a few vector moves, and clearing to a slow string instruction.
    extern const xmlNode dom_blank_node;
    xmlNode *node = Arena_take(dom->arena, sizeof *node);
    *node = dom_blank_node;
    node->type = type;
    node->name = name;
    node->doc = dom->document;
    dom->nodes++;
    return node;
}

// Names and values are not copied.
ALWAYS_INLINE xmlNode *Dom_element(Dom *dom, const char *name, HtmlNamespace space) {
    xmlNode *element = Dom_node(dom, XML_ELEMENT_NODE, (const xmlChar *)name);
    element->extra = (unsigned short)space;
    element->content = (xmlChar *)-++dom->elements;
    return element;
}

// Adds an attribute after `last`, which is NULL for an element's first, and returns it.
xmlAttr *Dom_add_attribute(Dom *dom, xmlNode *element, xmlAttr *last, const char *name,
                           const char *value);

// A copy without children, which shares the original's strings.
xmlNode *Dom_clone(Dom *dom, const xmlNode *node);

ALWAYS_INLINE void Dom_insert(Place place, xmlNode *node) {
    xmlNode **previous = place.before ? &place.before->prev : &place.parent->last;
    node->parent = place.parent;
    node->next = place.before;
    node->prev = *previous;
    *(node->prev ? &node->prev->next : &place.parent->children) = node;
    *previous = node;
}

// Joins the text to a text node just before the place, if there is one.
void Dom_insert_text(Dom *dom, Place place, Slice text);
void Dom_insert_comment(Dom *dom, Place place, Slice text);

// The identifiers may be NULL.
void Dom_add_doctype(Dom *dom, const char *name, const char *public_id, const char *system_id);

void Dom_detach(Dom *dom, xmlNode *node);

// Gives the children of `from` to `to`, in place of its own.
void Dom_move_children(Dom *dom, xmlNode *from, xmlNode *to);

// NULL if the element has no such attribute.
const char *Dom_attribute(const xmlNode *element, const char *name);
