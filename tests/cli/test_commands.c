// The commands, their exit statuses and what they say.
#include "sites.h"

#include <stdio.h>

TEST(help_and_version_go_to_stdout) {
    assert_contains(RUN(0, "--help")->out, "Examples:");
    assert_contains(RUN(0, "--version")->out, "crawltop " CRAWLTOP_VERSION);
    assert_string_equal(Lab_list("."), "");
}

TEST(mistakes_are_refused_before_any_request) {
    static const char *const CASES[][3] = {
        {"-f", "price=//li[", "price"},
        {"-f", "n=//a[nosuch(.)]", "nosuch"},
        {"--follow", "a[", "--follow"},
        {"-c", "0", "concurrency"},
        {"--timeout", "soon", "soon"},
        {"-o", "no/such/out.json", "no/such"},
        {"-i", "absent.txt", "absent.txt"},
        {"--db", "no/such/c.crawl", "no/such"},
        {"--log", "no/such/log", "no/such"},
        {"--metrics", "99999", "99999"},
        {"--url", "file:///etc/passwd", "file:"},
        {"--nosuch", "1", "nosuch"},
    };
    Site *site = SITE({"*", "<p>x"});
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        Process *refused = RUN(2, Site_url(site, "/"), CASES[i][0], CASES[i][1]);
        assert_contains(refused->err, CASES[i][2]);
        assert_string_equal(refused->out, "");
        assert_string_equal(Lab_list("."), "");
    }
    assert_int_equal(Site_count(site, NULL), 0);
}

TEST(the_exit_status_tells_of_failures) {
    Site *site = SITE({"/ok", "<p>x"});
    RUN(0, Site_url(site, "/{ok,gone}"));
    RUN(0, Site_url(site, "/ok"), "--fail");
    RUN(3, Site_url(site, "/{ok,gone}"), "--fail");
    RUN(3, Site_url(site, "/gone"));
    Site_stop(site);
    assert_json(CRAWL_EXITING(3, Site_url(site, "/ok"), "--retries", "0"), "0.outcome 0.reason",
                "['failed', 'connect']");
}

TEST(the_summary_says_what_failed_and_where_the_results_are) {
    Site *site = SITE({"/gone", .status = 404}, {"*", LIST});
    const char *summary = RUN(0, Site_url(site, "/{a,b,gone}"), "-f", "found=li", "-f", "absent=h9",
                              "--db", "c.crawl", "-o", "out.csv")
                              ->err;
    for (const char *const *part = WORDS("2 ok", "1 failed", "404", "absent", "c.crawl", "out.csv");
         *part; part++)
        assert_contains(summary, *part);
    assert_null(strchr(summary, '\x1b'));
    assert_string_equal(Lab_list("."), "c.crawl out.csv");
}

TEST(a_crawl_file_is_never_overwritten) {
    Site *site = SITE({"*", "<title>kept</title>", .times = 1}, {"*", "<title>later</title>"});
    const char *url = Site_url(site, "/");
    RUN(0, url, "--db", "c.crawl");
    assert_contains(RUN(2, url, "--db", "c.crawl")->err, "resume");
    RUN(2, "export", "c.crawl", "-o", "c.crawl", "--format", "json");
    assert_json(Crawl_export(), "0.title", "'kept'");

    RUN(0, url);
    RUN(0, url);
    RUN(0, url, "--db", ":memory:");
    g_auto(GStrv) names = g_strsplit(Lab_list("."), " ", -1);
    assert_int_equal(g_strv_length(names), 3);
}

TEST(resume_after_a_signal_equals_one_run) {
    static const int CASES[][2] = {{SIGINT, 130}, {SIGTERM, 143}, {SIGKILL, -SIGKILL}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        static Tree tree = {15};
        Site *site =
            SITE({"/3", .gated = true, .times = 1}, {"*", .handler = Tree_serve, .context = &tree});
        Process *crawl = START(Site_url(site, "/1"), "--db", "c.crawl", "-o", "out.json");
        wait_until(Site_count(site, "/3") && cJSON_GetArraySize(Crawl_export()) == 8);
        assert_exits(Process_signal(crawl, CASES[i][0]), CASES[i][1]);
        if (CASES[i][0] != SIGKILL) {
            assert_contains(crawl->err, "crawltop resume c.crawl");
            assert_int_equal(cJSON_GetArraySize(Records_read("out.json")), 8);
        }
        RUN(0, "resume", "c.crawl");
        Tree_assert_crawled(&tree, Records_read("out.json"));
        assert_int_equal(Site_count(site, "*"), tree.count + 1);
        assert_int_equal(remove("c.crawl") | remove("out.json"), 0);
    }
}

TEST(resume_writes_a_finished_crawl_and_retries_on_request) {
    Site *site = SITE({"/b", .status = 403, .times = 1}, {"*", LIST});
    CRAWL(Site_url(site, "/{a,b}"), "--db", "c.crawl", "-f", "first=li");
    size_t requests = Site_count(site, NULL);
    assert_json(CRAWL("resume", "c.crawl"), "0.outcome 1.outcome", "['ok', 'failed']");
    assert_int_equal(Site_count(site, NULL), requests);
    assert_json(CRAWL("resume", "c.crawl", "--retry-failed"), "1.data.first", "'one'");
    assert_string_equal(Site_targets(site), "/a /b /b");
}

TEST(secrets_reach_the_site_and_no_file) {
    Site *site = SITE({"*", "<p>x"});
    const char *url = Lab_text("http://me:hush-1@%s/[1-2]", Site_host(site));
    Process *crawl =
        RUN(0, url, "-H", "X-Key: hush-2", "-H", "From: me", "--data", "pw=hush-3", "--max-pages",
            "1", "--db", "c.crawl", "--log", "log", "--log-level=debug");
    Crawl_assert_keeps_no("hush", crawl);

    assert_contains(RUN(2, "resume", "c.crawl")->err, "--user, --header X-Key, --data");
    RUN(0, "resume", "c.crawl", "--max-pages=0", "-u", "me:hush-1", "-H", "X-Key: hush-2", "--data",
        "pw=hush-3");
    assert_string_equal(Site_targets(site), "/1 /2");
    for (size_t i = 0; i < 2; i++) {
        const SiteRequest *request = Site_request(site, "*", i);
        assert_string_equal(SiteRequest_header(request, "Authorization"), "Basic bWU6aHVzaC0x");
        assert_string_equal(SiteRequest_header(request, "X-Key"), "hush-2");
        assert_string_equal(SiteRequest_header(request, "From"), "me");
        assert_string_equal(request->body, "pw=hush-3");
    }
}

TEST(export_extracts_afresh_offline_and_changes_nothing) {
    Site *site = SITE({"*", LIST});
    RUN(0, Site_url(site, "/"), "--db", "c.crawl", "-f", "wrong=h9", "-o", "first.json");
    Site_stop(site);
    assert_int_equal(remove("first.json"), 0);
    assert_json(Records_parse_lines(RUN(0, "export", "c.crawl", "-f", "last=li:last-child")->out),
                "0.data", "{'last': 'three'}");
    RUN(0, "export", "c.crawl", "--each", "li", "-f", "text=xpath:.", "--items", "-o",
        "rows.jsonl");
    assert_json(Records_read("rows.jsonl"), "0.text 1.text 2.text", "['one', '二', 'three']");
    assert_json(Crawl_export(), "0.data", "{'wrong': null}");
    assert_string_equal(Lab_list("."), "c.crawl rows.jsonl");
}

TEST(a_job_file_from_notepad_runs_a_crawl) {
    Site *site = SITE({"*", LIST});
    Lab_write("job.ini", Lab_text("\uFEFF[crawltop]\r\nurl = %s\r\nfield = n=re:<li>(\\w+)\r\n"
                                  "user-agent = job\r\noutput = job.json\r\n",
                                  Site_url(site, "/")));
    RUN(0, "--job", "job.ini", "-A", "typed");
    assert_json(Records_read("job.json"), "0.data", "{'n': 'one'}");
    assert_string_equal(SiteRequest_header(Site_request(site, "/", 0), "User-Agent"), "typed");
    assert_contains(RUN(2, "--job", Lab_write("bad.ini", "\r\nrate = fast\r\n"))->err, "bad.ini:2");
}

TEST(ctl_changes_a_setting_for_good) {
    Site *site = SITE({"*", "<p>x", .gated = true});
    Process *crawl = START(Site_url(site, "/[1-20]"), "-c", "2", "--rate", "0", "--db", "c.crawl");
    wait_until(Site_active(site) == 2);
    assert_contains(RUN(2, "ctl", "c.crawl", "set", "concurrency", "many")->err, "many");
    assert_contains(RUN(2, "ctl", "c.crawl", "set", "no-bodies", "yes")->err, "no-bodies");
    RUN(0, "ctl", "c.crawl", "set", "concurrency", "9");
    wait_until(Site_active(site) == 9);
    RUN(0, "ctl", "c.crawl", "stop");
    assert_exits(crawl, 130);

    Site_restart(site);
    crawl = START("resume", "c.crawl");
    wait_until(Site_active(site) == 9);
    assert_int_equal(Crawl_status("concurrency"), 9);
    Site_open_gate(site);
    assert_exits(crawl, 0);
    assert_int_equal(Records_count(Crawl_export(), "outcome", "'ok'"), 20);
}
