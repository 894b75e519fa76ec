// The input is a base URL, a line break and a link. A clean URL must resolve to itself.
#include "page/url.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_clean(const GString *clean) {
    g_autoptr(GString) again = g_string_new(NULL);
    g_assert(Url_resolve(NULL, clean->str, clean->len, NULL, again));
    g_assert(g_string_equal(again, clean));
    for (size_t i = 0; i < clean->len; i++)
        g_assert(g_ascii_isgraph(clean->str[i]) && clean->str[i] != '#');
    Url url = Url_split(clean->str, clean->len);
    g_assert(url.host < url.host_end && url.host_end <= url.path && url.path < url.query);
    g_assert(!memchr(clean->str, '@', url.path));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const labels[] = {"utf-8", "latin1", "sjis", "iso-2022-jp", "gbk", "utf-16"};
    const char *text = (const char *)data, *line_end = memchr(text, '\n', size);
    size_t skipped = line_end ? (size_t)(line_end + 1 - text) : 0;
    g_autofree char *typed = g_strndup(text, line_end ? skipped : size);
    g_autofree char *credentials = NULL;
    g_autoptr(GString) first = g_string_new(NULL);
    if (!Url_from_user(typed, first, &credentials))
        g_string_append(first, "https://example.com/a/b?c");
    check_clean(first);

    // Links in a charset come from decoded pages, so they are valid UTF-8.
    const char *link = text + skipped, *label = labels[size % G_N_ELEMENTS(labels)];
    bool is_text = g_utf8_validate_len(link, size - skipped, NULL);
    Url base = Url_split(first->str, first->len);
    g_autoptr(GString) second = g_string_new(NULL);
    if (Url_resolve(&base, link, size - skipped,
                    is_text ? Charset_for_label(label, strlen(label)) : NULL, second)) {
        check_clean(second);
        Url_add_param(second, typed);
        check_clean(second);
    } else {
        g_assert(second->len == 0);
    }
    return 0;
}
