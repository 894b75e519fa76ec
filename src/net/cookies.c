#include "net/cookies.h"

void CookieText_init(CookieText *cookies, const char *given) {
    *cookies = (CookieText){g_strdup(given),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
}

void CookieText_clear(CookieText *cookies) {
    g_free(cookies->given);
    g_hash_table_unref(cookies->by_host);
}

const char *CookieText_for(const CookieText *cookies, const char *host) {
    const char *left = cookies->given ? g_hash_table_lookup(cookies->by_host, host) : NULL;
    if (!left)
        return cookies->given;
    return *left ? left : NULL;
}

// Only a cookie for the whole site stands in for the user's everywhere.
static bool is_site_wide(char **attributes, const char *url) {
    for (; *attributes; attributes++) {
        if (g_ascii_strncasecmp(g_strstrip(*attributes), "path=", strlen("path=")) == 0)
            return g_str_equal(*attributes + strlen("path="), "/");
    }
    const char *path = strchr(strstr(url, "://") + strlen("://"), '/');
    return path[1 + strcspn(path + 1, "/?")] != '/';
}

static char *without(const char *text, const char *name_and_equals) {
    g_auto(GStrv) pairs = g_strsplit(text, ";", -1);
    GString *left = g_string_new(NULL);
    for (char **pair = pairs; *pair; pair++) {
        if (*g_strstrip(*pair) && !g_str_has_prefix(*pair, name_and_equals))
            g_string_append_printf(left, "%s%s", left->len > 0 ? "; " : "", *pair);
    }
    return g_string_free(left, FALSE);
}

void CookieText_hear(CookieText *cookies, const char *url, const char *host,
                     const Response *response) {
    const char *text;
    for (const char *header = NULL;
         (text = CookieText_for(cookies, host)) &&
         (header = Response_next_header(response, "Set-Cookie", header));) {
        g_auto(GStrv) parts = g_strsplit(header, ";", -1);
        char *equals = parts[0] ? strchr(parts[0], '=') : NULL;
        if (!equals || !equals[1] || !is_site_wide(parts + 1, url))
            continue;
        equals[1] = '\0';
        if (strstr(text, parts[0]))
            g_hash_table_insert(cookies->by_host, g_strdup(host), without(text, parts[0]));
    }
}
