// Input past a limit is refused, under a cap on memory that taking all of it would break.
#include "sites.h"

#include <zlib.h>

enum { MEGABYTE = 1 << 20 };

static const ProcessOptions CAPPED = {.most_memory = 400 * MEGABYTE};

#define RUN_CAPPED(status, ...) assert_exits(START_WITH(&CAPPED, __VA_ARGS__), status)

// The context is the response's start, and what follows it for ever.
static void send_endlessly(SiteCall *call) {
    const char *const *parts = call->context;
    g_autoptr(GString) block = g_string_new(NULL);
    while (block->len < 1 << 16)
        g_string_append(block, parts[1]);
    for (bool open = SiteCall_send(call, parts[0], strlen(parts[0])); open;)
        open = SiteCall_send(call, block->str, block->len);
}

// A gigabyte of zeros, as gzip members of a megabyte each.
static GByteArray *make_bomb(void) {
    g_autofree unsigned char *zeros = g_malloc0(MEGABYTE);
    unsigned char member[4096];
    z_stream stream = {
        .next_in = zeros, .avail_in = MEGABYTE, .next_out = member, .avail_out = sizeof member};
    assert_int_equal(deflateInit2(&stream, 9, Z_DEFLATED, 16 + MAX_WBITS, 8, 0), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    GByteArray *bomb = Lab_keep(g_byte_array_new(), (GDestroyNotify)g_byte_array_unref);
    for (int i = 0; i < 1024; i++)
        g_byte_array_append(bomb, member, (guint)stream.total_out);
    deflateEnd(&stream);
    return bomb;
}

TEST(an_endless_response_fails_alone) {
    const GByteArray *bomb = make_bomb();
    static const char *body[] = {"HTTP/1.1 200 X\r\nContent-Type: text/html\r\n\r\n", "<p>more"};
    static const char *headers[] = {"HTTP/1.1 200 X\r\n", "X-More: more\r\n"};
    Site *site = SITE({"/body", .handler = send_endlessly, .context = body},
                      {"/headers", .handler = send_endlessly, .context = headers},
                      {"/bomb", (const char *)bomb->data, .length = bomb->len,
                       .headers = "Content-Encoding: gzip\r\n"},
                      {"/loop", .status = 302, .headers = "Location: /loop\r\n"}, {"*", "<p>x"});
    cJSON *records = Records_parse_lines(
        RUN_CAPPED(0, Site_url(site, "/{body,headers,bomb,loop,fine}"), "--retries", "0")->out);
    assert_json(Records_find(records, "/body"), "reason", "'too_large'");
    assert_json(Records_find(records, "/bomb"), "reason", "'too_large'");
    assert_json(Records_find(records, "/headers"), "outcome", "'failed'");
    assert_json(Records_find(records, "/loop"), "reason", "'redirect_loop'");
    assert_json(Records_find(records, "/fine"), "outcome", "'ok'");
}

TEST(a_huge_pattern_is_expanded_as_it_is_needed) {
    Site *site = SITE({"*", "<p>x"});
    RUN_CAPPED(0, Site_url(site, "/[1-100000000]"), "--max-pages", "3");
    assert_string_equal(Site_targets(site), "/1 /2 /3");
    assert_contains(RUN_CAPPED(2, Site_url(site, "/[1-999999]/[1-999999]"))->err, "more than");
}

TEST(an_endless_file_is_refused) {
    Site *site = SITE({"*", "<p>x"});
    for (const char *const *option =
             WORDS("--input=/dev/zero", "--job=/dev/zero", "--data=@/dev/zero");
         *option; option++)
        assert_contains(RUN_CAPPED(2, Site_url(site, "/"), *option)->err, "/dev/zero");
    assert_int_equal(Site_count(site, NULL), 0);
}
