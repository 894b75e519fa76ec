#include "page/document.h"

#include "page/node.h"
#include "page/xml.h"

enum { LARGEST_KEPT_INDEX = 1 << 16 };

// What has been made of the current page.
typedef struct {
    const Page *page;
    Media media;
    bool list_assets;
    bool has_outline, has_json_roots, has_linked_data;
    Decoded source; // `text` is NULL until decoded
    xmlDoc *tree;
    HtmlOutline outline;
    Url base; // `text` is NULL until found
} Forms;

struct Document {
    Forms forms;
    uint64_t serial;
    HtmlParser *parser;
    GString *decoded, *base;
    Json json;
    GArray *json_roots;
};

Document *Document_new(void) {
    Document *document = g_new0(Document, 1);
    document->parser = HtmlParser_new();
    document->decoded = g_string_new(NULL);
    document->base = g_string_new(NULL);
    document->json_roots = g_array_new(FALSE, FALSE, sizeof(JsonId));
    return document;
}

static void close_page(Document *document) {
    if (document->forms.media == MEDIA_XML)
        xmlFreeDoc(document->forms.tree);
    document->json.count = 0;
    if (document->json.capacity > LARGEST_KEPT_INDEX)
        Json_release(&document->json);
}

void Document_free(Document *document) {
    close_page(document);
    HtmlParser_free(document->parser);
    g_string_free(document->decoded, TRUE);
    g_string_free(document->base, TRUE);
    Json_release(&document->json);
    g_array_unref(document->json_roots);
    g_free(document);
}

void Document_open(Document *document, const Page *page, bool list_assets) {
    close_page(document);
    document->forms = (Forms){.page = page, .media = Media_of(page), .list_assets = list_assets};
    document->serial++;
}

uint64_t Document_serial(const Document *document) {
    return document->serial;
}

Media Document_media(const Document *document) {
    return document->forms.media;
}

static bool is_html(const Forms *forms) {
    return forms->media == MEDIA_HTML || forms->media == MEDIA_HTML_AS_TEXT;
}

const Decoded *Document_source(Document *document) {
    Forms *forms = &document->forms;
    if (!forms->source.text) {
        const Page *page = forms->page;
        size_t length = forms->media == MEDIA_BINARY ? 0 : page->length;
        Markup other = forms->media == MEDIA_XML ? MARKUP_XML : MARKUP_NONE;
        forms->source = Charset_decode(length ? page->body : "", length, page->content_type,
                                       is_html(forms) ? MARKUP_HTML : other, document->decoded);
    }
    return &forms->source;
}

bool Document_tree(Document *document, xmlNode **root, GError **error) {
    Forms *forms = &document->forms;
    bool has_markup = is_html(forms) || forms->media == MEDIA_XML;
    if (has_markup && !forms->tree) {
        const Decoded *source = Document_source(document);
        forms->tree = is_html(forms)
                          ? HtmlParser_parse(document->parser, source->text, source->length,
                                             forms->list_assets, &forms->outline, error)
                          : Xml_parse(source->text, source->length, error);
        forms->has_outline = forms->tree != NULL;
    }
    *root = (xmlNode *)forms->tree;
    return forms->tree || !has_markup;
}

const HtmlOutline *Document_outline(Document *document) {
    Forms *forms = &document->forms;
    if (is_html(forms) && !forms->has_outline) {
        const Decoded *source = Document_source(document);
        HtmlParser_scan(document->parser, source->text, source->length, forms->list_assets,
                        &forms->outline);
        forms->has_outline = true;
    }
    return &forms->outline;
}

// An attribute of an XML document's root, if the tree has been built.
static const char *xml_setting(const Forms *forms, const char *name) {
    return Node_attribute(xmlDocGetRootElement(forms->tree), name);
}

const char *Document_language(Document *document) {
    if (document->forms.media == MEDIA_XML)
        return xml_setting(&document->forms, "lang");
    return Document_outline(document)->language;
}

// Only HTML writes its queries in its own charset.
static const Charset *query_charset(Document *document) {
    return is_html(&document->forms) ? Document_source(document)->charset : NULL;
}

static void find_base(Document *document) {
    Forms *forms = &document->forms;
    const char *written =
        forms->media == MEDIA_XML ? xml_setting(forms, "base") : Document_outline(document)->base;
    forms->base = Url_split(forms->page->url, strlen(forms->page->url));
    GString *base = g_string_truncate(document->base, 0);
    if (written &&
        Url_resolve(&forms->base, written, strlen(written), query_charset(document), base))
        forms->base = Url_split(base->str, base->len);
}

bool Document_resolve(Document *document, const char *link, size_t length, GString *out) {
    if (!document->forms.base.text)
        find_base(document);
    return Url_resolve(&document->forms.base, link, length, query_charset(document), out);
}

Json *Document_json(Document *document) {
    return &document->json;
}

static bool add_values(Json *json, const char *text, size_t length, GArray *roots, GError **error) {
    JsonId id = json->count;
    if (!Json_parse(json, text, length, error))
        return false;
    for (; id < json->count; id = json->values[id].end)
        g_array_append_val(roots, id);
    return true;
}

void Document_read_json(Document *document, const char *text, size_t length, GArray *roots) {
    add_values(&document->json, text, length, roots, NULL);
}

static void add_with_members(const Json *json, JsonId id, GArray *roots) {
    g_array_append_val(roots, id);
    JsonId graph = Json_member(json, id, "@graph");
    if (graph)
        add_with_members(json, graph, roots);
    if (Json_type(json, id) == '[')
        for (JsonId member = Json_next(json, id, id); member; member = Json_next(json, id, member))
            add_with_members(json, member, roots);
}

static void add_block(Json *json, const char *text, GArray *roots) {
    // Old templates wrap a script's text in a comment or a CDATA section.
    const char *object = strchr(text, '{');
    if (!object)
        return;
    if (text[strspn(text, " \t\r\n")] != '[')
        text = object;
    const char *last = strrchr(text, text == object ? '}' : ']');
    JsonId block = json->count;
    if (last && Json_parse(json, text, (size_t)(last + 1 - text), NULL))
        add_with_members(json, block, roots);
}

void Document_find_linked_data(Document *document, const xmlNode *root, GArray *roots) {
    for (const xmlNode *node = root; node; node = Node_next(node, root)) {
        const char *type = Node_is(node, "script") ? Node_attribute(node, "type") : NULL;
        if (type && strcasestr(type, "application/ld+json") && node->children)
            add_block(&document->json, Node_content(node->children), roots);
    }
}

static bool find_json_roots(Document *document, GArray *roots, GError **error) {
    const Decoded *source = Document_source(document);
    if (document->forms.media == MEDIA_JSON) // a 204 has the type and no body
        return !source->length ||
               add_values(&document->json, source->text, source->length, roots, error);

    Document_read_json(document, source->text, source->length, roots); // despite its type
    if (roots->len > 0 || !is_html(&document->forms))
        return true;
    xmlNode *root;
    if (!Document_tree(document, &root, error))
        return false;
    Document_find_linked_data(document, root, roots);
    document->forms.has_linked_data = true;
    return true;
}

const GArray *Document_json_roots(Document *document, GError **error) {
    if (!document->forms.has_json_roots)
        document->forms.has_json_roots =
            find_json_roots(document, g_array_set_size(document->json_roots, 0), error);
    return document->forms.has_json_roots ? document->json_roots : NULL;
}

bool Document_has_linked_data(const Document *document) {
    return document->forms.has_linked_data;
}
