// Choosing a page's charset, and converting from it and to it.
#include "page/charset.h"
#include "page/charset_utf8.h"
#include "support/testing.h"

static void check(const char *body, size_t length, const char *content_type, Markup markup,
                  const char *name, const char *ending) {
    g_autoptr(GString) scratch = g_string_new("left over");
    Decoded decoded = Charset_decode(body, length, content_type, markup, scratch);
    g_autofree char *text = g_strndup(decoded.text, decoded.length);
    assert_string_equal(Charset_name(decoded.charset), name);
    if (markup == MARKUP_NONE || !g_str_has_suffix(text, ending))
        assert_string_equal(text, ending);
}

// These take literals, which may hold NUL. Of markup, only the text's ending is compared.
#define expect_text(type, body, ...) check(body, sizeof(body) - 1, type, MARKUP_NONE, __VA_ARGS__)
#define expect_html(type, body, ...) check(body, sizeof(body) - 1, type, MARKUP_HTML, __VA_ARGS__)
#define expect_xml(type, body, ...) check(body, sizeof(body) - 1, type, MARKUP_XML, __VA_ARGS__)

static void the_standards_order_holds(G_GNUC_UNUSED void **state) {
    expect_text("text/html; charset=koi8-r", "\xEF\xBB\xBFé", "UTF-8", "é");
    expect_text("text/html; charset=utf-8", "\xFF\xFE\xE9\0", "UTF-16LE", "é");
    expect_text(NULL, "\xFE\xFF\0\xE9", "UTF-16BE", "é");
    expect_html("text/html;CHARSET=\"utf-8\"", "<meta charset=koi8-r>é", "UTF-8", "é");
    expect_html("text/html; charset=nonsense", "<META charset=cp1251>\xFF", "windows-1251", "я");
    expect_html("text/html", "<p>é", "UTF-8", "é");
    expect_html("text/html", "<p>\x93\xE9", "windows-1252", "“é");
    expect_text(NULL, "<meta charset=gbk>", "UTF-8", "<meta charset=gbk>");
    check(NULL, 0, NULL, MARKUP_HTML, "UTF-8", "");
}

static void xml_declarations_count(G_GNUC_UNUSED void **state) {
    expect_xml(NULL, "\n<?xml version='1.0' encoding = 'KOI8-R'?>\xD1", "KOI8-R", "я");
    expect_xml(NULL, "<?xml version='1.0'?><a encoding='gbk'><meta charset=gbk>", "UTF-8", ">");
    expect_xml(NULL, "<?xml version='1.0' encoding='UTF-16'?>é", "UTF-8", "é");
    expect_xml(NULL, "<\0?\0x\0\xE9\0", "UTF-16LE", "<?xé");
    expect_html(NULL, "<?xml encoding='koi8-r'?>\xD1", "KOI8-R", "я");
    expect_html(NULL, "<?xml encoding='koi8-r'?><meta charset=utf-8>é", "UTF-8", "é");
}

static void a_late_meta_tag_counts_unless_it_is_text(G_GNUC_UNUSED void **state) {
    g_autofree char *late = g_strdup_printf("<p>%5000s<meta charset=koi8-r>\xD1", "");
    check(late, strlen(late), NULL, MARKUP_HTML, "KOI8-R", "я");
    g_autofree char *text = g_strdup_printf("<script>%5000s<meta charset=koi8-r></script>é", "");
    check(text, strlen(text), NULL, MARKUP_HTML, "UTF-8", "é");
    expect_html(NULL, "<meta name=x><meta content='<meta charset=gbk>", "UTF-8", ">");
    expect_html(NULL, "<meta charset=x-user-defined>\x80", "windows-1252", "€");
}

static void labels_mean_the_webs_wider_sets(G_GNUC_UNUSED void **state) {
    expect_text("charset=us-ascii", "\x80\x81", "windows-1252", "€\xC2\x81");
    expect_text("charset=gb2312", "\xE9\x46\x95\x32\x82\x36\x80", "GBK", "镕𠀀€");
    expect_text("charset=sjis", "\x87\x40\\~\xB1", "Shift_JIS", "①\\~ｱ");
    expect_text("charset=big5", "\xA4\xA4\x87\x40", "Big5", "中䏰");
    expect_text("charset=euc-kr", "\x81\x41", "EUC-KR", "갂");
    expect_text("charset=euc-jp", "\xA4\xA2\xAD\xA1", "EUC-JP", "あ①");
    expect_text("charset=iso-2022-jp", "\x1B$B$\"\x1B(Bx", "ISO-2022-JP", "あx");
    expect_text("charset=iso-8859-16", "x\xBA\xA4", "ISO-8859-16", "xș€");
    expect_text("charset=x-user-defined", "x\x80", "x-user-defined", "x\uF780");
    expect_text("charset=hz-gb-2312", "<a>", "replacement", "\uFFFD");
    assert_null(Charset_for_label("utf-8 utf8", 10));
    assert_null(Charset_for_label(" ", 1));
}

static void bad_bytes_cost_no_markup(G_GNUC_UNUSED void **state) {
    expect_text("charset=utf-8", "\xFF<\xE2\x82<\xED\xA0\x80\xF0\x9F", "UTF-8",
                "\uFFFD<\uFFFD<\uFFFD\uFFFD\uFFFD\uFFFD");
    expect_text("charset=gbk", "\x81<\x81\"\x81", "GBK", "\uFFFD<\uFFFD\"\uFFFD");
    expect_text("charset=sjis", "\x81<", "Shift_JIS", "\uFFFD<");
    expect_text("charset=utf-16", "\0\xD8<\0x", "UTF-16LE", "\uFFFD<\uFFFD");
}

static void text_that_needs_no_change_is_not_copied(G_GNUC_UNUSED void **state) {
    static const char utf8[] = "a\0é", ascii[] = "a\0b";
    g_autoptr(GString) scratch = g_string_new(NULL);
    assert_ptr_equal(Charset_decode(utf8, 4, NULL, MARKUP_HTML, scratch).text, utf8);
    assert_ptr_equal(Charset_decode(ascii, 3, "charset=gbk", MARKUP_HTML, scratch).text, ascii);
}

static void text_may_grow_threefold(G_GNUC_UNUSED void **state) {
    enum { LENGTH = 100000 };
    g_autofree char *body = g_strnfill(LENGTH, '\x80');
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (int i = 0; i < LENGTH; i++)
        g_string_append(wanted, "€");
    check(body, LENGTH, NULL, MARKUP_NONE, "windows-1252", wanted->str);
}

static void expect_query(const char *label, const char *text, const char *wanted) {
    g_autoptr(GString) query = g_string_new("?");
    Charset_encode_query(Charset_for_label(label, strlen(label)), text, strlen(text), query);
    assert_string_equal(query->str + 1, wanted);
}

static void queries_are_in_the_pages_charset(G_GNUC_UNUSED void **state) {
    expect_query("latin1", "é中😀\u200B", "\xE9%26%2320013%3B%26%23128512%3B%26%238203%3B");
    expect_query("gbk", "中€𠀀", "\xD6\xD0\x80%26%23131072%3B");
    expect_query("gb18030", "𠀀", "\x95\x32\x82\x36");
    expect_query("iso-2022-jp", "あé", "\x1B$B$\"\x1B(B%26%23233%3B");
    expect_query("iso-8859-16", "ș中", "\xBA%26%2320013%3B");
    expect_query("utf-16", "é", "é");
}

// Bytes from the edges of every range, at each offset within the blocks that are checked at once.
static void utf8_is_judged_as_glib_judges_it(G_GNUC_UNUSED void **state) {
    static const char edges[] = "a\x7F\x80\x8F\x90\x9F\xA0\xBF\xC0\xC1\xC2\xDF\xE0\xE1\xED\xEF\xF0"
                                "\xF1\xF4\xF5\xFF\x80\x90\xA0\xBF\x80\x90\xA0\xBF";
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 300000; round++) {
        char text[200];
        int length = g_rand_int_range(random, 1, sizeof text);
        memset(text, 'a', sizeof text);
        int at = g_rand_int_range(random, 0, length);
        for (int end = at + g_rand_int_range(random, 1, 5); at < MIN(end, length); at++)
            text[at] = edges[g_rand_int_range(random, 0, sizeof edges - 1)];
        assert_int_equal(Utf8_is_valid((Slice){text, text + length}),
                         g_utf8_validate(text, length, NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_standards_order_holds),
        cmocka_unit_test(xml_declarations_count),
        cmocka_unit_test(a_late_meta_tag_counts_unless_it_is_text),
        cmocka_unit_test(labels_mean_the_webs_wider_sets),
        cmocka_unit_test(bad_bytes_cost_no_markup),
        cmocka_unit_test(text_that_needs_no_change_is_not_copied),
        cmocka_unit_test(text_may_grow_threefold),
        cmocka_unit_test(queries_are_in_the_pages_charset),
        cmocka_unit_test(utf8_is_judged_as_glib_judges_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
