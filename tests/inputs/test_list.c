#include "support/testing.h"

#include "crawl/source/list.h"

#include <glib-unix.h>
#include <string.h>
#include <sys/mman.h>

#define A "http://h.test/1"
#define B "http://h.test/2?k=x,y"

// What a reading did, in order: URLs, "!LINE" for each warning, and the error.
typedef struct {
    GString *events, *messages;
    bool stop;
} Outcome;

static bool note_url(const char *url, size_t length, const char *credentials, void *context) {
    Outcome *outcome = context;
    assert_int_equal(strlen(url), length);
    g_string_append_printf(outcome->events, credentials ? "%s(%s) " : "%s ", url, credentials);
    return !outcome->stop;
}

static void note_warning(const char *message, void *context) {
    Outcome *outcome = context;
    assert_true(g_str_has_prefix(message, "list:"));
    g_string_append_printf(outcome->events, "!%.*s ", (int)strcspn(message + 5, ":"), message + 5);
    g_string_append(outcome->messages, message);
}

static char *read_descriptor(int descriptor, bool stop, GString *messages) {
    Outcome outcome = {g_string_new(NULL), messages, stop};
    g_autoptr(GError) error = NULL;
    if (!List_read(descriptor, "list", &(ListVisitor){note_url, note_warning, &outcome}, &error))
        g_string_append(outcome.events, error->message);
    close(descriptor);
    return g_strchomp(g_string_free(outcome.events, FALSE));
}

static char *read_bytes(const char *bytes, size_t length, GString *messages) {
    int descriptor = memfd_create("list", 0);
    assert_int_equal(pwrite(descriptor, bytes, length, 0), length);
    g_autoptr(GString) unwanted = g_string_new(NULL);
    return read_descriptor(descriptor, false, messages ? messages : unwanted);
}

static void check(const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *got = read_bytes(cases[i][0], strlen(cases[i][0]), NULL);
        if (strcmp(got, cases[i][1]) != 0)
            fail_msg("%s\ngave %s\n not %s", cases[i][0], got, cases[i][1]);
    }
}

static void plain_lists(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {A "\n" B, A " " B},
        {"\uFEFF" A "\r\n\r\n# note, \"x\r\nnot a url\r\n  " B " ", A " !4 " B},
        {A "\r" B "\r\x1A", A " " B},
        {"\u00A0" A "\u200B\n\uFEFF\t" B "\t", A " " B},
        {"URL\n" B "\n" A, B " " A},
        {"Links, March\n" B "\n" A, "!1 " B " " A},
        {"htp://h.test/\n" A, "!1 " A},
        {"\"" A "\"\n<" B ">\n“" A "”\n'" A "',", A " " B " " A " " A},
        {A " # first\n" B "  #second", A " " B},
        {A "\n\"" A "\n" B, A " " A " " B},
        {"http://h.test/a b\n" A " " A, "!1 http://h.test/a%20b !2"},
        {"http://me:pw@h.test/\n" A, "http://h.test/(me:pw) " A},
        {"example.com\nlocalhost:81/a\nshop.co.za/x\n10.0.0.1",
         "https://example.com/ http://localhost:81/a https://shop.co.za/x https://10.0.0.1/"},
        {A "\nword\nreport.pdf\nme@example.com\n12.50\n10:30\nftp://h.test/\n/path\nJ.Smith",
         A " !2 !3 !4 !5 !6 !7 !8 !9"},
        {"# caf\xE9\n" A "\nhttp://h.test/caf\xE9\n" B, A " !3 " B},
    };
    check(cases, G_N_ELEMENTS(cases));
}

static void tables(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"name,URL\r\n\"Smith, J\"," A "\r\n,\r\nx,\"" B "\"\r\n", A " " B},
        {"url,name\n" A ",Smith\n\"" B "\",Jones", A " " B},
        {"Ziel;Name\n" A ";M\xFCller\n" B ";x", A " " B},
        {"sep=;\nReport, March;;\n\nid;link;price\n1;" A ";1,50\n2;" B ";2,00\nTotal;;3",
         A " " B " !7"},
        {"name\turl\n\t" A "\nx\t" B, A " " B},
        {"1," A "\n2,\"" B "\"", A " " B},
        {"x;" B "\ny;" A, B " " A},
        {"note,url\n\"two\n" B "\n\"\"lines\"\"\"," A "\nx,", A " !5"},
        {"name,url\nSmith, J," A "\nx," B, A " " B},
        {"url,name\n" B ",x", "!2 http://h.test/2?k=x"},
        {"image,url\n" A "/i.png,\n" A "/j.png," A, "!2 " A},
        {"name,url,image\nx,,\ny," A "," A "/i.png", "!2 " A},
        {"Address,Canonical link\n" A "," A "/c", A},
        {"name,address,productUrl\nx,1 High St," A, A},
        {"Amazon.com," A, A},
        {"1,example.com\n2,example.org", "https://example.com/ https://example.org/"},
        {"http://h.test:81,ann@other.test", "http://h.test:81/"},
        {"url, name\n" A ", Smith", A},
        {A ",Smith\n" A ",Jones", A ",Smith " A ",Jones !1"},
    };
    check(cases, G_N_ELEMENTS(cases));
}

static void what_is_no_list_is_named(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"", "holds no http"},
        {"name,price\nlamp,12.50\n", "holds no http"},
        {"from,to\n" A "," A, "list:2: several columns"},
        {"x," A "," A, "list:1: several columns"},
        {"PK\x03\x04\x14 " A, ".xlsx"},
        {"\x1F\x8B\x08", "zcat"},
        {"[\"" A "\",\"" A "\",\"" A "\"]", "JSON"},
        {"<?xml version=\"1.0\"?>", "--sitemap"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *got = read_bytes(cases[i][0], strlen(cases[i][0]), NULL);
        assert_contains(got, cases[i][1]);
    }
    g_autofree char *wide = read_bytes("h\0t\0t\0p\0", 8, NULL);
    assert_contains(wide, "UTF-16 without");
    g_autofree char *folder = read_descriptor(open(".", O_RDONLY), false, NULL);
    assert_contains(folder, "cannot read list");
}

static void long_lists_read_the_same_in_every_encoding(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) text = g_string_new("\uFEFF\"name\",url\r\n");
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (int i = 0; i < 5000; i++) {
        g_string_append_printf(text, "\"😀\r\n%d\",http://h.test/😀%d\r\n", i, i);
        g_string_append_printf(wanted, "http://h.test/%%F0%%9F%%98%%80%d ", i);
    }
    g_string_append(text, "x,y");
    g_string_append(wanted, "!10002");
    static const char *const charsets[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"};
    for (size_t i = 0; i < G_N_ELEMENTS(charsets); i++) {
        gsize length = 0;
        g_autofree char *bytes =
            g_convert(text->str, -1, charsets[i], "UTF-8", NULL, &length, NULL);
        g_autofree char *got = read_bytes(bytes, length, NULL);
        assert_true(strcmp(got, wanted->str) == 0);
    }
}

static void warnings_are_few_and_hold_no_password(void **state G_GNUC_UNUSED) {
    g_autoptr(GString) text = g_string_new(A "\n");
    g_autoptr(GString) messages = g_string_new(NULL);
    for (int i = 0; i < 2020; i++)
        g_string_append(text, "ftp://me:hush@h.test/\n");
    g_free(read_bytes(text->str, text->len, messages));
    assert_contains(messages->str, "list:21: skipped");
    assert_contains(messages->str, "2,000 more");
    assert_null(strstr(messages->str, "list:22:"));
    assert_null(strstr(messages->str, "hush"));
}

static void an_endless_line_is_refused(void **state G_GNUC_UNUSED) {
    g_autofree char *line = g_strnfill(3 << 20, 'x');
    g_autofree char *got = read_bytes(line, 3 << 20, NULL);
    assert_contains(got, "list:1: the line is longer than");
}

static void a_url_is_passed_on_before_the_pipe_ends(void **state G_GNUC_UNUSED) {
    int ends[2];
    assert_true(g_unix_open_pipe(ends, FD_CLOEXEC, NULL));
    assert_int_equal(write(ends[1], A "\n", sizeof A), sizeof A);
    g_autofree char *got = read_descriptor(ends[0], true, NULL);
    close(ends[1]);
    assert_string_equal(got, A);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_lists),
        cmocka_unit_test(tables),
        cmocka_unit_test(what_is_no_list_is_named),
        cmocka_unit_test(long_lists_read_the_same_in_every_encoding),
        cmocka_unit_test(warnings_are_few_and_hold_no_password),
        cmocka_unit_test(an_endless_line_is_refused),
        cmocka_unit_test(a_url_is_passed_on_before_the_pipe_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
