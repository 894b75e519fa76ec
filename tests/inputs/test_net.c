// Content encodings, and the private-address decision. Nothing is connected to or looked up.
#include "support/testing.h"

#include "net/address.h"
#include "net/decompress.h"
#include "packing.h"

#include <arpa/inet.h>
#include <string.h>

enum { PLENTY = 1 << 20 };

static GString *new_page(int paragraphs) {
    GString *page = g_string_new("<title>whole</title>");
    for (int i = 0; i < paragraphs; i++)
        g_string_append_printf(page, "<p>%d</p>", i * i);
    return page;
}

// `wanted` is NULL where the bytes do not matter.
static void check(const char *label, const GString *sent, size_t most, Reason reason,
                  const GString *wanted) {
    g_autoptr(GString) scratch = g_string_new("left from before");
    const char *body = sent->str;
    size_t length = sent->len;
    assert_int_equal(Decompress_body(label, most, &body, &length, scratch), reason);
    if (wanted) {
        assert_int_equal(length, MIN(wanted->len, most));
        assert_memory_equal(body, wanted->str, length);
    }
}

static void every_coding_is_undone_despite_stray_bytes(void **state G_GNUC_UNUSED) {
    for (int paragraphs = 0; paragraphs < 30000; paragraphs = 13 * paragraphs + 1) {
        g_autoptr(GString) page = new_page(paragraphs);
        for (Packing packing = 0; packing < PACK_COUNT; packing++) {
            g_autoptr(GString) sent = Packing_apply(packing, page->str, page->len);
            check(Packing_label(packing), sent, PLENTY, REASON_NONE, page);
            g_string_append(sent, "\n<!-- 3ms -->");
            check(Packing_label(packing), sent, PLENTY, REASON_NONE, page);
        }
    }
}

static void a_stream_cut_anywhere_is_incomplete(void **state G_GNUC_UNUSED) {
    for (int paragraphs = 0; paragraphs <= 100; paragraphs += 20) {
        g_autoptr(GString) page = new_page(paragraphs);
        for (Packing packing = 0; packing < PACK_COUNT; packing++) {
            g_autoptr(GString) sent = Packing_apply(packing, page->str, page->len);
            while (g_string_truncate(sent, sent->len - 1)->len)
                check(Packing_label(packing), sent, PLENTY, REASON_INCOMPLETE, NULL);
        }
    }
}

static void members_and_frames_are_joined(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) page = new_page(50);
    for (Packing packing = PACK_GZIP; packing < PACK_COUNT; packing += PACK_ZSTD - PACK_GZIP) {
        g_autoptr(GString) sent = Packing_apply(packing, page->str, 100);
        g_autoptr(GString) rest = Packing_apply(packing, page->str + 100, page->len - 100);
        g_string_append_len(sent, rest->str, (gssize)rest->len);
        check(Packing_label(packing), sent, PLENTY, REASON_NONE, page);
        check(Packing_label(packing), g_string_truncate(sent, sent->len - 9), PLENTY,
              REASON_INCOMPLETE, NULL);
    }
}

static void labels_may_be_stacked_meaningless_or_untrue(void **state G_GNUC_UNUSED) {
    static const char *const labels[] = {"gzip", "deflate", "br", "zstd", "X-GZIP", "gzip, gzip"};
    g_autoptr(GString) page = new_page(3);
    g_autoptr(GString) empty = g_string_new(NULL);
    g_autoptr(GString) gzip = Packing_apply(PACK_GZIP, page->str, page->len);
    g_autoptr(GString) zstd = Packing_apply(PACK_ZSTD, page->str, page->len);
    g_autoptr(GString) both = Packing_apply(PACK_BROTLI, gzip->str, gzip->len);
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        check(labels[i], gzip, PLENTY, REASON_NONE, page);
        check(labels[i], zstd, PLENTY, REASON_NONE, page);
        check(labels[i], empty, PLENTY, REASON_NONE, empty);
        // Some first bytes are a whole, empty Brotli stream.
        for (int first = ' '; first <= '~'; first++) {
            g_autoptr(GString) text = g_string_prepend_c(new_page(3), (char)first);
            check(labels[i], text, PLENTY, REASON_NONE, text);
        }
    }
    check("identity,gzip , br", both, PLENTY, REASON_NONE, page);
    check("UTF-8", page, PLENTY, REASON_NONE, page);
    check(NULL, gzip, PLENTY, REASON_NONE, gzip);
    check("gzip,gzip,gzip,gzip,gzip", gzip, PLENTY, REASON_DECODE, NULL);
}

static void damage_is_noticed(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) page = new_page(50);
    g_autoptr(GString) sent = Packing_apply(PACK_GZIP, page->str, page->len);
    sent->str[sent->len - 6] ^= 1;
    check("gzip", sent, PLENTY, REASON_DECODE, NULL);
    check("gzip", g_string_assign(sent, "\x07\x01\x02 neither text nor a stream"), PLENTY,
          REASON_DECODE, NULL);
}

static void stray_bytes_do_not_excuse_a_stream_of_nothing(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) brotli = g_string_new(";\x01\x02 an image that was never compressed");
    g_autoptr(GString) deflate = g_string_new("\x03\x04\x01 likewise");
    deflate->str[1] = 0;
    check("br", brotli, PLENTY, REASON_DECODE, NULL);
    check("deflate", deflate, PLENTY, REASON_DECODE, NULL);
}

static void a_cut_off_stream_of_stored_text_is_not_text(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) sent = g_string_prepend(new_page(50), "\x8B\x7F\xA0");
    check("br", sent, PLENTY, REASON_INCOMPLETE, NULL);
}

static void a_bomb_stops_at_the_limit(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) page = g_string_set_size(g_string_new(NULL), 4 << 20);
    memset(page->str, 'a', page->len);
    for (Packing packing = 0; packing < PACK_COUNT; packing++) {
        g_autoptr(GString) sent = Packing_apply(packing, page->str, page->len);
        check(Packing_label(packing), sent, page->len, REASON_NONE, page);
        check(Packing_label(packing), sent, page->len - 1, REASON_TOO_LARGE, page);

        g_autoptr(GString) scratch = g_string_new(NULL);
        const char *body = sent->str;
        size_t length = sent->len;
        Decompress_body(Packing_label(packing), 1000, &body, &length, scratch);
        assert_true(length == 1000 && scratch->allocated_len < 4000);
    }
    check(NULL, page, 10, REASON_TOO_LARGE, page);
}

static void check_addresses(const char *names, bool is_private) {
    g_auto(GStrv) list = g_strsplit(names, " ", 0);
    for (char **name = list; *name; name++) {
        if (Address_name_is_private(*name, strlen(*name)) != is_private)
            fail_msg("%s is misjudged", *name);
        struct sockaddr_in ipv4 = {.sin_family = AF_INET};
        struct sockaddr_in6 ipv6 = {.sin6_family = AF_INET6};
        if (inet_pton(AF_INET, *name, &ipv4.sin_addr) == 1)
            assert_int_equal(Address_is_private((struct sockaddr *)&ipv4), is_private);
        if (inet_pton(AF_INET6, *name, &ipv6.sin6_addr) == 1)
            assert_int_equal(Address_is_private((struct sockaddr *)&ipv6), is_private);
    }
}

static void private_addresses_in_every_spelling(void **state G_GNUC_UNUSED) {
    check_addresses(
        "0.0.0.0 10.255.0.1 100.64.0.0 100.127.255.255 127.9.9.9 169.254.0.1 "
        "172.16.0.0 172.31.255.255 192.0.0.8 192.168.1.1 198.19.0.1 224.0.0.1 "
        "255.255.255.255 0x7f.1 2130706433 127.0.0.1. "
        ":: ::1 [::1] fc00::1 fd12::1 fe80::1 [fe80::1%25eth0] fec0::1 ff02::1 "
        "::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:c0a8:101::1 "
        "2001::1 localhost LOCALHOST. a.localhost printer.local db.internal nas.home.arpa",
        true);
}

static void their_neighbours_are_public(void **state G_GNUC_UNUSED) {
    check_addresses("9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 128.0.0.0 172.15.255.255 "
                    "172.32.0.0 192.0.2.1 192.169.0.0 223.255.255.255 2001:db8::1 [2001:db8::1] "
                    "::ffff:192.0.2.1 64:ff9b::c000:201 2002:c000:201::1 "
                    "example.com localhost.example.com notlocalhost 127.example.com",
                    false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_coding_is_undone_despite_stray_bytes),
        cmocka_unit_test(a_stream_cut_anywhere_is_incomplete),
        cmocka_unit_test(members_and_frames_are_joined),
        cmocka_unit_test(labels_may_be_stacked_meaningless_or_untrue),
        cmocka_unit_test(damage_is_noticed),
        cmocka_unit_test(stray_bytes_do_not_excuse_a_stream_of_nothing),
        cmocka_unit_test(a_cut_off_stream_of_stored_text_is_not_text),
        cmocka_unit_test(a_bomb_stops_at_the_limit),
        cmocka_unit_test(private_addresses_in_every_spelling),
        cmocka_unit_test(their_neighbours_are_public),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
