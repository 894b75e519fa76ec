#include "page/value/address.h"

#include "page/node.h"

const char *Address_of(const xmlNode *node) {
    const char *address = Node_attribute(node, "href");
    if (!address)
        address = Node_attribute(node, "src");
    if (!address && Node_is_xml(node)) // RSS's <enclosure url>
        address = Node_attribute(node, "url");
    return address;
}

static bool is_link(const xmlNode *node) {
    return (Node_is(node, "a") || Node_is(node, "area") || Node_is(node, "frame") ||
            Node_is(node, "iframe") || (Node_is(node, "link") && Node_is_xml(node))) &&
           Address_of(node);
}

const xmlNode *Address_next_link(const xmlNode *element, const xmlNode *previous) {
    if (Address_of(element))
        return previous ? NULL : element;
    for (const xmlNode *above = element->parent; above; above = above->parent)
        if (Node_is(above, "a") && Address_of(above))
            return previous ? NULL : above;
    const xmlNode *node = previous ? previous : element;
    do
        node = Node_next(node, element);
    while (node && !is_link(node));
    return node;
}

static bool has_other_scheme(const char *link, size_t length) {
    g_autofree char *start = g_strndup(link, MIN(length, 64));
    g_autofree char *scheme = g_uri_parse_scheme(start);
    return scheme && strcmp(scheme, "http") != 0 && strcmp(scheme, "https") != 0;
}

static void append_fragment(const char *at, const char *end, GString *out) {
    for (; at < end; at++) {
        if (g_ascii_isgraph(*at) && !strchr("\"<>`", *at))
            g_string_append_c(out, *at);
        else if (*at != '\t' && *at != '\n' && *at != '\r')
            g_string_append_printf(out, "%%%02X", (unsigned char)*at);
    }
}

bool Address_append(Document *document, const char *link, size_t length, GString *out) {
    while (length > 0 && g_ascii_isspace(link[0]))
        link++, length--;
    while (length > 0 && g_ascii_isspace(link[length - 1]))
        length--;
    if (length == 0)
        return false;
    if (Document_resolve(document, link, length, out)) {
        const char *fragment = memchr(link, '#', length);
        if (fragment)
            append_fragment(fragment, link + length, out);
        return true;
    }
    if (!has_other_scheme(link, length))
        return false;
    g_string_append_len(out, link, (gssize)length);
    return true;
}

bool Address_is_in_text(const xmlNode *element, const char *text) {
    return !strchr(text, ' ') &&
           (Node_is_xml(element) || text[0] == '/' || g_str_has_prefix(text, "http://") ||
            g_str_has_prefix(text, "https://"));
}
