// Bodies as servers really send them, and the limits on them.
#include "packing.h"
#include "web.h"

#include <stdatomic.h>

#define CHUNKED "HTTP/1.1 200 X\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n\r\n"

static SiteRoute encoded(const char *target, const char *label, GString *body) {
    return Web_file(target, NULL, Lab_text("Content-Encoding: %s\r\n", label), body);
}

static GString *packed(Packing packing, const char *text) {
    return Packing_apply(packing, text, strlen(text));
}

static SiteRoute page_in(const char *target, Packing packing) {
    return encoded(target, Packing_label(packing), packed(packing, PAGE));
}

TEST(every_encoding_is_offered_and_read) {
    g_autoptr(GString) gzip = packed(PACK_GZIP, PAGE);
    g_autoptr(GString) rest = packed(PACK_GZIP, "ge</title>");
    GString *members =
        g_string_append_len(packed(PACK_GZIP, "<title>pa"), rest->str, (gssize)rest->len);
    Site *site = SITE(page_in("/1", PACK_GZIP), page_in("/2", PACK_ZLIB), page_in("/3", PACK_RAW),
                      page_in("/4", PACK_BROTLI), page_in("/5", PACK_ZSTD),
                      encoded("/6", "gzip", members), encoded("/7", "gzip", g_string_new(PAGE)),
                      encoded("/8", "gzip\r\nContent-Encoding: br",
                              Packing_apply(PACK_BROTLI, gzip->str, gzip->len)),
                      {"/9", .raw = "HTTP/1.0 200 X\r\nContent-Type: text/html\r\n\r\n" PAGE},
                      {"/10", .raw = "HTTP/1.1 103 X\r\nContent-Type: image/png\r\n\r\n" CHUNKED
                                     "13\r\n" PAGE "\r\n0\r\n\r\n"});
    cJSON *records = CRAWL(Site_url(site, "/[1-10]"), ONCE);
    assert_all_ok(records, 10);
    assert_int_equal(Records_count(records, "title", "'page'"), 10);
    assert_contains(SiteRequest_header(Site_request(site, "/1", 0), "Accept-Encoding"), "zstd");
}

TEST(an_empty_body_is_whole) {
    Site *site = SITE({"/1", .headers = "Content-Encoding: gzip\r\n"}, {"/2", .status = 204});
    assert_all_ok(CRAWL(Site_url(site, "/[1-2]")), 2);
}

TEST(a_cut_off_body_is_retried_and_a_damaged_one_is_not) {
    GString *cut = packed(PACK_ZSTD, PAGE LINK("/no")), *damaged = packed(PACK_GZIP, PAGE);
    damaged->str[damaged->len - 6] ^= 1;
    Site *site = SITE({"/chunks", .raw = CHUNKED "13\r\n" PAGE "\r\n"},
                      encoded("/stream", "zstd", g_string_truncate(cut, cut->len - 1)),
                      encoded("/damaged", "gzip", damaged),
                      {"/once", .raw = CHUNKED "5\r\n<tit", .times = 1}, {"/once", PAGE});
    cJSON *records = CRAWL(Site_url(site, "/{chunks,stream,damaged,once}"), "--retries", "1",
                           QUICK_RETRIES, "-f", "t=title", "-d", "1");
    assert_json(records, "0.reason 0.attempts 0.data", "['incomplete', 2, null]");
    assert_json(records, "1.reason 1.attempts 1.data", "['incomplete', 2, null]");
    assert_json(records, "2.reason 2.attempts", "['decode', 1]");
    assert_json(records, "3.data.t 3.attempts", "['page', 2]");
    assert_int_equal(Site_count(site, "/no"), 0);
}

TEST(a_part_of_a_body_is_a_success_only_if_it_was_asked_for) {
    Site *site = SITE({"/part", "<p>x", 206, "Content-Range: bytes 0-3/9\r\n"},
                      {"/whole", "<p>x", 206, "Content-Range: bytes 0-3/4\r\n"});
    const char *urls = Site_url(site, "/{part,whole}");
    assert_json(CRAWL(urls, ONCE), "0.reason 1.reason", "['incomplete', null]");
    assert_json(CRAWL(urls, "-H", "Range: bytes=0-3"), "0.reason 1.reason", "[null, null]");

    // The header is not sent on to another origin.
    const char *location = Lab_text("Location: %s\r\n", Site_url(site, "/part"));
    const char *moved = Site_url(SITE({"/", .status = 302, .headers = location}), "/");
    assert_json(CRAWL_EXITING(3, moved, ONCE, "-H", "Range: bytes=0-3"), "0.reason",
                "'incomplete'");
}

TEST(headers_are_read_as_a_browser_reads_them) {
    const char *const forms[] = {
        "Content-Type: text/html;\r\n \tcharset=koi8-r\r\n",
        "Content-Type : text/html; charset=koi8-r\r\n",
        "Content-Type: text/plain\r\nContent-Type: text/html; charset=koi8-r\r\n",
        "Content-Type: text/html; charset=koi8-r\r\nContent-Type: TEXT/html\r\nContent-Type: */*\r\n",
        "X: y\r\n Content-Type: image/png\r\nContent-Type:\r\n text/html; charset=koi8-r\r\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        Site *site = SITE({"/", .status = 302, .headers = "Location:\r\n /a\r\n"},
                          {"/a", "<title>\xC4\xC1</title>", .headers = forms[i], .type = ""});
        assert_json(CRAWL(Site_url(site, "/")), "0.content_type 0.title",
                    "['text/html', '\u0434\u0430']");
    }
}

TEST(one_huge_header_is_too_large) {
    Site *site = SITE({"/", .headers = Lab_text("X: %120000d\r\n", 1)});
    assert_json(CRAWL_EXITING(3, Site_url(site, "/")), "0.reason 0.attempts", "['too_large', 1]");
}

TEST(an_error_page_is_judged_by_its_status) {
    SiteRoute missing = encoded("/a", "gzip", g_string_new("\x1F\x8B\x01\x02\x03"));
    missing.status = 404;
    cJSON *records = CRAWL_EXITING(3, Site_url(SITE(missing), "/a"), QUICK_RETRIES);
    assert_json(records, "0.reason 0.status 0.attempts", "['http', 404, 1]");
}

// The context is the Content-Type.
static void send_without_end(SiteCall *call) {
    static const char zeros[16384];
    g_autofree char *head =
        g_strdup_printf("HTTP/1.1 200 X\r\nContent-Type: %s\r\n\r\n", (char *)call->context);
    for (bool open = SiteCall_send(call, head, strlen(head)); open;)
        open = SiteCall_send(call, zeros, sizeof zeros);
}

TEST(max_size_counts_decoded_bytes_exactly) {
    const char *over = Lab_keep(g_strnfill(1025, 'a'), g_free);
    Site *site = SITE({"/1", over + 1}, encoded("/2", "br", packed(PACK_BROTLI, over + 1)),
                      {"/3", over}, encoded("/4", "br", packed(PACK_BROTLI, over)),
                      {"/5", .handler = send_without_end, .context = "text/html"});
    cJSON *records = CRAWL(Site_url(site, "/[1-5]"), "--max-size", "1K");
    assert_json(records, "0.outcome 1.outcome 2.reason 3.reason 4.reason",
                "['ok', 'ok', 'too_large', 'too_large', 'too_large']");
    assert_int_equal(Records_count(records, "attempts", "1"), 5);
}

TEST(a_discovered_download_keeps_only_its_status_and_type) {
    Site *site =
        SITE({"/", LINK("/film")}, {"/film", .handler = send_without_end, .context = "video/mp4"});
    assert_json(Records_find(CRAWL(Site_url(site, "/")), "/film"), "outcome status content_type",
                "['ok', 200, 'video/mp4']");
}

TEST(status_only_follows_redirects_and_reads_no_body) {
    Site *site = SITE(REDIRECT("/a", 302, "/endless"),
                      {"/endless", .handler = send_without_end, .context = "text/html"});
    assert_json(CRAWL(Site_url(site, "/{a,b}"), "--status-only"), "0.outcome 0.status 1.status",
                "['ok', 200, 404]");
}

TEST(require_judges_only_html) {
    Site *site = SITE({"/1", "<h1>x</h1>"}, {"/2", PAGE}, {"/3", "{}", .type = "application/json"});
    assert_json(CRAWL(Site_url(site, "/[1-3]"), "--require", "h1"), "0.reason 1.reason 2.reason",
                "[null, 'extract', null]");
}

TEST(what_is_no_http_fails_only_its_url) {
    Site *site =
        SITE({"/1", .raw = "220 mail ready\r\n"},
             {"/2", .raw = "HTTP/1.1 200 X\r\nContent-Length: -5\r\n\r\n"},
             {"/3", .raw = CHUNKED "zz\r\n"}, {"/4", PAGE, .type = "text/html; x=\xFF\x1B"});
    assert_json(CRAWL(Site_url(site, "/[1-4]"), ONCE), "0.outcome 1.outcome 2.outcome 3.outcome",
                "['failed', 'failed', 'failed', 'ok']");
    assert_true(g_utf8_validate(Lab_read("out.json", NULL), -1, NULL));
}

#ifndef SANITIZED // or the sanitizer's memory would be measured
enum { LARGE_BODIES = 40, LARGE_BODY_MEGABYTES = 15 };

// Sends a large body, counts itself in the context, and ends the body once the gate is open.
static void linger_at_the_end(SiteCall *call) {
    static const char head[] = "HTTP/1.1 200 X\r\nContent-Type: image/png\r\n\r\n", zeros[1 << 16];
    bool open = SiteCall_send(call, head, strlen(head));
    for (int i = 0; open && i < 16 * LARGE_BODY_MEGABYTES; i++)
        open = SiteCall_send(call, zeros, sizeof zeros);
    atomic_fetch_add((atomic_int *)call->context, 1);
    SiteCall_await_gate(call);
}

static size_t peak_megabytes(const Process *process) {
    const char *peak = strstr(Lab_read(Lab_text("/proc/%d/status", process->pid), NULL), "VmHWM:");
    assert_non_null(peak);
    return g_ascii_strtoull(peak + strlen("VmHWM:"), NULL, 10) / 1024;
}

TEST(bodies_in_flight_share_one_budget_and_all_arrive) {
    atomic_int *sent = Lab_keep(g_new0(atomic_int, 1), g_free);
    Site *site = SITE({"*", .handler = linger_at_the_end, .context = sent});
    Process *crawl = START(Site_url(site, Lab_text("/[1-%d]", LARGE_BODIES)), "-c", "100", "--rate",
                           "0", "--no-bodies", "--db", "c.crawl", ONCE);
    wait_until(*sent >= LARGE_BODIES || Web_is_held_by("c.crawl", "storage"));
    assert_in_range(peak_megabytes(crawl), 1, LARGE_BODIES * LARGE_BODY_MEGABYTES * 2 / 3);
    Site_open_gate(site);
    assert_all_ok(Records_parse_lines(assert_exits(crawl, 0)->out), LARGE_BODIES);
}
#endif
