// TLS, HTTP/2 and throttling, against a real nginx that each test starts.
#include "support/daemon.h"
#include "web.h"

#include <signal.h>

#define TLS "ssl_certificate cert.pem; ssl_certificate_key key.pem;"
#define BY_FILE "location / { try_files /page.html =404; }"

static char *nginx, *openssl;

static void free_server(void *server) {
    Daemon_stop(server, SIGTERM);
    Daemon_clear(server);
    g_free(server);
}

static const char *file_of(const Daemon *server, const char *name) {
    return Lab_text("%s/%s", server->folder, name);
}

static const char *url_of(const Daemon *server, const char *path) {
    return Lab_text("https://127.0.0.1:%d%s", server->port, path);
}

// Its certificate is self-signed, for the address `certified`.
static Daemon *start_nginx(const char *listen, const char *certified, const char *directives) {
    Daemon *server = g_new(Daemon, 1);
    Daemon_init(server, NULL);
    Lab_keep(server, free_server);
    assert_non_null(Lab_keep(
        Daemon_run(server, WORDS(openssl, "req", "-x509", "-nodes", "-newkey", "ed25519", "-keyout",
                                 "key.pem", "-out", "cert.pem", "-subj", "/CN=test", "-addext",
                                 Lab_text("subjectAltName=IP:%s", certified))),
        g_free));
    Lab_write(file_of(server, "page.html"), Lab_text(PAGE "%100000s", ""));
    Lab_write(file_of(server, "nginx.conf"),
              Lab_text("daemon off; master_process off; pid nginx.pid; error_log stderr notice;\n"
                       "events {}\n"
                       "http {\n"
                       "  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t;\n"
                       "  uwsgi_temp_path t; scgi_temp_path t; default_type text/html;\n"
                       "  log_format short '$status $server_protocol $connection $gzip_ratio';\n"
                       "  limit_req_zone $server_port zone=all:1m rate=20r/s;\n"
                       "  server {\n"
                       "    listen 127.0.0.1:%d ssl %s; root .; access_log access.log short;\n"
                       "    ssl_protocols TLSv1.2 TLSv1.3; " TLS "\n"
                       "    location = /robots.txt { access_log off; return 404; }\n"
                       "    %s\n"
                       "  }\n"
                       "}\n",
                       server->port, listen, directives));
    Daemon_start(server, WORDS(nginx, "-p", server->folder, "-c", "nginx.conf", "-e", "stderr"),
                 "event method");
    return server;
}

#define TRUSTING(server) "--cacert", file_of(server, "cert.pem")

// How many lines of the access log fit a pattern. It stops the server, so that the log is whole.
static unsigned count_logged(Daemon *server, const char *pattern) {
    Daemon_stop(server, SIGTERM);
    g_auto(GStrv) lines = g_strsplit(Lab_read(file_of(server, "access.log"), NULL), "\n", 0);
    unsigned count = 0;
    for (char **line = lines; *line; line++)
        count += g_regex_match_simple(pattern, *line, 0, 0) ? 1 : 0;
    return count;
}

TEST(http_2_carries_a_gzipped_crawl_on_few_connections) {
    Daemon *server = start_nginx("http2", "127.0.0.1", "gzip on; " BY_FILE);
    cJSON *records = CRAWL(url_of(server, "/[1-200]"), "-c", "30", TRUSTING(server), ONCE);
    assert_int_equal(Records_count(records, "title", "'page'"), 200);
    assert_int_equal(count_logged(server, "^200 HTTP/2.0 [1-3] [0-9.]+$"), 200);
}

TEST(http_1_connections_are_reused) {
    Daemon *server = start_nginx("", "127.0.0.1", BY_FILE);
    assert_all_ok(CRAWL(url_of(server, "/[1-60]"), "-c", "4", TRUSTING(server), ONCE), 60);
    assert_int_equal(count_logged(server, "^200 HTTP/1.1 [1-5] "), 60);
}

TEST(a_server_that_retires_connections_fails_no_url) {
    Daemon *server = start_nginx("http2", "127.0.0.1", "keepalive_requests 15; " BY_FILE);
    assert_all_ok(CRAWL(url_of(server, "/[1-150]"), "-c", "20", TRUSTING(server), QUICK_RETRIES),
                  150);
}

TEST(an_aborted_http_2_stream_is_no_success_and_spares_the_others) {
    Site *behind = SITE(
        {"*", .raw = "HTTP/1.1 200 X\r\nTransfer-Encoding: chunked\r\n\r\n13\r\n" PAGE "\r\n"});
    Daemon *server =
        start_nginx("http2", "127.0.0.1",
                    Lab_text(BY_FILE " location /cut { proxy_pass %s; proxy_buffering off; }",
                             Site_url(behind, "")));
    cJSON *records = CRAWL(url_of(server, "/{a,cut,b}"), TRUSTING(server), QUICK_RETRIES);
    assert_json(records, "0.reason 1.reason 2.reason", "[null, 'incomplete', null]");
}

TEST(a_bad_certificate_fails_at_once_unless_it_is_waived) {
    Daemon *server = start_nginx("http2", "127.0.0.9", BY_FILE);
    const char *url = url_of(server, "/a");
    // A retry would wait for longer than the test does.
    cJSON *unknown = CRAWL_EXITING(3, url, "--retry-wait", "1h");
    assert_json(unknown, "0.reason 0.status", "['tls', null]");
    assert_contains(Records_text(unknown, "0.message"), "certificate");
    cJSON *misnamed =
        CRAWL_EXITING(3, url, TRUSTING(server), "--ignore-robots", "--retry-wait", "1h");
    assert_json(misnamed, "0.reason 0.attempts", "['tls', 1]");
    assert_all_ok(CRAWL(url, "-k"), 1);
    assert_int_equal(count_logged(server, "^200"), 1);
}

// The first burst is refused before anything can be learnt from it. Without slowing down, the
// refusals would run to several a page.
TEST(a_throttling_server_is_adapted_to) {
    Daemon *server =
        start_nginx("", "127.0.0.1", "limit_req zone=all; limit_req_status 429; " BY_FILE);
    assert_all_ok(CRAWL(url_of(server, "/[1-60]"), "-c", "32", TRUSTING(server)), 60);
    assert_in_range(count_logged(server, "^429"), 1, 75);
}

int main(int count, char **values) {
    nginx = g_find_program_in_path("nginx");
    if (!nginx)
        nginx = g_find_program_in_path("/usr/sbin/nginx");
    openssl = g_find_program_in_path("openssl");
    if (!nginx || !openssl)
        Daemon_skip("nginx and openssl", "apt-get install nginx-light openssl");
    return Lab_run(count > 1 ? values[1] : NULL);
}
