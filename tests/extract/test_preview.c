#include "page/preview.h"
#include "reading.h"

#include <string.h>

static const char PRODUCT[] =
    "<div class=product>\n <h1>Desk\n lamp</h1><p>No. <span itemprop=sku>DL-204</span></p></div>"
    "<div class=product><br></div>";

static PreviewResult run(Preview *preview, const char *content_type, const char *body) {
    Page page = page_of(content_type, body);
    PreviewResult result;
    assert_true(Preview_run(preview, &page, true, &result, NULL));
    return result;
}

static void check_lines(const char *field, const char *content_type, const char *body,
                        const char *wanted) {
    g_autoptr(Preview) preview = Preview_new(field, NULL, NULL);
    PreviewResult result = run(preview, content_type, body);
    g_autoptr(GString) screen = g_string_new(NULL);
    for (size_t i = 0; i < result.line_count; i++)
        g_string_append_printf(screen, "%c%*s%s\n", result.lines[i].marked ? '*' : ' ',
                               (int)result.lines[i].indent, "", result.lines[i].text);
    assert_contains(screen->str, wanted);
}

static void describes_a_draft(void **state G_GNUC_UNUSED) {
    g_autoptr(Preview) preview = Preview_new("sku=div.product span[itemprop=sku]", NULL, NULL);
    assert_string_equal(Preview_language(preview), "CSS");
    assert_string_equal(Preview_xpath(preview),
                        "//div[has-class('product')]//span[@itemprop='sku']");
    assert_string_equal(Preview_take(preview), "text, first match");
    PreviewResult result = run(preview, HTML, PRODUCT);
    assert_int_equal(result.matches, 1);
    assert_string_equal(result.value, "\"DL-204\"");
    assert_string_equal(result.lines[result.first_marked].text,
                        "<span itemprop=\"sku\">DL-204</span>");

    result = run(preview, HTML, "<title>t</title><p>none");
    assert_int_equal(result.matches, 0);
    assert_string_equal(result.value, "null");
    assert_string_equal(result.lines[0].text, "<body>");

    g_autoptr(GError) error = NULL;
    assert_null(Preview_new("sku=a:hover", NULL, &error));
    assert_string_equal(error->message, ":hover is not supported at position 2");
}

static void counts_items(void **state G_GNUC_UNUSED) {
    g_autoptr(Preview) preview = Preview_new("n:number=re:\\d{3}|sku", ".product", NULL);
    PreviewResult result = run(preview, HTML, PRODUCT);
    assert_int_equal(result.items, 2);
    assert_int_equal(result.items_matched, 1);
    assert_int_equal(result.matches, 2);
    assert_string_equal(result.value, "[null,null]");
    assert_string_equal(result.lines[result.first_marked].text, "<div class=\"product\">");
}

static void marks_the_lines_of_matches(void **state G_GNUC_UNUSED) {
    check_lines("v=h1::text, p::text, p > ::attr(itemprop)", HTML, PRODUCT,
                "  <body>\n"
                "   <div class=\"product\">\n"
                "*   <h1>Desk lamp</h1>\n"
                "    <p>\n"
                "*    No.\n"
                "*    <span itemprop=\"sku\">DL-204</span>\n"
                "    </p>\n"
                "   </div>\n"
                "   <div class=\"product\">\n"
                "    <br>\n");
    check_lines("v=$.a[1]", JSON, "{\"a\":[1,{\"b\":[]}]}",
                " {\n  \"a\": [\n   1\n*  {\n    \"b\": []\n   }\n  ]\n }\n");
    check_lines("v=re:b\\nc", "text/plain", "a\nb\nc\nd", " a\n*b\n*c\n d\n");
}

static void shows_a_window_of_a_large_page(void **state G_GNUC_UNUSED) {
    g_autofree char *before = repeated("", "<p>x", 2000, "<h1>");
    g_autofree char *heading = repeated(before, "é", 2000, "</h1>");
    g_autofree char *body = repeated(heading, "<p>x", 2000, "");
    g_autoptr(Preview) preview = Preview_new("v=h1", NULL, NULL);
    PreviewResult result = run(preview, HTML, body);
    assert_int_equal(result.line_count, PREVIEW_MAX_LINES);
    const PreviewLine *line = &result.lines[result.first_marked];
    assert_true(line->marked && g_utf8_validate(line->text, -1, NULL));
    assert_true(g_str_has_suffix(line->text, "é..."));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(describes_a_draft),
        cmocka_unit_test(counts_items),
        cmocka_unit_test(marks_the_lines_of_matches),
        cmocka_unit_test(shows_a_window_of_a_large_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
