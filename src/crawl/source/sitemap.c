#include "crawl/source/sitemap.h"

#include "base/error.h"
#include "base/format.h"
#include "crawl/robots.h"
#include "net/decompress.h"
#include "page/url.h"
#include "page/xml.h"
#include "page/xml_ampersands.h"

#include <libxml/parser.h>
#include <string.h>

enum { MOST_LEVELS = 256, CHUNK_BYTES = 64 * 1024 };

// Where a format keeps its links: in a `link` element within an `entry` at some level.
typedef struct {
    const char *root, *entry, *link;
    int entry_level;
    bool in_href, lists_sitemaps;
} Format;

static const Format formats[] = {
    {"urlset", "url", "loc", .entry_level = 2},
    {"sitemapindex", "sitemap", "loc", .entry_level = 2, .lists_sitemaps = true},
    {"rss", "item", "link", .entry_level = 3},
    {"RDF", "item", "link", .entry_level = 2},
    {"feed", "entry", "link", .entry_level = 2, .in_href = true},
};

typedef struct {
    Url base;
    SitemapVisitor visit;
    void *context;
    GString *url;
    bool lists_sitemaps;
    size_t count; // of URLs visited

    xmlParserCtxt *parser;
    const Format *format;
    int level;
    bool in_entry, in_link, root_closed;
    const xmlChar *entry_prefix; // extensions such as image:loc have another
    GString *link;
    int lines_skipped; // before the first tag
    GError *error;
} Reading;

static void trim(const char **text, size_t *length) {
    for (; *length && g_ascii_isspace(**text); --*length)
        ++*text;
}

static void visit_link(const char *link, size_t length, void *context) {
    Reading *reading = context;
    trim(&link, &length);
    GString *url = g_string_truncate(reading->url, 0);
    if (length && Url_resolve(&reading->base, link, length, NULL, url)) {
        reading->visit(url->str, url->len, reading->lists_sitemaps, reading->context);
        reading->count++;
    }
}

static void refuse(Reading *reading, const char *fault) {
    if (!reading->error)
        Error_set(&reading->error, ERROR_USAGE, "%s", fault);
    xmlStopParser(reading->parser);
}

static bool is_named(const xmlChar *name, const char *wanted) {
    return strcmp((const char *)name, wanted) == 0;
}

static void open_root(Reading *reading, const xmlChar *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (is_named(name, formats[i].root))
            reading->format = &formats[i];
    if (reading->format)
        reading->lists_sitemaps = reading->format->lists_sitemaps;
    else
        refuse(reading, "it is XML, but no sitemap, sitemap index or feed");
}

// libxml2 gives five pointers for each attribute: name, prefix, namespace, value and its end.
static void visit_href(Reading *reading, int count, const xmlChar **attributes) {
    GString *href = g_string_truncate(reading->link, 0);
    for (; count--; attributes += 5) {
        g_autofree char *value =
            g_strndup((const char *)attributes[3], (size_t)(attributes[4] - attributes[3]));
        if (is_named(attributes[0], "rel") && strcmp(value, "alternate") != 0)
            return;
        if (is_named(attributes[0], "href"))
            g_string_assign(href, value);
    }
    g_string_replace(href, "&#38;", "&", 0); // as it is left while entities are not substituted
    visit_link(href->str, href->len, reading);
}

static void open_element(void *context, const xmlChar *name, const xmlChar *prefix,
                         const xmlChar *space G_GNUC_UNUSED, int space_count G_GNUC_UNUSED,
                         const xmlChar **spaces G_GNUC_UNUSED, int attribute_count,
                         int defaulted_count G_GNUC_UNUSED, const xmlChar **attributes) {
    Reading *reading = context;
    const Format *format = reading->format;
    reading->level++;
    if (!format) {
        open_root(reading, name);
    } else if (reading->level > MOST_LEVELS) {
        refuse(reading, "its elements are nested too deeply");
    } else if (reading->level == format->entry_level) {
        reading->in_entry = is_named(name, format->entry);
        reading->entry_prefix = prefix;
    } else if (reading->level == format->entry_level + 1 && reading->in_entry &&
               is_named(name, format->link) && xmlStrEqual(prefix, reading->entry_prefix)) {
        if (format->in_href)
            visit_href(reading, attribute_count, attributes);
        reading->in_link = !format->in_href;
        g_string_truncate(reading->link, 0);
    }
}

static void close_element(void *context, const xmlChar *name G_GNUC_UNUSED,
                          const xmlChar *prefix G_GNUC_UNUSED, const xmlChar *space G_GNUC_UNUSED) {
    Reading *reading = context;
    if (reading->in_link && !reading->error)
        visit_link(reading->link->str, reading->link->len, reading);
    reading->in_link = false;
    // Caches and free hosts append markup of their own to the file.
    reading->root_closed = --reading->level == 0;
    if (reading->root_closed)
        xmlStopParser(reading->parser);
}

static void add_text(void *context, const xmlChar *text, int length) {
    Reading *reading = context;
    if (reading->in_link)
        g_string_append_len(reading->link, (const char *)text, length);
}

static void declare_entity(void *context, const xmlChar *name G_GNUC_UNUSED, int type G_GNUC_UNUSED,
                           const xmlChar *public_id G_GNUC_UNUSED,
                           const xmlChar *system_id G_GNUC_UNUSED, xmlChar *content G_GNUC_UNUSED) {
    refuse(context, "it declares XML entities, which are never expanded");
}

static void note_fault(void *context, XmlFault *fault) {
    Reading *reading = context;
    if (reading->error || reading->root_closed ||
        (fault->level != XML_ERR_FATAL && !reading->in_link))
        return;
    const char *message = fault->message ? fault->message : "";
    Error_set(&reading->error, ERROR_USAGE, "its XML is malformed at line %d: %.*s",
              fault->line + reading->lines_skipped, (int)strcspn(message, "\n"), message);
}

static bool read_xml(Reading *reading, const char *text, size_t length, GError **error) {
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = open_element,
                             .endElementNs = close_element,
                             .characters = add_text,
                             .cdataBlock = add_text,
                             .entityDecl = declare_entity,
                             .serror = note_fault};
    g_autoptr(GString) mended = Xml_mend_ampersands(&text, &length);
    Xml_silence();
    g_autoptr(GString) link = g_string_new(NULL);
    reading->link = link;
    xmlParserCtxt *parser = reading->parser =
        xmlCreatePushParserCtxt(&handler, reading, NULL, 0, NULL);
    if (!parser)
        return Error_set(error, ERROR_FAILURE, "out of memory");
    xmlCtxtUseOptions(parser, XML_PARSE_NONET | XML_PARSE_IGNORE_ENC);
    for (size_t done = 0; done < length && !reading->error && !reading->root_closed;) {
        size_t chunk = MIN(length - done, (size_t)CHUNK_BYTES);
        xmlParseChunk(parser, text + done, (int)chunk, done + chunk == length);
        done += chunk;
    }
    xmlFreeDoc(parser->myDoc);
    xmlFreeParserCtxt(parser);

    if (!reading->error)
        return reading->root_closed || Error_set(error, ERROR_USAGE, "its XML is cut off");
    g_propagate_error(error, reading->error);
    return false;
}

static bool read_text(Reading *reading, const char *text, size_t length, GError **error) {
    reading->lists_sitemaps = true;
    Robots_sitemaps(text, length, visit_link, reading);
    if (reading->count)
        return true;

    reading->lists_sitemaps = false;
    for (trim(&text, &length); length; trim(&text, &length)) {
        size_t line = 0;
        while (line < length && text[line] != '\n' && text[line] != '\r')
            line++;
        if (Url_has_scheme(text, line))
            visit_link(text, line, reading);
        text += line;
        length -= line;
    }
    return reading->count ||
           Error_set(error, ERROR_USAGE, "it holds neither URLs nor Sitemap: lines");
}

static bool starts_with(const char *text, size_t length, const char *start) {
    return length >= strlen(start) && g_ascii_strncasecmp(text, start, strlen(start)) == 0;
}

bool Sitemap_read(const char *url, const char *body, size_t length, SitemapVisitor visit,
                  void *context, GError **error) {
    g_autoptr(GString) unpacked = g_string_new(NULL);
    const char *encoding = starts_with(body, length, "\x1F\x8B") ? "gzip" : NULL;
    Reason reason = Decompress_body(encoding, SITEMAP_MOST_BYTES, &body, &length, unpacked);
    if (reason == REASON_TOO_LARGE)
        return Error_set(error, ERROR_USAGE, "it is larger than the %s that a sitemap may be",
                         Format_bytes(SITEMAP_MOST_BYTES).text);
    if (reason != REASON_NONE)
        return Error_set(error, ERROR_USAGE, "its gzip stream is %s",
                         reason == REASON_INCOMPLETE ? "cut off" : "damaged");

    g_autoptr(GString) converted = g_string_new(NULL);
    g_autoptr(GString) clean = g_string_new(NULL);
    Decoded decoded = Charset_decode(body, length, NULL, MARKUP_XML, converted);
    Reading reading = {Url_split(url, strlen(url)), visit, context, .url = clean};
    const char *text = decoded.text;
    reading.lines_skipped = Xml_skip_blank_start(&text, &decoded.length);

    if (starts_with(text, decoded.length, "<!doctype html") ||
        starts_with(text, decoded.length, "<html"))
        return Error_set(error, ERROR_USAGE, "it is an HTML page, not a sitemap");
    return (starts_with(text, decoded.length, "<") ? read_xml : read_text)(&reading, text,
                                                                           decoded.length, error);
}
