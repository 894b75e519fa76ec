// The other tests believe what these tools tell them.
#include "support/process.h"
#include "support/site.h"

#include <curl/curl.h>
#include <signal.h>

static size_t collect(char *bytes, size_t size, size_t count, void *text) {
    g_string_append_len(text, bytes, (gssize)(size * count));
    return size * count;
}

// "STATUS BODY", or "error CODE".
static const char *fetch(const char *url, const char *post) {
    g_autoptr(GString) body = g_string_new(NULL);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    if (post)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, post);
    CURLcode code = curl_easy_perform(curl);
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    return code ? Lab_text("error %d", code) : Lab_text("%ld %s", status, body->str);
}

static void echo(SiteCall *call) {
    SiteCall_html(call, "%s %s", call->request->method, call->request->body);
}

TEST(routes_answer_in_order_and_are_logged) {
    Site *site = SITE({"/flaky", .status = 500, .times = 1}, {"/echo*", .handler = echo},
                      {"/drop", .raw = ""}, {"*", "any"});
    assert_string_equal(fetch(Site_url(site, "/flaky"), NULL), "500 ");
    assert_string_equal(fetch(Site_url(site, "/flaky"), NULL), "200 any");
    assert_string_equal(fetch(Site_url(site, "/echo?a"), "x=1"), "200 POST x=1");
    assert_string_equal(fetch(Site_url(site, "/drop"), NULL), "error 52");
    assert_string_equal(fetch(Site_url(site, "/robots.txt"), NULL), "404 ");
    assert_string_equal(Site_targets(site), "/drop /echo?a /flaky /flaky");
    assert_int_equal(Site_count(site, NULL), 5);
    assert_int_equal(Site_peak(site), 1);
    assert_string_equal(SiteRequest_header(Site_request(site, "/flaky", 1), "HOST"),
                        Site_host(site));
}

TEST(a_stopped_site_refuses_and_comes_back_on_its_port) {
    Site *first = SITE({"*", "one"}), *second = SITE({"*", "two"});
    assert_contains(Site_host(second), "127.0.0.2:");
    Site_stop(first);
    assert_string_equal(fetch(Site_url(first, "/"), NULL), "error 7");
    Site_restart(first);
    assert_string_equal(fetch(Site_url(first, "/"), NULL), "200 one");
}

TEST(a_process_gives_its_streams_and_status) {
    ProcessOptions shell = {.program = "sh", .input = "{\"url\": \"http://h/a\", \"n\": [1]}\n"};
    Process *process = assert_exits(START_WITH(&shell, "-c", "cat; echo oh >&2; exit 3"), 3);
    assert_string_equal(process->err, "oh\n");
    assert_json(Records_find(Records_parse_lines(process->out), "/a"), "n.0 n", "[1, [1]]");
    shell.holds_input = true;
    assert_exits(Process_signal(START_WITH(&shell, "-c", "exec cat"), SIGTERM), -SIGTERM);
}
