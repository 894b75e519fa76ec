#include "crawl/source/giver.h"

#include "base/error.h"
#include "base/hash.h"
#include "page/url.h"

void Giver_init(Giver *giver, Store *store, Scope *scope, Rules *rules) {
    *giver =
        (Giver){store, scope, Rules_ref(rules),
                g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref), g_string_new(NULL)};
}

void Giver_clear(Giver *giver) {
    Rules_unref(giver->rules);
    g_ptr_array_unref(giver->drops);
    g_string_free(giver->url, TRUE);
}

static void store_url(Giver *giver, const char *login, unsigned traits, uint64_t position) {
    const GString *url = giver->url;
    if (login)
        Scope_add_login(giver->scope, url->str, login);
    Found found = {Hash_bytes(url->str, url->len), url->str, traits | TRAIT_TRUSTED};
    Store_give(giver->store, &found, position);
}

void Giver_give(Giver *giver, const char *clean_url, const char *login, bool typed,
                uint64_t position) {
    const Settings *settings = giver->rules->settings;
    g_string_assign(giver->url, clean_url);
    for (guint i = 0; i < giver->rules->plain_params->len; i++)
        Url_add_param(giver->url, giver->rules->plain_params->pdata[i]);
    if (Filter_any_matches(giver->drops, giver->url->str))
        return;
    bool with_folder = typed || settings->scope == SCOPE_PATH;
    Scope_add(giver->scope, clean_url, ROOT_SECRETS | (with_folder ? ROOT_FOLDER : 0));
    store_url(giver, login, TRAIT_GIVEN | giver->rules->page_traits, position);
}

void Giver_give_sitemap(Giver *giver, const char *clean_url, const char *login) {
    g_string_assign(giver->url, clean_url);
    Scope_add(giver->scope, clean_url, ROOT_SECRETS);
    store_url(giver, login, TRAIT_SITEMAP, 0);
}

bool Giver_clean(const char *typed, GString *url, char **login, GError **error) {
    if (Url_from_user(typed, url, login))
        return true;
    const char *at = strrchr(typed, '@');
    bool is_file = g_file_test(typed, G_FILE_TEST_IS_REGULAR);
    return Error_set(error, ERROR_USAGE, "'%s%s' is not an http or https URL%s", at ? "..." : "",
                     at ? at : typed, is_file ? "; to read URLs from a file, use --input" : "");
}
