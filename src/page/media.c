#include "page/media.h"

#include <string.h>

enum { SNIFFED_BYTES = 1024 };

typedef struct {
    const char *at, *end;
} Span;

static bool starts_with(Span span, const char *prefix) {
    size_t length = strlen(prefix);
    return (size_t)(span.end - span.at) >= length && !g_ascii_strncasecmp(span.at, prefix, length);
}

static bool ends_with(Span span, const char *suffix) {
    size_t length = strlen(suffix);
    return (size_t)(span.end - span.at) >= length &&
           !g_ascii_strncasecmp(span.end - length, suffix, length);
}

static Span without_leading_space(Span span) {
    while (span.at < span.end && g_ascii_isspace(*span.at))
        span.at++;
    return span;
}

// "text/html" of "text/html; charset=utf-8". Empty where the header says nothing.
static Span essence_of(const char *content_type) {
    const char *text = content_type ? content_type + strspn(content_type, " \t\"") : "";
    Span type = {text, text + strcspn(text, ";, \t\"")};
    if (!memchr(text, '/', (size_t)(type.end - text)) || ends_with(type, "/unknown") ||
        ends_with(type, "/*"))
        type.end = text;
    return type;
}

static Media declared_by(Span type) {
    if (ends_with(type, "/html") || ends_with(type, "/xhtml+xml"))
        return MEDIA_HTML;
    if (ends_with(type, "/xml") || ends_with(type, "+xml"))
        return MEDIA_XML;
    if (ends_with(type, "json") || ends_with(type, "jsonl"))
        return MEDIA_JSON;
    if (type.at == type.end || starts_with(type, "text/") || ends_with(type, "javascript"))
        return MEDIA_TEXT;
    return MEDIA_BINARY;
}

bool Page_type_is_text(const char *content_type) {
    return declared_by(essence_of(content_type)) != MEDIA_BINARY;
}

static Span start_of(const Page *page) {
    const char *body = page->length ? page->body : "";
    Span start = {body, body + MIN(page->length, SNIFFED_BYTES)};
    if (starts_with(start, "\xEF\xBB\xBF"))
        start.at += 3;
    return without_leading_space(start);
}

// Skips the XML declaration, processing instructions and comments.
static Span after_prolog(Span span) {
    while (starts_with(span, "<?") || starts_with(span, "<!--")) {
        const char *closer = span.at[1] == '?' ? ">" : "-->";
        const char *close = memmem(span.at, (size_t)(span.end - span.at), closer, strlen(closer));
        span.at = close ? close + strlen(closer) : span.end;
        span = without_leading_space(span);
    }
    return span;
}

static bool opens(Span span, const char *tag) {
    size_t length = strlen(tag);
    return starts_with(span, tag) && span.at + length < span.end &&
           (g_ascii_isspace(span.at[length]) || span.at[length] == '>');
}

static bool is_feed(Span root) {
    return opens(root, "<rss") || opens(root, "<feed") || opens(root, "<rdf:RDF") ||
           opens(root, "<urlset") || opens(root, "<sitemapindex");
}

static bool is_html(Span root) {
    return opens(root, "<!doctype html") || opens(root, "<html");
}

static Media sniff(Span start) {
    Span root = after_prolog(start);
    if (starts_with(start, "{") || starts_with(start, "["))
        return MEDIA_JSON;
    if (is_feed(root) || (starts_with(start, "<?xml") && !is_html(root)))
        return MEDIA_XML;
    if (starts_with(start, "<"))
        return MEDIA_HTML;
    return memchr(start.at, '\0', (size_t)(start.end - start.at)) ? MEDIA_BINARY : MEDIA_TEXT;
}

Media Media_of(const Page *page) {
    Span type = essence_of(page->content_type);
    Span start = start_of(page);
    Media declared = declared_by(type);
    if (declared == MEDIA_HTML)
        return is_feed(after_prolog(start)) ? MEDIA_XML : MEDIA_HTML;
    if (declared == MEDIA_XML)
        return is_html(after_prolog(start)) ? MEDIA_HTML : MEDIA_XML;
    if (declared == MEDIA_JSON || (declared == MEDIA_BINARY && !ends_with(type, "/octet-stream")))
        return declared;

    Media sniffed = sniff(start);
    if (type.at == type.end)
        return sniffed;
    if (sniffed == MEDIA_HTML)
        return MEDIA_HTML_AS_TEXT;
    return sniffed == MEDIA_TEXT || sniffed == MEDIA_BINARY ? declared : sniffed;
}
