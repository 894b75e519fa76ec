#include "cli/naming.h"

#include "base/error.h"
#include "crawl/source/pattern.h"
#include "page/url.h"

static char *host_in(const char *typed, bool literal) {
    g_autoptr(Pattern) pattern = literal ? NULL : Pattern_parse(typed, NULL);
    g_autoptr(GString) first = g_string_new(typed);
    if (pattern)
        Pattern_expand(pattern, 0, first);
    g_autoptr(GString) clean = g_string_new(NULL);
    if (!Url_from_user(first->str, clean, NULL))
        return g_strdup("crawl");
    Url url = Url_split(clean->str, clean->len);
    char *host = g_strndup(url.text + url.host, MIN(url.host_end - url.host, 200));
    return g_strcanon(host, G_CSET_a_2_z G_CSET_DIGITS ".-", '_');
}

// A list has no one host, so it lends its own name.
static char *stem_for(const Settings *settings) {
    if (settings->urls->len > 0)
        return host_in(settings->urls->pdata[0], settings->no_patterns);
    if (settings->sitemaps->len > 0)
        return host_in(settings->sitemaps->pdata[0], true);
    const char *list = settings->inputs->pdata[0];
    if (g_str_equal(list, "-") || g_str_has_prefix(list, "/dev/"))
        return g_strdup("urls");
    char *name = g_path_get_basename(list);
    char *ending = strrchr(name + 1, '.');
    if (ending)
        *ending = '\0';
    return name;
}

Store *Naming_create_store(Settings *settings, GError **error) {
    g_autofree char *stem = stem_for(settings);
    for (unsigned number = 1;; number++) {
        g_free(settings->db);
        settings->db = number == 1 ? g_strconcat(stem, ".crawl", NULL)
                                   : g_strdup_printf("%s-%u.crawl", stem, number);
        StorePlace place = {settings->db, NULL};
        if (Store_exists(&place))
            continue;
        Store *store = Store_open(&place, STORE_CREATE, error);
        // Another crawler may have taken the name meanwhile.
        if (store || !Store_exists(&place) || (*error)->code != ERROR_USAGE)
            return store;
        g_clear_error(error);
    }
}
