// What must hold of the parser on any text, for the property tests and the fuzz target.
#pragma once

#include "page/html/html.h"

#include <string.h>

// The copy in a <selectedcontent> adds its depth to that element's.
enum { SOUND_DEPTH = 2 * HTML_MAX_DEPTH };

static inline bool is_utf8(const xmlChar *text) {
    return g_utf8_validate((const char *)text, -1, NULL);
}

static inline bool attributes_are_sound(const xmlNode *element) {
    const xmlAttr *last = NULL;
    for (const xmlAttr *each = element->properties; each; last = each, each = each->next)
        if (each->parent != element || each->prev != last || !is_utf8(each->name) ||
            !is_utf8(each->children->content))
            return false;
    return true;
}

// Nodes are linked both ways, texts are whole and valid, and elements are numbered in order.
static inline bool children_are_sound(const xmlNode *parent, int depth, intptr_t *number) {
    const xmlNode *last = NULL;
    for (const xmlNode *node = parent->children; node; last = node, node = node->next) {
        if (node->parent != parent || node->prev != last || depth > SOUND_DEPTH)
            return false;
        if (node->type == XML_TEXT_NODE && (!*node->content || !is_utf8(node->content)))
            return false;
        if (node->type != XML_ELEMENT_NODE)
            continue;
        if (-(intptr_t)node->content <= *number)
            return false;
        *number = -(intptr_t)node->content;
        if (!is_utf8(node->name) || !attributes_are_sound(node) ||
            !children_are_sound(node, depth + 1, number))
            return false;
    }
    return parent->last == last;
}

static inline bool outlines_agree(const HtmlOutline *a, const HtmlOutline *b) {
    if (g_strcmp0(a->title, b->title) != 0 || g_strcmp0(a->base, b->base) != 0 ||
        g_strcmp0(a->language, b->language) != 0 || a->nofollow != b->nofollow ||
        a->link_count != b->link_count)
        return false;
    for (size_t i = 0; i < a->link_count; i++) {
        const HtmlLink *x = &a->links[i], *y = &b->links[i];
        if (x->asset != y->asset || x->length != y->length ||
            memcmp(x->text, y->text, x->length) != 0)
            return false;
    }
    return true;
}

// Reads the page with a tree and without. NULL, or what is wrong.
static inline const char *find_fault(HtmlParser *builder, HtmlParser *scanner, const char *page,
                                     size_t length) {
    HtmlOutline built, scanned;
    const xmlDoc *document = HtmlParser_parse(builder, page, length, true, &built, NULL);
    HtmlParser_scan(scanner, page, length, true, &scanned);
    intptr_t number = 0;
    if (!document || !children_are_sound((const xmlNode *)document, 0, &number))
        return "the tree is unsound";
    return outlines_agree(&built, &scanned) ? NULL : "the outlines differ";
}
