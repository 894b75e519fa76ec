#include "crawl/read/links.h"

#include "base/hash.h"
#include "crawl/source/sitemap.h"
#include "page/url.h"

void LinkPicker_init(LinkPicker *picker, Scope *scope) {
    *picker = (LinkPicker){scope, g_array_new(FALSE, FALSE, sizeof(Found)), g_string_new(NULL)};
}

void LinkPicker_clear(LinkPicker *picker) {
    g_array_unref(picker->found);
    g_string_free(picker->urls, TRUE);
}

static void pick(LinkPicker *picker, const char *url, size_t length, uint64_t hash,
                 unsigned traits) {
    Found found = {hash, GSIZE_TO_POINTER(picker->urls->len), traits};
    g_array_append_val(picker->found, found);
    g_string_append_len(picker->urls, url, (gssize)length);
    g_string_append_c(picker->urls, '\0');
}

// What a private page links to may be private too.
static void hand_over(LinkPicker *picker, Task *task) {
    size_t count = picker->found->len;
    if (count == 0)
        return;
    size_t size = count * sizeof(Found) + picker->urls->len;
    Found *links = g_malloc(size);
    const char *urls = memcpy(links + count, picker->urls->str, picker->urls->len);
    unsigned trust = task->attempt->response.peer_private ? TRAIT_TRUSTED : 0;
    for (size_t i = 0; i < count; i++) {
        const Found *found = &g_array_index(picker->found, Found, i);
        links[i] = (Found){found->hash, urls + GPOINTER_TO_SIZE(found->url), found->traits | trust};
    }
    task->harvest.links = links;
    task->harvest.link_count = count;
    task->harvest.weight += size;
    task->attempt->link_count = (uint32_t)count;
    g_array_set_size(picker->found, 0);
    g_string_truncate(picker->urls, 0);
}

static unsigned traits_of(const Rules *rules, const PageLink *link) {
    if (rules->depth == 0)
        return 0;
    return (link->kinds & LINK_FOLLOW ? rules->page_traits : 0) |
           (link->kinds & LINK_DETAIL ? TRAIT_EXTRACT : 0);
}

// Most links share their origin with the one before, and then its answer holds for them too.
typedef struct {
    const char *url;
    size_t length;
    bool in_scope;
} LastOrigin;

static bool in_scope(Scope *scope, ScopeKind kind, const PageLink *link, LastOrigin *last) {
    bool same = last->url && link->length >= last->length &&
                memcmp(link->url, last->url, last->length) == 0;
    if (!same || kind == SCOPE_PATH)
        *last = (LastOrigin){link->url, Url_split(link->url, link->length).path + 1,
                             Scope_holds(scope, kind, link->url)};
    return last->in_scope;
}

void LinkPicker_from_page(LinkPicker *picker, const Rules *rules, const PageFindings *findings,
                          Task *task) {
    const Settings *settings = rules->settings;
    LastOrigin last = {0};
    for (size_t i = 0; i < findings->link_count; i++) {
        const PageLink *link = &findings->links[i];
        unsigned traits = traits_of(rules, link);
        if (traits && !(in_scope(picker->scope, settings->scope, link, &last) &&
                        Rules_admit(rules, link->url)))
            traits = 0;
        bool checked = !traits && settings->check_links && Rules_admit(rules, link->url);
        if (traits || checked)
            pick(picker, link->url, link->length, link->hash, traits);
        else
            task->attempt->links_ruled_out++;
    }
    hand_over(picker, task);
}

typedef struct {
    LinkPicker *picker;
    const Rules *rules;
    Attempt *attempt;
} SitemapPicking;

static void pick_listed(const char *text, size_t length, bool is_sitemap, void *context) {
    const SitemapPicking *picking = context;
    const Rules *rules = picking->rules;
    g_autofree char *url = g_strndup(text, length);
    if (!is_sitemap && !Rules_admit(rules, url)) {
        picking->attempt->links_ruled_out++;
        return;
    }
    if (!is_sitemap)
        Scope_add(picking->picker->scope, url,
                  rules->settings->scope == SCOPE_PATH ? ROOT_FOLDER : 0);
    pick(picking->picker, url, length, Hash_bytes(url, length),
         is_sitemap ? TRAIT_SITEMAP : TRAIT_GIVEN | TRAIT_LISTED | rules->page_traits);
}

bool LinkPicker_from_sitemap(LinkPicker *picker, const Rules *rules, const Page *sitemap,
                             Task *task, GError **error) {
    SitemapPicking picking = {picker, rules, task->attempt};
    bool read =
        Sitemap_read(sitemap->url, sitemap->body, sitemap->length, pick_listed, &picking, error);
    hand_over(picker, task);
    return read;
}
