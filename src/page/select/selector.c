#include "page/select/selector.h"

#include "base/error.h"
#include "page/node.h"
#include "page/select/css.h"
#include "page/select/json_path.h"
#include "page/select/regex.h"
#include "page/select/xpath.h"
#include "page/value/markup.h"

enum { MAX_SELECTOR_BYTES = 4096 };

struct Selector {
    Language language;
    unsigned flags;
    char *label;
    char *translation;
    XPath *xpath;
    XPath *xpath_for_xml; // where CSS translates differently for it
    JsonPath *json_path;
    Regex *regex;

    uint64_t serial; // of the page that it last ran on
    bool page_wide;  // its matches there are the same for every item
    MatchList matches;
    GString *item_source;
    GArray *item_roots;

    bool tried, matched;
    bool had_input; // some page was of a kind that it can read
};

static Language take_language(Cursor *cursor) {
    static const char *const XPATH_STARTS[] = {"/", "./", "../", "(", "@"};
    if (Cursor_take_token(cursor, "re:"))
        return LANGUAGE_REGEX;
    if (Cursor_take(cursor, "xpath:") || !strcmp(cursor->at, ".") || !strcmp(cursor->at, ".."))
        return LANGUAGE_XPATH;
    for (size_t i = 0; i < G_N_ELEMENTS(XPATH_STARTS); i++)
        if (g_str_has_prefix(cursor->at, XPATH_STARTS[i]))
            return LANGUAGE_XPATH;
    return *cursor->at == '$' ? LANGUAGE_JSON : LANGUAGE_CSS;
}

static XPath *compile_translation(const char *text, unsigned flags, GError **error) {
    return XPath_new((Cursor){.start = text, .at = text, .error = error}, flags);
}

// Adds to the fault of some text that is no CSS, if it is XPath.
static void suggest_xpath(Cursor cursor) {
    XPath *xpath = strpbrk(cursor.at, "/@(") ? compile_translation(cursor.at, 0, NULL) : NULL;
    if (xpath)
        g_prefix_error(cursor.error, "XPath needs \"xpath:\" in front here; as CSS, ");
    XPath_free(xpath);
}

static bool compile_css(Selector *selector, Cursor cursor) {
    unsigned flags = selector->flags & SELECT_IN_ITEMS ? CSS_RELATIVE : 0;
    selector->translation = Css_to_xpath(cursor, flags);
    if (!selector->translation) {
        suggest_xpath(cursor);
        return false;
    }
    selector->xpath = compile_translation(selector->translation, selector->flags, cursor.error);
    g_autofree char *for_xml = Css_to_xpath(cursor, flags | CSS_FOR_XML);
    if (!selector->xpath || strcmp(for_xml, selector->translation) == 0)
        return selector->xpath;
    return (selector->xpath_for_xml = compile_translation(for_xml, selector->flags, cursor.error));
}

static bool compile(Selector *selector, const char *text, GError **error) {
    if (strlen(text) > MAX_SELECTOR_BYTES)
        return Error_set(error, ERROR_USAGE, "the selector is over %d bytes", MAX_SELECTOR_BYTES);
    if (!g_utf8_validate(text, -1, NULL))
        return Error_set(error, ERROR_USAGE, "the selector is not UTF-8");
    Cursor cursor = {.start = text, .at = text, .error = error};
    selector->language = take_language(&cursor);
    switch (selector->language) {
    case LANGUAGE_XPATH:
        return (selector->xpath = XPath_new(cursor, selector->flags));
    case LANGUAGE_JSON:
        return (selector->json_path = JsonPath_new(cursor));
    case LANGUAGE_REGEX:
        return (selector->regex = Regex_new(cursor.at, error));
    default:
        return compile_css(selector, cursor);
    }
}

Selector *Selector_new(const char *text, unsigned flags, const char *label, GError **error) {
    Selector *selector = g_new0(Selector, 1);
    selector->flags = flags;
    selector->label = g_strdup(label);
    selector->item_source = g_string_new(NULL);
    selector->item_roots = g_array_new(FALSE, FALSE, sizeof(JsonId));
    if (compile(selector, text, error))
        return selector;
    Selector_free(selector);
    return NULL;
}

void Selector_free(Selector *selector) {
    if (!selector)
        return;
    g_free(selector->label);
    g_free(selector->translation);
    XPath_free(selector->xpath);
    XPath_free(selector->xpath_for_xml);
    JsonPath_free(selector->json_path);
    Regex_free(selector->regex);
    g_free(selector->matches.items);
    g_string_free(selector->item_source, TRUE);
    g_array_unref(selector->item_roots);
    g_free(selector);
}

Language Selector_language(const Selector *selector) {
    return selector->language;
}

const char *Selector_xpath(const Selector *selector) {
    return selector->translation;
}

static const char *hint_for(const Selector *selector) {
    bool lacked_input = selector->tried && !selector->had_input;
    if (selector->json_path && lacked_input)
        return "there was no JSON or JSON-LD to read";
    if (selector->xpath && lacked_input)
        return "no page was HTML or XML; a JSON path starts with $";
    if (selector->regex)
        return "re: reads the source, in which & may be &amp; and . stops at a line's end";
    return selector->xpath ? XPath_hint(selector->xpath) : NULL;
}

SelectorReport Selector_report(const Selector *selector) {
    return (SelectorReport){selector->label, hint_for(selector), selector->tried,
                            selector->matched};
}

static bool run_xpath(Selector *selector, Document *document, const Match *item, bool new_page,
                      GError **error) {
    xmlNode *root;
    if (!Document_tree(document, &root, error))
        return false;
    if (!root)
        return true;
    XPath *xpath =
        Node_is_xml(root) && selector->xpath_for_xml ? selector->xpath_for_xml : selector->xpath;
    if (new_page)
        XPath_begin_page(xpath, Document_source(document)->length);
    selector->had_input = true;
    selector->page_wide = !item || item->kind != MATCH_NODE || XPath_is_absolute(xpath);
    return XPath_run(xpath, selector->page_wide ? root : item->node, &selector->matches, error);
}

// The JSON of an item: itself, the text that it is or that a script holds, or the JSON-LD inside
// it.
static void find_item_roots(Document *document, const Match *item, GArray *roots) {
    if (item->kind == MATCH_JSON) {
        g_array_append_val(roots, item->json);
    } else if (item->kind == MATCH_TEXT) {
        Document_read_json(document, item->text, item->length, roots);
    } else if (item->kind == MATCH_NODE && item->node != (xmlNode *)item->node->doc) {
        const xmlNode *node = item->node;
        if (Node_is_element(node))
            Document_find_linked_data(document, node, roots);
        if (Node_is(node, "script") && node->children)
            node = node->children;
        if (roots->len == 0 && !Node_is_element(node))
            Document_read_json(document, Node_content(node), strlen(Node_content(node)), roots);
    }
}

static bool run_json_path(Selector *selector, Document *document, const Match *item,
                          GError **error) {
    if (item)
        find_item_roots(document, item, g_array_set_size(selector->item_roots, 0));
    const GArray *roots = item ? selector->item_roots : Document_json_roots(document, error);
    if (!roots)
        return false;
    selector->had_input |= roots->len > 0;
    bool linked_data = !item && Document_has_linked_data(document);
    JsonPath_run(selector->json_path, Document_json(document), roots, linked_data,
                 &selector->matches);
    return true;
}

// The text that a regular expression searches: the page's source, or an item's.
static Match source_of(Selector *selector, Document *document, const Match *item) {
    if (item && item->kind == MATCH_TEXT)
        return *item;
    if (item && item->kind == MATCH_JSON) {
        const JsonValue *value = &Document_json(document)->values[item->json];
        return (Match){.text = value->text, .length = value->length};
    }
    if (item && item->kind == MATCH_NODE) {
        GString *markup = g_string_truncate(selector->item_source, 0);
        Markup_append(item->node, markup);
        return (Match){.text = markup->str, .length = markup->len};
    }
    const Decoded *source = Document_source(document);
    return (Match){.text = source->text, .length = source->length};
}

static bool run_regex(Selector *selector, Document *document, const Match *item, bool new_page,
                      GError **error) {
    Match source = source_of(selector, document, item);
    if (new_page)
        Regex_begin_page(selector->regex, Document_source(document)->length);
    return Regex_run(selector->regex, source.text, source.length,
                     selector->flags & SELECT_FIRST_ONLY, &selector->matches, error);
}

const MatchList *Selector_run(Selector *selector, Document *document, const Match *item,
                              GError **error) {
    bool new_page = selector->serial != Document_serial(document);
    if (!new_page && selector->page_wide)
        return &selector->matches;
    selector->serial = Document_serial(document);
    selector->page_wide = false;
    selector->matches.count = 0;
    selector->tried = true;

    bool good;
    if (selector->xpath)
        good = run_xpath(selector, document, item, new_page, error);
    else if (selector->regex)
        good = run_regex(selector, document, item, new_page, error);
    else
        good = run_json_path(selector, document, item, error);
    if (!good && selector->label)
        g_prefix_error(error, "%s: ", selector->label);
    selector->matched |= good && Selector_found(selector);
    return good ? &selector->matches : NULL;
}

bool Selector_found(const Selector *selector) {
    if (selector->matches.count == 0)
        return false;
    const Match *first = &selector->matches.items[0];
    if (first->kind == MATCH_BOOLEAN)
        return first->boolean;
    if (first->kind == MATCH_NUMBER)
        return first->number < 0 || first->number > 0;
    return first->kind != MATCH_TEXT || first->length > 0 || selector->regex;
}
