#include "page/html/dom.h"

#include <assert.h>
#include <libxml/xpath.h>

const xmlNode dom_blank_node = {.type = XML_ELEMENT_NODE};

void Dom_start(Dom *dom, Arena *arena) {
    xmlDoc *document = Arena_take(arena, sizeof *document);
    *document = (xmlDoc){.type = XML_HTML_DOCUMENT_NODE,
                         .doc = document,
                         .standalone = 1,
                         .encoding = (xmlChar *)"UTF-8",
                         .charset = XML_CHAR_ENCODING_UTF8,
                         .properties = XML_DOC_HTML};
    *dom = (Dom){.arena = arena, .document = document};
}

void Dom_finish(Dom *dom) {
    if (dom->reordered)
        xmlXPathOrderDocElems(dom->document);
}

xmlAttr *Dom_add_attribute(Dom *dom, xmlNode *element, xmlAttr *last, const char *name,
                           const char *value) {
    static_assert(sizeof(xmlAttr) <= sizeof(xmlNode), "an attribute is made as a node");
    xmlAttr *attribute = Arena_take(dom->arena, sizeof *attribute);
    memcpy(attribute, &dom_blank_node, sizeof *attribute);
    dom->nodes++;
    xmlNode *text = Dom_node(dom, XML_TEXT_NODE, xmlStringText);
    text->content = (xmlChar *)value;
    text->parent = (xmlNode *)attribute;
    attribute->type = XML_ATTRIBUTE_NODE;
    attribute->name = (const xmlChar *)name;
    attribute->doc = dom->document;
    attribute->children = attribute->last = text;
    attribute->parent = element;
    attribute->prev = last;
    *(last ? &last->next : &element->properties) = attribute;
    return attribute;
}

xmlNode *Dom_clone(Dom *dom, const xmlNode *node) {
    if (node->type != XML_ELEMENT_NODE) {
        xmlNode *clone = Dom_node(dom, node->type, node->name);
        clone->content = node->content;
        return clone;
    }
    xmlNode *clone = Dom_element(dom, (const char *)node->name, Html_namespace(node));
    clone->psvi = Html_template_content(node);
    xmlAttr *last = NULL;
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        last = Dom_add_attribute(dom, clone, last, (const char *)attribute->name,
                                 (const char *)attribute->children->content);
    return clone;
}

// A text node keeps its length in `psvi`. Once `extra` is set, its room is the next power of two,
// so that a text made of many pieces takes linear time.
static void extend_text(Dom *dom, xmlNode *node, Slice more) {
    size_t old_length = GPOINTER_TO_SIZE(node->psvi), length = old_length + Slice_length(more);
    if (!node->extra || g_bit_storage(length) != g_bit_storage(old_length)) {
        xmlChar *room = Arena_take(dom->arena, (size_t)1 << g_bit_storage(length));
        node->content = memcpy(room, node->content, old_length);
        node->extra = true;
    }
    memcpy(node->content + old_length, more.start, Slice_length(more));
    node->content[length] = '\0';
    node->psvi = GSIZE_TO_POINTER(length);
}

void Dom_insert_text(Dom *dom, Place place, Slice text) {
    xmlNode *previous = place.before ? place.before->prev : place.parent->last;
    if (previous && previous->type == XML_TEXT_NODE) {
        extend_text(dom, previous, text);
        return;
    }
    xmlNode *node = Dom_node(dom, XML_TEXT_NODE, xmlStringText);
    node->content = (xmlChar *)Arena_string(dom->arena, text);
    node->psvi = GSIZE_TO_POINTER(Slice_length(text));
    Dom_insert(place, node);
}

void Dom_insert_comment(Dom *dom, Place place, Slice text) {
    xmlNode *node = Dom_node(dom, XML_COMMENT_NODE, (const xmlChar *)"comment");
    node->content = (xmlChar *)Arena_string(dom->arena, text);
    Dom_insert(place, node);
}

void Dom_add_doctype(Dom *dom, const char *name, const char *public_id, const char *system_id) {
    xmlDtd *doctype = Arena_take(dom->arena, sizeof *doctype);
    *doctype = (xmlDtd){.type = XML_DTD_NODE,
                        .name = (const xmlChar *)name,
                        .doc = dom->document,
                        .ExternalID = (xmlChar *)public_id,
                        .SystemID = (xmlChar *)system_id};
    Dom_insert((Place){(xmlNode *)dom->document, NULL}, (xmlNode *)doctype);
}

void Dom_detach(Dom *dom, xmlNode *node) {
    dom->reordered = true;
    if (!node->parent)
        return;
    *(node->prev ? &node->prev->next : &node->parent->children) = node->next;
    *(node->next ? &node->next->prev : &node->parent->last) = node->prev;
    node->parent = node->prev = node->next = NULL;
}

void Dom_move_children(Dom *dom, xmlNode *from, xmlNode *to) {
    dom->reordered = true;
    for (xmlNode *child = to->children; child; child = child->next)
        child->parent = NULL;
    for (xmlNode *child = from->children; child; child = child->next)
        child->parent = to;
    to->children = from->children;
    to->last = from->last;
    from->children = from->last = NULL;
}

const char *Dom_attribute(const xmlNode *element, const char *name) {
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
        if (strcmp((const char *)attribute->name, name) == 0)
            return (const char *)attribute->children->content;
    return NULL;
}
