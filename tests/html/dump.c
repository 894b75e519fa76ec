#include "dump.h"

#include <libxml/xpath.h>

static void start_line(GString *out, int depth) {
    g_string_append_printf(out, "| %*s", depth * 2, "");
}

static int compare_lines(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// The tests write a space for the colon of the attributes that the standard puts in a namespace.
static bool has_namespace(const xmlNode *element, const char *name) {
    static const char *const names[] = {
        "xlink:actuate", "xlink:arcrole", "xlink:href", "xlink:role",  "xlink:show", "xlink:title",
        "xlink:type",    "xml:lang",      "xml:space",  "xmlns:xlink", NULL};
    return Html_namespace(element) != NAMESPACE_HTML && g_strv_contains(names, name);
}

static void dump_attributes(GString *out, const xmlNode *element, int depth) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (const xmlAttr *each = element->properties; each; each = each->next) {
        // The \1 sorts a name before those that it begins.
        char *line = g_strdup_printf("%s\1\"%s\"\n", each->name, each->children->content);
        if (has_namespace(element, (const char *)each->name))
            *strchr(line, ':') = ' ';
        g_ptr_array_add(lines, line);
    }
    g_ptr_array_sort(lines, compare_lines);
    for (unsigned i = 0; i < lines->len; i++) {
        char *line = lines->pdata[i];
        line[strcspn(line, "\1")] = '=';
        start_line(out, depth);
        g_string_append(out, line);
    }
}

static void dump_doctype(GString *out, const xmlDtd *doctype) {
    const char *public_id = doctype->ExternalID ? (const char *)doctype->ExternalID : "";
    const char *system_id = doctype->SystemID ? (const char *)doctype->SystemID : "";
    g_string_append_printf(out, "<!DOCTYPE %s", doctype->name);
    if (*public_id || *system_id)
        g_string_append_printf(out, " \"%s\" \"%s\"", public_id, system_id);
    g_string_append(out, ">\n");
}

static void dump_nodes(GString *out, const xmlNode *node, int depth) {
    static const char *const prefixes[] = {"", "svg ", "math "};
    for (; node; node = node->next) {
        start_line(out, depth);
        if (node->type == XML_TEXT_NODE) {
            g_string_append_printf(out, "\"%s\"\n", node->content);
        } else if (node->type == XML_COMMENT_NODE) {
            g_string_append_printf(out, "<!-- %s -->\n", node->content);
        } else if (node->type == XML_DTD_NODE) {
            dump_doctype(out, (const xmlDtd *)node);
        } else {
            g_string_append_printf(out, "<%s%s>\n", prefixes[Html_namespace(node)], node->name);
            dump_attributes(out, node, depth + 1);
            if (Html_template_content(node)) {
                start_line(out, depth + 1);
                g_string_append(out, "content\n");
                dump_nodes(out, Html_template_content(node)->children, depth + 2);
            }
            dump_nodes(out, node->children, depth + 1);
        }
    }
}

char *dump_tree(const xmlDoc *document) {
    GString *out = g_string_new(NULL);
    dump_nodes(out, document->children, 0);
    return g_string_free(out, FALSE);
}

char *dump_outline(const HtmlOutline *outline) {
    GString *out = g_string_new(NULL);
    if (outline->title)
        g_string_append_printf(out, " title=%s", outline->title);
    if (outline->base)
        g_string_append_printf(out, " base=%s", outline->base);
    if (outline->language)
        g_string_append_printf(out, " lang=%s", outline->language);
    if (outline->nofollow)
        g_string_append(out, " nofollow");
    for (size_t i = 0; i < outline->link_count; i++) {
        const HtmlLink *link = &outline->links[i];
        g_string_append(out, link->asset ? " +" : " ");
        g_string_append_len(out, link->text, (gssize)link->length);
    }
    return g_string_free(g_string_erase(out, 0, out->len > 0), FALSE);
}

static void append_and_free(GString *out, xmlChar *text) {
    g_string_append_printf(out, out->len ? " %s" : "%s", text);
    xmlFree(text);
}

char *dump_xpath(xmlDoc *document, const char *expression) {
    xmlXPathContext *context = xmlXPathNewContext(document);
    xmlXPathObject *value = xmlXPathEval(BAD_CAST expression, context);
    GString *out = g_string_new(NULL);
    if (value->type != XPATH_NODESET)
        append_and_free(out, xmlXPathCastToString(value));
    for (int i = 0; value->nodesetval && i < value->nodesetval->nodeNr; i++)
        append_and_free(out, xmlXPathCastNodeToString(value->nodesetval->nodeTab[i]));
    xmlXPathFreeObject(value);
    xmlXPathFreeContext(context);
    return g_string_free(out, FALSE);
}
