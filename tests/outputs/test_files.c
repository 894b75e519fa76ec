#include "support/process.h"
#include "support/site.h"

#define LINK(path) "<a href=" path ">x</a>"

TEST(csv_keeps_text_as_text) {
    Site *site = SITE({"/1", "<h1>=1+1</h1><i>-3</i>"}, {"/2", "<h1>中文</h1><p>a,\"b\"\nc</p>"});
    RUN(0, Site_url(site, "/[1-2]"), "-f", "title=h1", "-f", "p=//p/text()", "-f", "n:number=i",
        "--items", "-o", "out.csv", "--db", "c.crawl");
    assert_string_equal(Lab_read("out.csv", NULL),
                        Lab_text("\uFEFFurl,title,p,n\r\n%s,\"'=1+1\",,-3\r\n"
                                 "%s,中文,\"a,\"\"b\"\"\nc\",\r\n",
                                 Site_url(site, "/1"), Site_url(site, "/2")));
    assert_contains(RUN(0, "export", "c.crawl", "--format", "csv", "-f", "title=h1")->out,
                    ",title,data.title\r\n");
}

TEST(an_unwritable_output_is_refused_before_any_request) {
    Site *site = SITE({"/"});
    Lab_write("urls.csv", Site_url(site, "/"));
    assert_contains(RUN(2, "-i", "urls.csv", "-o", "no/a.json")->err, "no/a.json");
    assert_contains(RUN(2, "-i", "urls.csv", "-o", "urls.csv")->err, "--input");
    assert_contains(RUN(2, "-i", "urls.csv", "-o", "a.json", "--db", "a.json")->err, "a.json");
    assert_contains(RUN(2, "-i", "urls.csv", "--save", "urls.csv")->err, "--save");
    assert_contains(RUN(2, "-i", "urls.csv", "--log", "no/log")->err, "--log");
    assert_contains(RUN(2, "-i", "urls.csv", "--metrics", Site_host(site))->err, "--metrics");
    assert_int_equal(Site_count(site, NULL), 0);
    assert_string_equal(Lab_list("."), "urls.csv");
}

static const char *saved(const cJSON *records, const char *path, size_t *length) {
    return Lab_read(Lab_text("kept/%s", Records_text(Records_find(records, path), "saved_as")),
                    length);
}

TEST(bodies_of_any_type_are_saved_even_without_keeping_them) {
    Site *site = SITE({"/", LINK("/a.pdf") LINK("/lost") "\xff"},
                      {"/a.pdf", "\0\xff%PDF", .type = "application/pdf", .length = 6});
    cJSON *records = CRAWL(Site_url(site, "/"), "--save", "kept", "--no-bodies");
    size_t length;
    assert_memory_equal(saved(records, "/a.pdf", &length), "\0\xff%PDF", 6);
    assert_int_equal(length, 6);
    assert_string_equal(saved(records, "/", NULL), LINK("/a.pdf") LINK("/lost") "\xff");
    assert_true(g_pattern_match_simple("a~*.pdf index~????????????????.html",
                                       Lab_list(Lab_text("kept/%s", Lab_list("kept")))));
}

TEST(checked_assets_are_saved_and_only_real_files_are_named) {
    Site *site = SITE({"/a", "<img src=/i.png>"}, {"/i.png", "png", .type = "image/png"});
    cJSON *records = CRAWL(Site_url(site, "/a"), "--check-links", "--save", "kept", "--no-bodies",
                           "--db", "c.crawl");
    assert_string_equal(saved(records, "/i.png", NULL), "png");

    assert_null(
        strstr(RUN(0, "export", "c.crawl", "--save", "kept", "-o", "a.json")->err, "no body"));
    assert_string_equal(saved(Records_read("a.json"), "/a", NULL), "<img src=/i.png>");
    assert_contains(RUN(0, "export", "c.crawl", "--save", "new", "-o", "a.json")->err, "no body");
    assert_json(Records_read("a.json"), "0.saved_as 1.saved_as", "[null, null]");
}

TEST(broken_links_come_with_every_page_that_holds_them) {
    Site *other = SITE({"/fine", LINK("/never")});
    Site *site =
        SITE({"/", Lab_text(LINK("/a") LINK("/dead") LINK("%s") LINK("%s") "<img src=/no.png>",
                            Site_url(other, "/fine"), Site_url(other, "/lost"))},
             {"/a", LINK("/dead")});
    cJSON *records = Records_parse_lines(
        RUN(0, Site_url(site, "/"), "--rate", "0", "--check-links", "--failed")->out);
    assert_string_equal(Records_sorted_paths(records), "/dead /lost /no.png");
    assert_json(Records_find(records, "/dead"), "linked_from",
                Lab_text("['%s', '%s']", Site_url(site, "/"), Site_url(site, "/a")));
    assert_json(Records_find(records, "/lost"), "linked_from",
                Lab_text("['%s']", Site_url(site, "/")));
    assert_string_equal(Site_targets(other), "/fine /lost");
}

static void answer_by_tag(SiteCall *call) {
    bool unchanged = g_strcmp0(SiteRequest_header(call->request, "If-None-Match"), "\"1\"") == 0;
    SiteCall_reply(call, &(SiteRoute){.body = unchanged ? "" : "<h1>kept</h1>",
                                      .status = unchanged ? 304 : 200,
                                      .headers = "ETag: \"1\"\r\n"});
}

static Site *crawl_a_site_that_will_change(void) {
    Site *site =
        SITE({"/", "<h1>one</h1>" LINK("/same") LINK("/gone") LINK("/unlinked"), .times = 1},
             {"/", "<h1>two</h1>" LINK("/same") LINK("/gone") LINK("/new")},
             {"/same", .handler = answer_by_tag}, {"/gone", .times = 1}, {"/unlinked"}, {"/new"});
    RUN(0, Site_url(site, "/"), "--rate", "0", "--db", "c.crawl", "-f", "h=h1");
    return site;
}

static const char *changes(const cJSON *records) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (const cJSON *record = records->child; record; record = record->next)
        g_ptr_array_add(words, Lab_text("%s=%s", strrchr(Records_text(record, "url"), '/'),
                                        Records_text(record, "change")));
    return Lab_join_sorted(words);
}

TEST(a_refresh_tells_each_change_to_files_and_stdout) {
    Site *site = crawl_a_site_that_will_change();
    const Process *run = RUN(0, "refresh", "c.crawl", "-o", "a.json", "-o", "a.csv", "-o", "-");
    assert_contains(run->err, "found 1 new, 1 changed and 2 gone");
    const char *expected = "/=changed /gone=gone /new=new /same=same /unlinked=gone";
    assert_string_equal(changes(Records_read("a.json")), expected);
    assert_string_equal(changes(Records_parse_lines(run->out)), expected);
    assert_json(Records_find(Records_read("a.json"), "/same"), "status data",
                "[200, {'h': 'kept'}]");
    assert_non_null(SiteRequest_header(Site_request(site, "/same", 1), "If-None-Match"));
    assert_contains(Lab_read("a.csv", NULL), ",title,change,h\r\n");
}

TEST(changed_leaves_out_what_is_the_same) {
    crawl_a_site_that_will_change();
    const char *expected = "/=changed /gone=gone /new=new /unlinked=gone";
    assert_string_equal(
        changes(Records_parse_lines(RUN(0, "refresh", "c.crawl", "--changed")->out)), expected);
    assert_string_equal(changes(Records_parse_lines(RUN(0, "export", "c.crawl", "--changed")->out)),
                        expected);
}

// Both pages keep their size and title, so only their text can tell them apart.
TEST(without_fields_a_change_is_one_in_the_visible_text) {
    const char *keeping[] = {"--no-bodies=no", "--no-bodies=yes"};
    for (size_t i = 0; i < G_N_ELEMENTS(keeping); i++) {
        Site *site =
            SITE({"/nonce", "<p>a<script>1</script>", .times = 1},
                 {"/nonce", "<p class=x>a<script>22</script>"}, {"/price", "<p>10", .times = 1},
                 {"/price", "<p>11", .times = 2}, {"/price", "<p>12"});
        const char *crawl = Lab_text("%zu.crawl", i);
        RUN(0, Site_url(site, "/{nonce,price}"), "--db", crawl, keeping[i]);
        for (int pass = 0; pass < 2; pass++)
            assert_string_equal(changes(Records_parse_lines(RUN(0, "refresh", crawl)->out)),
                                "/nonce=same /price=changed");
    }
}

TEST(export_extracts_afresh_without_a_request) {
    Site *site =
        SITE({"/", "<ul><li>a<li>b</ul>"},
             {"/j", "{\"rows\": [ {\n\"id\": 9007199254740993\n} ]}", .type = "application/json"});
    RUN(0, Site_url(site, "/"), Site_url(site, "/j"), "--db", "c.crawl");
    Site_stop(site);
    Process *export =
        RUN(0, "export", "c.crawl", "--each", "li", "-f", "t=xpath:.", "-f", "no=u", "--items");
    assert_json(Records_parse_lines(export->out), "0.t 1.t", "['a', 'b']");
    assert_contains(export->err, "no matched on no page");
    assert_contains(RUN(0, "export", "c.crawl", "-f", "r=$.rows")->out,
                    "{\"r\":[{\"id\":9007199254740993}]}}\n");
    assert_contains(RUN(2, "export", "c.crawl", "-f", "bad=//[")->err, "bad");
    assert_json(Records_parse_lines(RUN(0, "export", "c.crawl")->out), "0.data", "null");
}

TEST(a_stalled_stdout_holds_up_neither_the_crawl_nor_a_file) {
    Site *site = SITE({"*"});
    Process *crawl = START_WITH(&(ProcessOptions){.pipes_output = true}, Site_url(site, "/[1-600]"),
                                "--rate", "0", "-o", "-", "-o", "a.json");
    wait_until(Lab_exists("a.json"));
    assert_int_equal(cJSON_GetArraySize(Records_parse_lines(Process_drain(crawl))), 600);
    assert_exits(crawl, 0);
}

TEST(a_closed_stdout_stops_the_crawl_resumably) {
    Site *site = SITE({"/1"}, {"*", .gated = true});
    Process *crawl = START_WITH(&(ProcessOptions){.pipes_output = true}, Site_url(site, "/[1-9]"),
                                "--rate", "0", "--db", "c.crawl");
    Process_close(&crawl->output_pipe);
    assert_true(Process_wait(crawl) >= 0);
    assert_contains(crawl->err, "resume");
    Site_open_gate(site);
    RUN(0, "resume", "c.crawl", "-o", "a.json");
    assert_int_equal(Records_count(Records_read("a.json"), "outcome", "'ok'"), 9);
}
