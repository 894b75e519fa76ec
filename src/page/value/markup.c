#include "page/value/markup.h"

#include "page/html/html.h"
#include "page/node.h"

// `specials` holds the first byte of each character to escape.
static void append_escaped(const char *text, const char *specials, GString *out) {
    static const char *const ESCAPES[][2] = {
        {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"\u00A0", "&nbsp;"},
    };
    for (;;) {
        size_t plain = strcspn(text, specials);
        g_string_append_len(out, text, (gssize)plain);
        text += plain;
        if (!*text)
            return;
        size_t i = 0;
        while (i < G_N_ELEMENTS(ESCAPES) && !g_str_has_prefix(text, ESCAPES[i][0]))
            i++;
        if (i < G_N_ELEMENTS(ESCAPES)) {
            g_string_append(out, ESCAPES[i][1]);
            text += strlen(ESCAPES[i][0]);
        } else {
            g_string_append_c(out, *text++);
        }
    }
}

static void append_name(const xmlNode *node, GString *out) {
    if (Node_prefix(node))
        g_string_append_c(g_string_append(out, Node_prefix(node)), ':');
    g_string_append(out, Node_name(node));
}

void Markup_append_start_tag(const xmlNode *element, GString *out) {
    append_name(element, g_string_append_c(out, '<'));
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next) {
        append_name((const xmlNode *)attribute, g_string_append_c(out, ' '));
        append_escaped(Node_content((const xmlNode *)attribute),
                       Node_is_xml(element) ? "&<>\"" : "&<>\"\xC2", g_string_append(out, "=\""));
        g_string_append_c(out, '"');
    }
    g_string_append_c(out, '>');
}

void Markup_append_end_tag(const xmlNode *element, GString *out) {
    if (!element->children && Node_traits(element) & TRAIT_VOID)
        return;
    append_name(element, g_string_append(out, "</"));
    g_string_append_c(out, '>');
}

// In SVG and MathML, <style> and its like hold ordinary text, which must not turn into markup.
static bool holds_raw_text(const xmlNode *element) {
    return Node_is_element(element) && Node_traits(element) & TRAIT_RAW &&
           Html_namespace(element) == NAMESPACE_HTML;
}

static void append_children(const xmlNode *parent, GString *out) {
    const char *specials = Node_is_xml(parent) ? "&<>" : "&<>\xC2";
    if (holds_raw_text(parent))
        specials = "";
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if (node->type == XML_TEXT_NODE)
            append_escaped(Node_content(node), specials, out);
        else if (node->type == XML_COMMENT_NODE)
            g_string_append_printf(out, "<!--%s-->", Node_content(node));
        else if (Node_is_element(node))
            Markup_append(node, out);
    }
}

void Markup_append(const xmlNode *node, GString *out) {
    if (Node_is_element(node)) {
        Markup_append_start_tag(node, out);
        const xmlNode *content = Node_is_xml(node) ? NULL : Html_template_content(node);
        append_children(content ? content : node, out);
        Markup_append_end_tag(node, out);
    } else if (Node_is_container(node)) {
        append_children(node, out);
    } else {
        g_string_append(out, Node_content(node));
    }
}
