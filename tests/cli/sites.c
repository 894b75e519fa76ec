#include "sites.h"

void Tree_serve(SiteCall *call) {
    const Tree *tree = call->context;
    unsigned page = (unsigned)g_ascii_strtoull(call->request->target + 1, NULL, 10);
    g_autoptr(GString) html = g_string_new(NULL);
    g_string_printf(html, "<title>%u</title><a href=/1>top</a>", page);
    for (unsigned child = 2 * page; child <= MIN(2 * page + 1, tree->count); child++)
        g_string_append_printf(html, "<a href=/%u>down</a>", child);
    g_string_append(html, "<p>");
    for (uint32_t noise = page, i = 0; i < tree->padding; i++) {
        noise = noise * 1664525 + 1013904223;
        g_string_append_c(html, (char)('a' + (noise >> 24) % 26));
    }
    SiteCall_html(call, "%s", html->str);
}

void Tree_assert_crawled(const Tree *tree, const cJSON *records) {
    assert_int_equal(cJSON_GetArraySize(records), tree->count);
    bool *seen = Lab_keep(g_new0(bool, tree->count + 1), g_free);
    for (const cJSON *record = records->child; record; record = record->next) {
        unsigned page =
            (unsigned)g_ascii_strtoull(strrchr(Records_text(record, "url"), '/') + 1, NULL, 10);
        assert_in_range(page, 1, tree->count);
        assert_false(seen[page]);
        seen[page] = true;
        assert_json(record, "outcome title depth attempts",
                    Lab_text("['ok', '%u', %u, 1]", page, g_bit_storage(page) - 1));
        if (page > 1)
            assert_string_equal(strrchr(Records_text(record, "referrer"), '/'),
                                Lab_text("/%u", page / 2));
    }
}

int Crawl_status(const char *key) {
    return (int)Records_number(Records_parse(RUN(0, "ctl", "c.crawl", "status")->out), key);
}

cJSON *Crawl_export(void) {
    return Records_parse_lines(RUN(0, "export", "c.crawl")->out);
}

void Crawl_assert_keeps_no(const char *secret, const Process *crawl) {
    assert_null(strstr(Lab_text("%s%s%s", crawl->out, crawl->err, Lab_read("log", NULL)), secret));
    size_t length = 0;
    const char *stored = Lab_read("c.crawl", &length);
    assert_null(memmem(stored, length, secret, strlen(secret)));
}
