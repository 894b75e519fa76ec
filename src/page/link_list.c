#include "page/link_list.h"

#include "base/error.h"
#include "base/hash.h"
#include "page/key_table.h"
#include "page/node.h"
#include "page/value/address.h"
#include "page/value/value.h"

// The tables' values count links from 1.
enum { UNSEEN = 0, NO_LINK = G_MAXINT32 };

struct LinkList {
    Document *document;
    GArray *links; // their `url` is set last, once `urls` has stopped moving
    GString *urls; // each ends in NUL
    KeyTable by_text, by_url;
    size_t resolved_bytes;
    GString *scratch;
};

LinkList *LinkList_new(void) {
    LinkList *list = g_new0(LinkList, 1);
    list->links = g_array_new(FALSE, FALSE, sizeof(PageLink));
    list->urls = g_string_new(NULL);
    list->scratch = g_string_new(NULL);
    return list;
}

void LinkList_free(LinkList *list) {
    g_array_unref(list->links);
    g_string_free(list->urls, TRUE);
    g_string_free(list->scratch, TRUE);
    KeyTable_release(&list->by_text);
    KeyTable_release(&list->by_url);
    g_free(list);
}

void LinkList_begin(LinkList *list, Document *document) {
    list->document = document;
    list->resolved_bytes = 0;
    g_array_set_size(list->links, 0);
    g_string_truncate(list->urls, 0);
    KeyTable_empty(&list->by_text);
    KeyTable_empty(&list->by_url);
}

static uint32_t resolve(LinkList *list, const char *text, size_t length) {
    GString *urls = list->urls;
    size_t start = urls->len;
    if (list->resolved_bytes > MAX_YIELD_BYTES ||
        !Document_resolve(list->document, text, length, urls))
        return NO_LINK;
    PageLink link = {.length = (uint32_t)(urls->len - start)};
    link.hash = Hash_bytes(urls->str + start, link.length);
    list->resolved_bytes += link.length;
    uint32_t *number = KeyTable_at(&list->by_url, link.hash);
    if (*number == UNSEEN) {
        g_string_append_c(urls, '\0');
        *number = g_array_append_val(list->links, link)->len;
    } else {
        g_string_truncate(urls, start);
    }
    return *number;
}

// Most links of a manual repeat an earlier one but for the fragment, and are not resolved again.
static void add(LinkList *list, const char *text, size_t length, unsigned kinds) {
    while (length > 0 && (unsigned char)*text <= ' ')
        text++, length--;
    const char *fragment = length > 0 ? memchr(text, '#', length) : NULL;
    if (fragment) // a space before the # is part of the URL, and one at the very end is not
        length =
            (size_t)(fragment - text) + (fragment > text && (unsigned char)fragment[-1] <= ' ');
    if (length == 0 && !Document_outline(list->document)->base)
        return; // the page itself

    uint32_t *number = KeyTable_at(&list->by_text, Hash_bytes(text, length));
    if (*number == UNSEEN)
        *number = resolve(list, text, length);
    if (*number != NO_LINK)
        g_array_index(list->links, PageLink, *number - 1).kinds |= kinds;
}

void LinkList_add_outline(LinkList *list, unsigned kinds) {
    const HtmlOutline *outline = Document_outline(list->document);
    for (size_t i = 0; i < outline->link_count; i++) {
        const HtmlLink *link = &outline->links[i];
        add(list, link->text, link->length, link->asset ? 0 : kinds);
    }
}

static void add_element(LinkList *list, const Match *match, unsigned kinds) {
    const xmlNode *link = Address_next_link(match->node, NULL);
    if (!link && Value_text(list->document, match, list->scratch) &&
        Address_is_in_text(match->node, list->scratch->str))
        add(list, list->scratch->str, list->scratch->len, kinds);
    for (; link; link = Address_next_link(match->node, link))
        add(list, Address_of(link), strlen(Address_of(link)), kinds);
}

static void add_match(LinkList *list, const Match *match, unsigned kinds) {
    const Json *json = Document_json(list->document);
    if (match->kind == MATCH_NODE && Node_is_container(match->node)) {
        add_element(list, match, kinds);
    } else if (match->kind == MATCH_JSON && Json_type(json, match->json) == '[') {
        for (JsonId id = match->json; (id = Json_next(json, match->json, id));)
            add_match(list, &(Match){.kind = MATCH_JSON, .json = id}, kinds);
    } else if (Value_text(list->document, match, list->scratch) && list->scratch->len > 0) {
        add(list, list->scratch->str, list->scratch->len, kinds);
    }
}

void LinkList_add_matches(LinkList *list, const MatchList *matches, unsigned kinds) {
    for (size_t i = 0; i < matches->count; i++)
        add_match(list, &matches->items[i], kinds);
}

bool LinkList_finish(LinkList *list, bool others, PageFindings *findings, GError **error) {
    if (list->resolved_bytes > MAX_YIELD_BYTES)
        return Error_set(error, ERROR_FAILURE, "the page's links come to over %d MiB",
                         MAX_YIELD_BYTES >> 20);
    PageLink *links = (PageLink *)(void *)list->links->data;
    const char *url = list->urls->str;
    size_t kept = 0;
    for (size_t i = 0; i < list->links->len; i++) {
        links[i].url = url;
        url += links[i].length + 1;
        if (others || links[i].kinds)
            links[kept++] = links[i];
    }
    findings->links = links;
    findings->link_count = kept;
    return true;
}
