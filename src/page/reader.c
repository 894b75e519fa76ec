#include "page/reader.h"

#include "base/error.h"
#include "base/hash.h"
#include "page/digest.h"
#include "page/field.h"
#include "page/link_list.h"

#include <string.h>

typedef struct {
    Selector *selector;
    LinkKinds kind;
    const MatchList *matches; // on the current page
} LinkRule;

struct PageReader {
    GPtrArray *fields;
    Selector *each, *require;
    GArray *link_rules; // follow, then detail
    Document *document;
    LinkList *links;
    GString *data;
    Digester digester;
};

static guint count_of(const GPtrArray *list) {
    return list ? list->len : 0;
}

static Field *field_at(const PageReader *reader, size_t index) {
    return g_ptr_array_index(reader->fields, index);
}

static LinkRule *rule_at(const PageReader *reader, size_t index) {
    return &g_array_index(reader->link_rules, LinkRule, index);
}

static bool blame(GError **error, const char *option, const char *value) {
    g_autofree char *shown = g_utf8_make_valid(value, -1);
    g_prefix_error(error, "%s '%s': ", option, shown);
    return false;
}

static bool add_field(PageReader *reader, const char *specification, GError **error) {
    Field *field =
        Field_new(specification, SELECT_FIRST_ONLY | (reader->each ? SELECT_IN_ITEMS : 0), error);
    if (!field)
        return false;
    g_ptr_array_add(reader->fields, field);
    for (size_t i = 0; field_at(reader, i) != field; i++)
        if (strcmp(field_at(reader, i)->name, field->name) == 0)
            return Error_set(error, ERROR_USAGE, "another field is named %s", field->name);
    return true;
}

static bool compile_option(const char *option, const char *text, unsigned flags,
                           Selector **selector, GError **error) {
    if (!text)
        return true;
    g_autofree char *label = g_strdup_printf("%s %s", option, text);
    *selector = Selector_new(text, flags, label, error);
    return *selector || blame(error, option, text);
}

static bool add_link_rules(PageReader *reader, const char *option, const GPtrArray *texts,
                           LinkKinds kind, GError **error) {
    for (guint i = 0; i < count_of(texts); i++) {
        LinkRule rule = {.kind = kind};
        if (!compile_option(option, texts->pdata[i], 0, &rule.selector, error))
            return false;
        g_array_append_val(reader->link_rules, rule);
    }
    return true;
}

static bool compile(PageReader *reader, const Recipe *recipe, GError **error) {
    if (!compile_option("--each", recipe->each, 0, &reader->each, error))
        return false;
    for (guint i = 0; i < count_of(recipe->fields); i++)
        if (!add_field(reader, recipe->fields->pdata[i], error))
            return blame(error, "--field", recipe->fields->pdata[i]);
    return add_link_rules(reader, "--follow", recipe->follow, LINK_FOLLOW, error) &&
           add_link_rules(reader, "--detail", recipe->detail, LINK_DETAIL, error) &&
           compile_option("--require", recipe->require, SELECT_FIRST_ONLY, &reader->require, error);
}

PageReader *PageReader_new(const Recipe *recipe, GError **error) {
    PageReader *reader = g_new0(PageReader, 1);
    reader->fields = g_ptr_array_new();
    reader->link_rules = g_array_new(FALSE, FALSE, sizeof(LinkRule));
    reader->document = Document_new();
    reader->links = LinkList_new();
    reader->data = g_string_new(NULL);
    if (compile(reader, recipe, error))
        return reader;
    PageReader_free(reader);
    return NULL;
}

void PageReader_free(PageReader *reader) {
    if (!reader)
        return;
    for (size_t i = 0; i < reader->fields->len; i++)
        Field_free(field_at(reader, i));
    for (size_t i = 0; i < reader->link_rules->len; i++)
        Selector_free(rule_at(reader, i)->selector);
    g_ptr_array_unref(reader->fields);
    g_array_unref(reader->link_rules);
    Selector_free(reader->each);
    Selector_free(reader->require);
    Document_free(reader->document);
    LinkList_free(reader->links);
    g_string_free(reader->data, TRUE);
    Digester_release(&reader->digester);
    g_free(reader);
}

static bool append_object(PageReader *reader, const Match *item, GError **error) {
    for (size_t i = 0; i < reader->fields->len; i++) {
        Field *field = field_at(reader, i);
        g_string_append_c(reader->data, i == 0 ? '{' : ',');
        g_string_append_len(reader->data, field->key->str, (gssize)field->key->len);
        const MatchList *matches = Selector_run(field->selector, reader->document, item, error);
        if (!matches || !Field_append_value(field, reader->document, matches, reader->data, error))
            return false;
    }
    g_string_append_c(reader->data, '}');
    return true;
}

static bool append_items(PageReader *reader, GError **error) {
    const MatchList *items = Selector_run(reader->each, reader->document, NULL, error);
    if (!items)
        return false;
    g_string_append_c(reader->data, '[');
    for (size_t i = 0; i < items->count; i++) {
        if (i > 0)
            g_string_append_c(reader->data, ',');
        if (!append_object(reader, &items->items[i], error))
            return false;
    }
    g_string_append_c(reader->data, ']');
    return true;
}

static bool read_data(PageReader *reader, PageFindings *findings, GError **error) {
    if (reader->fields->len == 0)
        return true;
    g_string_truncate(reader->data, 0);
    if (!(reader->each ? append_items(reader, error) : append_object(reader, NULL, error)))
        return false;
    findings->data = reader->data->str;
    return true;
}

static bool is_web_page(const PageReader *reader) {
    return Document_media(reader->document) == MEDIA_HTML;
}

static bool read_require(PageReader *reader, PageFindings *findings, GError **error) {
    if (!reader->require || !is_web_page(reader))
        return true;
    if (!Selector_run(reader->require, reader->document, NULL, error))
        return false;
    findings->lacks_required = !Selector_found(reader->require);
    return true;
}

static uint64_t digest_of(PageReader *reader, const Page *page) {
    if (!is_web_page(reader))
        return Hash_bytes(page->body, page->length);
    const Decoded *source = Document_source(reader->document);
    return Digester_hash(&reader->digester, source->text, source->length);
}

static bool read_links(PageReader *reader, unsigned flags, PageFindings *findings, GError **error) {
    size_t rule_count = flags & READ_LINKS ? reader->link_rules->len : 0;
    for (size_t i = 0; i < rule_count; i++) {
        LinkRule *rule = rule_at(reader, i);
        if (!(rule->matches = Selector_run(rule->selector, reader->document, NULL, error)))
            return false;
    }
    LinkList_begin(reader->links, reader->document);
    // With several rules, it is the outline that puts their matches in the page's order.
    if (is_web_page(reader) && (rule_count != 1 || flags & READ_OTHERS))
        LinkList_add_outline(reader->links,
                             flags & READ_LINKS && rule_count == 0 ? LINK_FOLLOW : 0);
    for (size_t i = 0; i < rule_count; i++)
        LinkList_add_matches(reader->links, rule_at(reader, i)->matches, rule_at(reader, i)->kind);
    return LinkList_finish(reader->links, flags & READ_OTHERS, findings, error);
}

bool PageReader_read(PageReader *reader, const Page *page, unsigned flags, PageFindings *findings,
                     GError **error) {
    *findings = (PageFindings){0};
    Document_open(reader->document, page, flags & READ_OTHERS);
    // Selectors go first: if one builds the tree, the outline comes with it and no scan is needed.
    if ((flags & READ_REQUIRE && !read_require(reader, findings, error)) ||

        (flags & READ_FIELDS && !read_data(reader, findings, error)) ||
        (flags & (READ_LINKS | READ_OTHERS) && !read_links(reader, flags, findings, error)))
        return false;
    if (flags & READ_DIGEST)
        findings->digest = digest_of(reader, page);
    if (is_web_page(reader)) {
        const HtmlOutline *outline = Document_outline(reader->document);
        findings->title = outline->title;
        findings->nofollow = outline->nofollow;
    }
    return true;
}

size_t PageReader_selector_count(const PageReader *reader) {
    return (size_t)reader->fields->len + (reader->each != NULL) + reader->link_rules->len;
}

SelectorReport PageReader_report(const PageReader *reader, size_t selector) {
    if (selector < reader->fields->len)
        return Selector_report(field_at(reader, selector)->selector);
    selector -= reader->fields->len;
    if (reader->each && selector-- == 0)
        return Selector_report(reader->each);
    return Selector_report(rule_at(reader, selector)->selector);
}
