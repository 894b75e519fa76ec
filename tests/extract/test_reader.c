#include "base/hash.h"
#include "reading.h"

#include <pthread.h>
#include <string.h>

static const char SHOP[] =
    "<title>Shop</title><h1>All</h1><a href=/about>about</a><img src=/logo>"
    "<div class=product id=1><h2>Desk</h2><b>$5</b><a href=../p/1><i>wood</i></a>"
    "<script type=application/ld+json>{\"sku\":7}</script></div><p>note</p>"
    "<div class=product id=2 data-j='{\"k\":1}'><h2>Lamp</h2><a href=/p/2#top>more</a></div>"
    "<a class=next href=?page=2>next</a><span class=previous>Previous</span>";

static void check_items(const char *each, const char *field, const char *wanted) {
    assert_json(data_of((Draft){.each = each, .fields = {field}}, HTML, SHOP), wanted, field);
}

static void data_keeps_the_order_of_the_fields(void **state G_GNUC_UNUSED) {
    Draft draft = {.fields = {"z=h1", " 名\" : number [] = b", "a[]:number=#none"}};
    assert_json(data_of(draft, HTML, SHOP), "{'z':'All','名\\'':[5],'a':[]}", "data");
    g_autofree char *name = Field_name("price:number[]=a[b=c]");
    assert_string_equal(name, "price");
}

static void fields_are_relative_to_their_item(void **state G_GNUC_UNUSED) {
    static const char *const HEADINGS[] = {
        "v=h2",           "v=> h2", "v=:scope > h2", "v=.product > h2",    "v=./h2",
        "v=.//h2",        "v=//h2", "v=(//h2)[1]",   "v=xpath:string(h2)", "v=::text",
        "v=re:<h2>(\\w+)"};
    for (size_t i = 0; i < G_N_ELEMENTS(HEADINGS); i++)
        check_items(".product", HEADINGS[i], "[{'v':'Desk'},{'v':'Lamp'}]");
    check_items(".product", "v=::attr(id)", "[{'v':'1'},{'v':'2'}]");
    check_items(".product", "v=//b", "[{'v':'$5'},{'v':null}]");
    check_items(".product", "v=+ p", "[{'v':'note'},{'v':null}]");
    check_items(".product", "v=/*//h1", "[{'v':'All'},{'v':'All'}]");
    check_items(".product", "v=xpath:concat(/*//h1, @id)", "[{'v':'All1'},{'v':'All2'}]");
    check_items(".product", "v=$.sku", "[{'v':7},{'v':null}]");
    check_items("div::attr(data-j)", "v=$.k", "[{'v':1}]");
    check_items("h2::text", "v=.", "[{'v':'Desk'},{'v':'Lamp'}]");
    check_items("$", "v=h1", "[{'v':'All'}]");
    check_items("re:{.*?}", "v=$.*", "[{'v':7},{'v':1}]");
    check_items(".none", "v=h2", "[]");
    assert_json(
        data_of((Draft){.each = "$[*]", .fields = {"a=$.a", "b=re:\\d"}}, JSON, "[{\"a\":1},2]"),
        "[{'a':1,'b':'1'},{'a':null,'b':'2'}]", "JSON items");
}

static void a_bad_recipe_is_refused(void **state G_GNUC_UNUSED) {
    static const struct {
        Draft draft;
        const char *message;
    } cases[] = {
        {{.fields = {"h1"}}, "--field 'h1': expected NAME=SELECTOR"},
        {{.fields = {"a[rel=next]"}}, "--field 'a[rel=next]': expected NAME=SELECTOR"},
        {{.fields = {"[]=h1"}}, "--field '[]=h1': the name is empty"},
        {{.fields = {"a:int=b"}},
         "--field 'a:int=b': the type is not number, url, html or markdown"},
        {{.fields = {"a=b", "a:url[]=c"}}, "--field 'a:url[]=c': another field is named a"},
        {{.each = "a("}, "--each 'a(': expected the end"},
        {{.follow = {"//a["}}, "--follow '//a[': expected a name"},
        {{.detail = {"$["}}, "--detail '$[': expected an index"},
        {{.require = "re:"}, "--require 're:': the pattern is empty"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = data_of(cases[i].draft, HTML, "");
        assert_contains(message, cases[i].message);
    }
}

// Each link is written as its kinds, then its URL without this site.
static void check_links(Draft draft, unsigned flags, const char *type, const char *body,
                        const char *wanted) {
    g_autoptr(PageReader) reader = Draft_compile(draft, NULL);
    read_page(reader, HTML, SHOP, flags); // must leave nothing behind
    PageFindings findings = read_page(reader, type, body, flags);
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < findings.link_count; i++) {
        const PageLink *link = &findings.links[i];
        assert_int_equal(link->length, strlen(link->url));
        assert_int_equal(link->hash, Hash_bytes(link->url, link->length));
        g_string_append_printf(list, "%s%s%s%s", i ? " " : "", link->kinds & LINK_FOLLOW ? "F" : "",
                               link->kinds & LINK_DETAIL ? "D" : "", link->url);
    }
    g_string_replace(list, "http://site.test", "", 0);
    assert_json(g_string_free(list, FALSE), wanted, body);
}

static void links_are_listed_once(void **state G_GNUC_UNUSED) {
    Draft all = {0};
    check_links(all, READ_LINKS, HTML,
                "<a href=a#1></a><a href=#2></a><a href=''></a><a href=a#2></a><a href=./a></a>"
                "<a href='a #3'></a><a href='a '></a><a href=mailto:x></a><a href=/b></a>",
                "F/dir/a F/dir/a%20 F/b");
    check_links(all, READ_LINKS, HTML, "<a href=#x></a><base href=/b/><a href=c></a>",
                "F/b/ F/b/c");
    check_links(all, READ_LINKS | READ_OTHERS, HTML, "<img src=/a><img src=/b><a href=/a>",
                "F/a /b");
    check_links(all, READ_OTHERS, HTML, "<a href=/a>", "/a");
    check_links(all, READ_LINKS, NULL, "<a href=/a>", "F/a");
    check_links(all, READ_LINKS, "text/plain", "<a href=/a>", "");
    check_links(all, READ_LINKS, XML, "<a href=/a>", "");
    check_links(all, 0, HTML, SHOP, "");
}

static void selectors_choose_links(void **state G_GNUC_UNUSED) {
    static const char *const PRODUCTS[] = {".product a", ".product", ".product a::attr(href)",
                                           "re:href=([./]+p/\\d)"};
    for (size_t i = 0; i < G_N_ELEMENTS(PRODUCTS); i++)
        check_links((Draft){.detail = {PRODUCTS[i]}}, READ_LINKS, HTML, SHOP, "D/p/1 D/p/2");
    Draft both = {.follow = {"a.next", "i"}, .detail = {".product"}};
    check_links(both, READ_LINKS, HTML, SHOP, "FD/p/1 D/p/2 F/dir/page?page=2");
    check_links(both, READ_LINKS | READ_OTHERS, HTML, SHOP,
                "/about /logo FD/p/1 D/p/2 F/dir/page?page=2");
    check_links((Draft){.follow = {".previous"}}, READ_LINKS, HTML, SHOP, "");
    check_links((Draft){.follow = {"$.*"}}, READ_LINKS, JSON, "[\"\\/a\", null, \"\", 2, [\"/b\"]]",
                "F/a F/b");
    check_links((Draft){.detail = {"link"}}, READ_LINKS, XML,
                "<r><link>\n a </link><link href='b'/><link/></r>", "D/dir/a D/dir/b");
}

static void title_robots_and_require(void **state G_GNUC_UNUSED) {
    g_autoptr(PageReader) reader = Draft_compile((Draft){.require = "xpath:count(//h2) > 1"}, NULL);
    PageFindings shop = read_page(reader, HTML, SHOP, READ_REQUIRE | READ_FIELDS);
    assert_string_equal(shop.title, "Shop");
    assert_false(shop.lacks_required || shop.nofollow || shop.data);
    PageFindings login =
        read_page(reader, HTML, "<meta name=robots content=nofollow><h2>", READ_REQUIRE);
    assert_true(login.lacks_required && login.nofollow && !login.title);
    assert_false(read_page(reader, HTML, "", 0).lacks_required);
    assert_false(read_page(reader, JSON, "{", READ_REQUIRE).lacks_required);
}

static void the_digest_follows_the_visible_text(void **state G_GNUC_UNUSED) {
    g_autoptr(PageReader) reader = Draft_compile((Draft){0}, NULL);
    uint64_t digest = read_page(reader, HTML, "<p>a b<script>1</script>", READ_DIGEST).digest;
    assert_int_equal(read_page(reader, HTML, "<p id=2>a\n <i>b</i><script>2", READ_DIGEST).digest,
                     digest);
    assert_int_equal(
        read_page(reader, HTML, "\n<h1>&#97;<br>b</h1><template>c</template><!--d-->", READ_DIGEST)
            .digest,
        digest);
    assert_int_equal(digest, Hash_bytes(" a b", 4)); // stored crawls depend on it
    assert_int_not_equal(read_page(reader, HTML, "<title>t</title><p>a b", READ_DIGEST).digest,
                         digest);
    assert_int_not_equal(read_page(reader, HTML, "<p>ab", READ_DIGEST).digest, digest);
    assert_int_not_equal(read_page(reader, HTML, "<p>a c", READ_DIGEST).digest, digest);
    assert_int_equal(read_page(reader, JSON, "[1]", READ_DIGEST).digest, Hash_bytes("[1]", 3));
}

static void reports_name_a_likely_cause(void **state G_GNUC_UNUSED) {
    g_autoptr(PageReader) reader =
        Draft_compile((Draft){.fields = {"a=table > tr", "b=//H1", "c=//h1", "d=$.x", "e=h2"},
                              .each = "body",
                              .follow = {"//a[@class='x']"},
                              .detail = {"a"}},
                      NULL);
    read_page(reader, HTML, "<h2>", READ_FIELDS);
    read_page(reader, HTML, "<table><tr>", READ_FIELDS);
    static const SelectorReport wanted[] = {
        {"field a", "tbody", true, false},
        {"field b", "case", true, false},
        {"field c", "inside the item", true, false},
        {"field d", "no JSON", true, false},
        {"field e", NULL, true, true},
        {"--each body", NULL, true, true},
        {"--follow //a[@class='x']", "has-class", false, false},
        {"--detail a", NULL, false, false},
    };
    assert_int_equal(PageReader_selector_count(reader), G_N_ELEMENTS(wanted));
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        SelectorReport report = PageReader_report(reader, i);
        assert_string_equal(report.label, wanted[i].label);
        assert_int_equal(report.tried, wanted[i].tried);
        assert_int_equal(report.matched, wanted[i].matched);
        if (wanted[i].hint)
            assert_contains(report.hint, wanted[i].hint);
        else
            assert_null(report.hint);
    }
}

static void a_page_cannot_multiply_itself_without_bound(void **state G_GNUC_UNUSED) {
    g_autofree char *opening = repeated("", "<div>", 400, "");
    g_autofree char *nested = repeated(opening, "x", 200000, "");
    CHECK_FIELDS(HTML, nested, {":html[]=div", "field v: the page`s data is over 64 MiB"});

    g_autofree char *base = repeated("<base href=/", "x", 100000, "/>");
    g_autoptr(GString) body = g_string_new(base);
    for (int i = 0; i < 1000; i++)
        g_string_append_printf(body, "<a href=%d>", i);
    g_autoptr(PageReader) reader = Draft_compile((Draft){0}, NULL);
    g_autoptr(GError) error = NULL;
    Page page = page_of(HTML, body->str);
    assert_false(PageReader_read(reader, &page, READ_LINKS, &(PageFindings){0}, &error));
    assert_string_equal(error->message, "the page's links come to over 64 MiB");
}

static void *read_shop(void *unused G_GNUC_UNUSED) {
    return data_of((Draft){.each = ".product", .fields = {"a=h2", "b=$.sku", "c=re:\\d"}}, HTML,
                   SHOP);
}

static void readers_share_nothing(void **state G_GNUC_UNUSED) {
    pthread_t threads[4];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        pthread_create(&threads[i], NULL, read_shop, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        void *data;
        pthread_join(threads[i], &data);
        assert_json(data, "[{'a':'Desk','b':7,'c':'1'},{'a':'Lamp','b':null,'c':'2'}]", "a thread");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(readers_share_nothing),
        cmocka_unit_test(data_keeps_the_order_of_the_fields),
        cmocka_unit_test(fields_are_relative_to_their_item),
        cmocka_unit_test(a_bad_recipe_is_refused),
        cmocka_unit_test(links_are_listed_once),
        cmocka_unit_test(selectors_choose_links),
        cmocka_unit_test(title_robots_and_require),
        cmocka_unit_test(the_digest_follows_the_visible_text),
        cmocka_unit_test(reports_name_a_likely_cause),
        cmocka_unit_test(a_page_cannot_multiply_itself_without_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
