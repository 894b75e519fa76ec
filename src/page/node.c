#include "page/node.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    unsigned traits;
} Element;

enum { BLOCK = TRAIT_BLOCK, UNSEEN = TRAIT_UNSEEN, VOID = TRAIT_VOID, RAW = TRAIT_RAW };

// Sorted by name.
static const Element ELEMENTS[] = {
    {"address", BLOCK},
    {"area", VOID},
    {"article", BLOCK},
    {"aside", BLOCK},
    {"base", VOID},
    {"basefont", VOID},
    {"bgsound", VOID},
    {"blockquote", BLOCK},
    {"body", BLOCK},
    {"br", BLOCK | VOID},
    {"caption", BLOCK},
    {"center", BLOCK},
    {"col", VOID},
    {"datalist", UNSEEN},
    {"dd", BLOCK},
    {"details", BLOCK},
    {"dialog", BLOCK},
    {"dir", BLOCK},
    {"div", BLOCK},
    {"dl", BLOCK},
    {"dt", BLOCK},
    {"embed", VOID},
    {"fieldset", BLOCK},
    {"figcaption", BLOCK},
    {"figure", BLOCK},
    {"footer", BLOCK},
    {"form", BLOCK},
    {"frame", VOID},
    {"h1", BLOCK},
    {"h2", BLOCK},
    {"h3", BLOCK},
    {"h4", BLOCK},
    {"h5", BLOCK},
    {"h6", BLOCK},
    {"header", BLOCK},
    {"hgroup", BLOCK},
    {"hr", BLOCK | VOID},
    {"iframe", UNSEEN | RAW},
    {"img", VOID},
    {"input", VOID},
    {"keygen", VOID},
    {"legend", BLOCK},
    {"li", BLOCK},
    {"link", VOID},
    {"listing", BLOCK},
    {"main", BLOCK},
    {"menu", BLOCK},
    {"meta", VOID},
    {"nav", BLOCK},
    {"noembed", UNSEEN | RAW},
    {"noframes", UNSEEN | RAW},
    {"ol", BLOCK},
    {"optgroup", BLOCK},
    {"option", BLOCK},
    {"p", BLOCK},
    {"param", VOID},
    {"plaintext", BLOCK | RAW},
    {"pre", BLOCK},
    {"script", UNSEEN | RAW},
    {"search", BLOCK},
    {"section", BLOCK},
    {"source", VOID},
    {"style", UNSEEN | RAW},
    {"summary", BLOCK},
    {"table", BLOCK},
    {"td", BLOCK},
    {"template", UNSEEN},
    {"th", BLOCK},
    {"title", UNSEEN},
    {"tr", BLOCK},
    {"track", VOID},
    {"ul", BLOCK},
    {"wbr", VOID},
    {"xmp", BLOCK | RAW},
};

static int compare_to_element(const void *key, const void *element) {
    const unsigned char *a = key;
    const unsigned char *b = (const unsigned char *)((const Element *)element)->name;
    while (*a && *a == *b) // names are too short to repay a call to strcmp
        a++, b++;
    return *a - *b;
}

unsigned Node_traits(const xmlNode *element) {
    const Element *known = bsearch(element->name, ELEMENTS, G_N_ELEMENTS(ELEMENTS),
                                   sizeof *ELEMENTS, compare_to_element);
    if (!known)
        return 0;
    return Node_is_xml(element) ? known->traits & TRAIT_BLOCK : known->traits;
}

const char *Node_content(const xmlNode *node) {
    if (node->type == XML_ATTRIBUTE_NODE)
        node = ((const xmlAttr *)node)->children;
    bool has_text = node && node->type != XML_DTD_NODE && node->type != XML_DOCUMENT_TYPE_NODE;
    return has_text && node->content ? (const char *)node->content : "";
}

const char *Node_attribute(const xmlNode *node, const char *name) {
    if (!Node_is_element(node))
        return NULL;
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (attribute->name[0] == (xmlChar)name[0] && !strcmp((const char *)attribute->name, name))
            return Node_content((const xmlNode *)attribute);
    return NULL;
}

const char *Node_prefix(const xmlNode *node) {
    return Node_is_xml(node) ? node->_private : NULL;
}

xmlNode *Node_next(const xmlNode *node, const xmlNode *root) {
    if (node->children && (node == root || node->type == XML_ELEMENT_NODE))
        return node->children;
    for (; node != root; node = node->parent)
        if (node->next)
            return node->next;
    return NULL;
}
