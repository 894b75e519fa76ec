// Logs, metrics and `ctl`.
#include "support/process.h"
#include "support/site.h"

#include <curl/curl.h>
#include <signal.h>

TEST(a_failure_is_a_warning_in_the_log) {
    Site *site = SITE({"/a"});
    RUN(0, Site_url(site, "/{a,gone}"), "--log", "log.jsonl", "--log-format", "json");
    cJSON *entries = Records_read("log.jsonl");
    assert_int_equal(Records_count(entries, "level", "'warning'"), 1);
    assert_int_equal(Records_count(entries, "level", "'debug'"), 0);
    for (const cJSON *entry = entries->child; entry; entry = entry->next) {
        if (g_str_equal(Records_text(entry, "level"), "warning"))
            assert_string_equal(Records_text(entry, "url"), Site_url(site, "/gone"));
    }

    RUN(0, Site_url(site, "/{a,gone}"), "--log", "log", "--log-level", "debug", "-u", "me:hunter2");
    assert_contains(Lab_read("log", NULL), Lab_text(" warning %s ", Site_url(site, "/gone")));
    assert_contains(Lab_read("log", NULL), " debug ");
    assert_null(strstr(Lab_read("log", NULL), "hunter2"));
}

static size_t collect(char *bytes, size_t size, size_t count, void *text) {
    g_string_append_len(text, bytes, (gssize)(size * count));
    return size * count;
}

// Empty if nothing answers.
static const char *get(const char *url) {
    GString *text = g_string_new(NULL);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, text);
    curl_easy_perform(curl);
    curl_easy_cleanup(curl);
    return Lab_keep(g_string_free(text, FALSE), g_free);
}

TEST(metrics_count_what_the_site_saw) {
    Site *placeholder = SITE({"/"}); // for its port, on 127.0.0.1
    Site_stop(placeholder);
    const char *port = strchr(Site_host(placeholder), ':') + 1;
    Site *site = SITE({"/1", .status = 500, .times = 1}, {"/1", "12345"}, {"/2", .status = 404},
                      {"*", .gated = true});
    START(Site_url(site, "/[1-4]"), "-c", "3", "--rate", "0", "--retry-wait", "1ms",
          "--ignore-robots", "--db", "c.crawl", "--metrics", port);
    const char *text;
    wait_until(strstr(text = get(Site_url(placeholder, "/metrics")), "{outcome=\"ok\"} 1\n") &&
               strstr(text, "{outcome=\"failed\"} 1\n") && strstr(text, "_slots_in_use 2\n"));
    const char *const lines[] = {"requests_total{status=\"2xx\"} 1",
                                 "requests_total{status=\"4xx\"} 1",
                                 "requests_total{status=\"5xx\"} 1",
                                 "request_duration_seconds_count 3",
                                 "errors_total{reason=\"http\"} 2",
                                 "retries_total 1",
                                 "received_bytes_total 5",
                                 "slots 3",
                                 "queued_urls 0",
                                 "state{state=\"running\"} 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        assert_contains(text, Lab_text("\ncrawltop_%s\n", lines[i]));
    RUN(0, "ctl", "c.crawl", "pause");
    RUN(0, "ctl", "c.crawl", "add", Site_url(site, "/5"));
    wait_until(strstr(get(Site_url(placeholder, "/metrics")), "\ncrawltop_queued_urls 1\n"));
    assert_contains(get(Site_url(placeholder, "/")), "Only GET /metrics");
    assert_string_equal(get(Lab_text("http://127.0.0.2:%s/metrics", port)), "");
}

#define CTL(...) RUN(0, "ctl", "c.crawl", __VA_ARGS__)

static cJSON *status(void) {
    return Records_parse(CTL("status")->out);
}

TEST(ctl_steers_a_running_crawl) {
    Site *site =
        SITE({"/bad", .status = 403, .times = 1}, {"/bad"}, {"/added"}, {"*", .gated = true});
    Process *crawl = START(Site_url(site, "/bad"), Site_url(site, "/[1-900]"), "-c", "2", "--rate",
                           "0", "--db", "c.crawl", "-o", "out.json");
    wait_until(Site_count(site, "/2") == 1);
    RUN(2, "resume", "c.crawl");
    assert_contains(RUN(2, "ctl", "c.crawl", "set", "concurrency", "many")->err, "many");
    assert_contains(RUN(2, "ctl", "c.crawl", "paws")->err, "pause");
    CTL("set", "concurrency", "12");
    wait_until(Site_active(site) == 12);
    assert_json(status(), "state concurrency active held_by", "['running', 12, 12, null]");

    CTL("pause");
    CTL("cancel", Site_url(site, "/1"));
    Site_open_gate(site);
    wait_until(Records_number(status(), "ok") == 11);
    assert_json(status(), "state active queued failed held_by", "['paused', 0, 888, 2, 'paused']");
    wait_until(cJSON_GetArraySize(Records_parse_lines(RUN(0, "export", "c.crawl")->out)) == 13);

    CTL("retry", "http");
    CTL("exclude", "/\\d+$");
    CTL("add", Site_url(site, "/added"));
    CTL("resume");
    assert_exits(crawl, 0);
    cJSON *records = Records_read("out.json");
    assert_int_equal(cJSON_GetArraySize(records), 14);
    assert_json(Records_find(records, "/bad"), "outcome", "'ok'");
    assert_json(Records_find(records, "/added"), "outcome", "'ok'");
    assert_json(Records_find(records, "/1"), "reason", "'cancelled'");
    assert_json(status(), "state concurrency queued", "['finished', 12, 0]");
}

TEST(a_crawl_that_is_loading_its_list_is_not_called_stopped) {
    Site *site = SITE({"*", .gated = true});
    Process *crawl =
        START_WITH(&(ProcessOptions){.holds_input = true}, "-i", "-", "--db", "c.crawl");
    dprintf(crawl->input_pipe, "%s\n", Site_url(site, "/1"));
    Process *pause;
    wait_until(Process_wait(pause = START("ctl", "c.crawl", "pause")) == 1);
    assert_contains(pause->err, "still loading");
    assert_contains(RUN(1, "ctl", "c.crawl", "status")->err, "still loading");
    Process_close(&crawl->input_pipe);
    wait_until(Site_count(site, "/1") == 1);
    assert_json(status(), "state active queued", "['running', 1, 0]");
}

TEST(ctl_follows_a_crawl_through_a_kill_a_resume_and_a_stop) {
    assert_contains(RUN(2, "ctl", "c.crawl", "status")->err, "c.crawl");
    Site *site = SITE({"*", .gated = true});
    Process *crawl = START(Site_url(site, "/[1-9]"), "-c", "1", "--db", "c.crawl");
    wait_until(Site_count(site, "/1") == 1);
    Process_wait(Process_signal(crawl, SIGKILL));
    assert_json(status(), "state active", "['stopped', 0]");
    assert_contains(RUN(2, "ctl", "c.crawl", "pause")->err, "crawltop resume");

    crawl = START("resume", "c.crawl");
    wait_until(Site_count(site, "/1") == 2);
    assert_json(status(), "state active queued", "['running', 1, 8]");
    CTL("stop");
    assert_exits(crawl, 130);
    assert_string_equal(Lab_list("."), "c.crawl");
}
