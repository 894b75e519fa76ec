// The first byte picks what the rest is: a URL pattern, a robots.txt, a list, a sitemap or a body.
#include "crawl/robots.h"
#include "crawl/source/list.h"
#include "crawl/source/pattern.h"
#include "crawl/source/sitemap.h"
#include "net/decompress.h"
#include "page/url.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void try_pattern(const char *bytes, size_t length) {
    g_autofree char *text = g_strndup(bytes, length);
    g_autoptr(GError) error = NULL;
    g_autoptr(Pattern) pattern = Pattern_parse(text, &error);
    g_assert(!pattern == (error != NULL));
    if (!pattern)
        return;
    uint64_t count = Pattern_count(pattern);
    g_assert(count >= 1 && count <= PATTERN_MOST_URLS && count % Pattern_run_length(pattern) == 0);
    g_autoptr(GString) url = g_string_new(NULL);
    Pattern_expand(pattern, count / 2, url);
    Pattern_expand(pattern, count - 1, url);
    g_assert(url->len <= strlen(text));
}

static void try_robots(const char *bytes, size_t length) {
    Robots *robots = Robots_parse(bytes, length, "crawltop");
    const char *slash = memrchr(bytes, '/', length);
    g_autofree char *target = slash ? g_strndup(slash, (size_t)(bytes + length - slash)) : NULL;
    g_assert(Robots_allow(robots, target ? target : "/") || Robots_rule_count(robots));
    g_assert(Robots_delay(robots) >= 0);
    Robots_free(robots);
}

static bool check_url(const char *url, size_t length, const char *credentials G_GNUC_UNUSED,
                      void *context G_GNUC_UNUSED) {
    g_assert(strlen(url) == length && Url_has_scheme(url, length) && g_str_is_ascii(url));
    return true;
}

static void check_warning(const char *message, void *context G_GNUC_UNUSED) {
    g_assert(g_str_has_prefix(message, "list:") && g_str_is_ascii(message));
}

static void try_list(const char *bytes, size_t length) {
    int file = memfd_create("list", 0);
    g_assert(pwrite(file, bytes, length, 0) == (ssize_t)length);
    g_autoptr(GError) error = NULL;
    bool ok =
        List_read(file, "list", &(ListVisitor){.url = check_url, .warn = check_warning}, &error);
    g_assert(ok == !error);
    close(file);
}

static void check_entry(const char *url, size_t length, bool is_sitemap G_GNUC_UNUSED,
                        void *context) {
    check_url(url, length, NULL, context);
}

static void try_sitemap(const char *bytes, size_t length) {
    g_autoptr(GError) error = NULL;
    bool ok = Sitemap_read("https://example.com/", bytes, length, check_entry, NULL, &error);
    g_assert(ok == !error);
}

static void try_body(const char *bytes, size_t length) {
    static const char *const labels[] = {"gzip", "deflate", "br", "zstd", "gzip, br"};
    enum { MOST = 10000 };
    g_autoptr(GString) scratch = g_string_new(NULL);
    Decompress_body(labels[length % G_N_ELEMENTS(labels)], MOST, &bytes, &length, scratch);
    g_assert(length <= MOST);
    g_free(g_memdup2(bytes, length));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void (*const readers[])(const char *, size_t) = {try_pattern, try_robots, try_list,
                                                            try_sitemap, try_body};
    if (size)
        readers[data[0] % G_N_ELEMENTS(readers)]((const char *)data + 1, size - 1);
    return 0;
}
