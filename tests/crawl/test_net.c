// The event loop by itself, against loopback sites: what a whole crawl cannot be made to do there.
#include "net/net.h"
#include "support/site.h"

typedef struct {
    uv_loop_t loop;
    Budget budget;
    Net *net;
    GPtrArray *no_headers;
    unsigned pending;
} Rig;

static void on_done(void *owner, void *context) {
    (void)owner;
    ((Rig *)context)->pending--;
}

static void free_rig(void *data) {
    Rig *rig = data;
    Net_free(rig->net);
    uv_run(&rig->loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&rig->loop), 0);
    assert_int_equal(rig->budget.used, 0);
    g_ptr_array_unref(rig->no_headers);
    g_free(rig);
}

static Rig *new_rig(size_t budget, const char *proxy) {
    const char *proxy_variables[] = {"http_proxy", "all_proxy", "ALL_PROXY", "no_proxy",
                                     "NO_PROXY"};
    for (size_t i = 0; i < G_N_ELEMENTS(proxy_variables); i++)
        g_unsetenv(proxy_variables[i]);
    Rig *rig = Lab_keep(g_new0(Rig, 1), free_rig);
    uv_loop_init(&rig->loop);
    rig->budget.limit = budget;
    rig->no_headers = g_ptr_array_new();
    rig->net = Net_new(&rig->loop, &rig->budget, on_done, rig);
    Net_configure(rig->net,
                  &(NetOptions){.proxy = proxy, .headers = rig->no_headers, .timeout = PATIENCE});
    return rig;
}

static void free_response(void *response) {
    Response_clear(response);
    g_free(response);
}

static Response *start(Rig *rig, Site *site, const char *path, Request request) {
    Response *response = Lab_keep(g_new0(Response, 1), free_response);
    request.url = Site_url(site, path);
    request.host = Site_host(site);
    request.most = 1 << 20;
    rig->pending++;
    Net_start(rig->net, &request, response, NULL);
    return response;
}

static void await_responses(Rig *rig) {
    for (Net_drive(rig->net); rig->pending > 0; Net_drive(rig->net)) {
        Net_rest(rig->net);
        uv_run(&rig->loop, UV_RUN_ONCE);
    }
}

static Response *fetch(Rig *rig, Site *site, const char *path, Request request) {
    Response *response = start(rig, site, path, request);
    await_responses(rig);
    return response;
}

static const Request TRUSTED = {.may_be_private = true};
static const Request FROM_A_PUBLIC_PAGE = {.may_be_private = false};

TEST(a_private_address_is_refused_before_connecting) {
    Site *site = SITE({"*", .body = "x"});
    Response *response = fetch(new_rig(1 << 20, NULL), site, "/a", FROM_A_PUBLIC_PAGE);
    assert_int_equal(response->fault.reason, REASON_PRIVATE_ADDRESS);
    assert_false(response->sent);
    assert_int_equal(Site_count(site, NULL), 0);
}

TEST(a_pooled_connection_is_no_way_around_that) {
    Site *site = SITE({"*", .body = "x"});
    Rig *rig = new_rig(1 << 20, NULL);
    assert_true(fetch(rig, site, "/a", TRUSTED)->peer_private);
    assert_int_equal(fetch(rig, site, "/b", FROM_A_PUBLIC_PAGE)->fault.reason,
                     REASON_PRIVATE_ADDRESS);
    assert_int_equal(fetch(rig, site, "/c", TRUSTED)->status, 200);
    assert_string_equal(Site_targets(site), "/a /c");
}

TEST(nor_is_a_proxy) {
    Site *site = SITE({"*", .body = "x"});
    Site *proxy = SITE({"*", .body = "x"});
    Rig *rig = new_rig(1 << 20, Site_url(proxy, ""));
    assert_int_equal(fetch(rig, site, "/a", FROM_A_PUBLIC_PAGE)->fault.reason,
                     REASON_PRIVATE_ADDRESS);
    assert_int_equal(fetch(rig, site, "/b", TRUSTED)->status, 200);
    assert_string_equal(Site_targets(proxy), Site_url(site, "/b"));
}

// Returns how many connections the site has had.
static unsigned fetch_at_once(Rig *rig, Site *site, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        start(rig, site, "/", TRUSTED);
    await_responses(rig);
    unsigned connections = 0;
    for (size_t i = 0; i < Site_count(site, NULL); i++)
        connections = MAX(connections, Site_request(site, NULL, i)->connection);
    return connections;
}

TEST(idle_connections_close_only_when_too_few_urls_are_left_for_them) {
    Site *site = SITE({"*", .body = "x", .delay = 200 * MILLISECOND});
    Rig *rig = new_rig(1 << 20, NULL);
    unsigned opened = fetch_at_once(rig, site, 100);
    Net_close_surplus(rig->net, 100);
    assert_int_equal(fetch_at_once(rig, site, 100), opened);
    Net_close_surplus(rig->net, 0);
    assert_int_equal(fetch_at_once(rig, site, 6), opened);
    assert_true(fetch_at_once(rig, site, 100) > opened);
}

TEST(a_body_past_the_budget_waits_for_room) {
    enum { SIZE = 300000 };
    Site *site = SITE({"*", .body = Lab_keep(g_strnfill(SIZE, 'x'), g_free)});
    Rig *rig = new_rig(SIZE * 3 / 2, NULL);
    Response *first = fetch(rig, site, "/a", TRUSTED);
    Response *second = fetch(rig, site, "/b", TRUSTED);
    assert_int_equal(first->length, SIZE);
    assert_int_equal(second->setback, SETBACK_MEMORY);
    assert_int_equal(second->fault.reason, REASON_NONE);
    assert_int_equal(second->needs, SIZE);
    assert_int_equal(rig->budget.used, SIZE);

    Response_drop_body(first);
    Request again = {.may_be_private = true, .expected = second->needs};
    assert_int_equal(fetch(rig, site, "/b", again)->length, SIZE);
}

TEST(an_answer_that_stops_inside_its_headers_is_incomplete) {
    Site *site = SITE({"*", .raw = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"});
    assert_int_equal(fetch(new_rig(1 << 20, NULL), site, "/", TRUSTED)->fault.reason,
                     REASON_INCOMPLETE);
}

TEST(interim_answers_and_their_headers_are_passed_over) {
    Site *site = SITE({"*", .raw = "HTTP/1.1 103 Hints\r\nLink: x\r\n\r\n"
                                   "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi"});
    Response *response = fetch(new_rig(1 << 20, NULL), site, "/", TRUSTED);
    assert_int_equal(response->status, 200);
    assert_int_equal(response->length, 2);
    assert_null(Response_header(response, "Link"));
}

TEST(a_handle_forgets_the_last_requests_method_and_login) {
    Site *site = SITE({"*", .body = "x"});
    Rig *rig = new_rig(1 << 20, NULL);
    fetch(rig, site, "/a",
          (Request){
              .method = "PUT", .body = "k=1", .login = "a:b", .etag = "1", .may_be_private = true});
    fetch(rig, site, "/b", TRUSTED);
    assert_string_equal(Site_request(site, "/a", 0)->body, "k=1");
    const SiteRequest *second = Site_request(site, "/b", 0);
    assert_string_equal(second->method, "GET");
    assert_null(SiteRequest_header(second, "Authorization"));
    assert_null(SiteRequest_header(second, "If-None-Match"));
}
