// Where cookies and secrets go, and where a public host may lead.
#include "web.h"

static const char *header_at(Site *site, const char *target, const char *name) {
    const char *value = SiteRequest_header(Site_request(site, target, 0), name);
    return value ? value : "";
}

TEST(a_sites_cookies_follow_its_hops_and_links_and_stay_there) {
    Site *other = SITE({"*", PAGE});
    Site *site =
        SITE({"/", .status = 302, .headers = "Location: /a\r\nSet-Cookie: k=1\r\n"},
             {"/a", Lab_text(LINK("/b") "<a href=%s>x</a>", Site_url(other, "/c"))}, {"/b", PAGE});
    CRAWL(Site_url(site, "/"), "--scope", "any", "-b", "mine=2");
    assert_contains(header_at(site, "/a", "Cookie"), "k=1");
    assert_contains(header_at(site, "/b", "Cookie"), "k=1");
    assert_contains(header_at(site, "/b", "Cookie"), "mine=2");
    assert_string_equal(header_at(other, "/c", "Cookie"), "");
}

TEST(a_cookie_file_is_read) {
    Site *site = SITE({"*", PAGE});
    CRAWL(Site_url(site, "/a"), "-b",
          Lab_write("jar.txt", "127.0.0.1\tFALSE\t/\tFALSE\t0\tk\tv\n"));
    assert_string_equal(header_at(site, "/a", "Cookie"), "k=v");
}

#define SECRETS "-H", "X-Key: hush1", "-u", "me:hush2", "-b", "s=hush3"
#define BASIC "bWU6aHVzaDI=" // me:hush2

static void assert_no_secret(const char *where, const char *bytes, size_t length) {
    if (memmem(bytes, length, "hush", 4) || memmem(bytes, length, BASIC, strlen(BASIC)))
        fail_msg("a secret is in %s", where);
}

static void assert_got_no_secret(Site *site) {
    assert_true(Site_count(site, "*") > 0);
    for (size_t i = 0; i < Site_count(site, NULL); i++) {
        const SiteRequest *request = Site_request(site, NULL, i);
        assert_no_secret(request->target, request->headers, strlen(request->headers));
    }
}

static void assert_kept_no_secret(const Process *crawl) {
    assert_no_secret("stdout", crawl->out, strlen(crawl->out));
    assert_no_secret("stderr", crawl->err, strlen(crawl->err));
    g_auto(GStrv) names = g_strsplit(Lab_list("."), " ", 0);
    for (char **name = names; *name; name++) {
        size_t length = 0;
        if (g_file_test(*name, G_FILE_TEST_IS_REGULAR)) {
            const char *bytes = Lab_read(*name, &length);
            assert_no_secret(*name, bytes, length);
        }
    }
}

TEST(secrets_skip_another_port_and_return_with_a_redirect) {
    const char *_Atomic *back = Lab_keep(g_malloc0(sizeof *back), g_free);
    Site *other = Site_start(
        "127.0.0.1", (SiteRoute[]){{"*", .handler = Web_redirect_later, .context = back}, {0}});
    Site *site = Site_start(
        "127.0.0.1",
        (SiteRoute[]){Web_redirect("/", 302, Site_url(other, "/sso")), {"*", PAGE}, {0}});
    *back = Site_url(site, "/in");
    CRAWL(Site_url(site, "/"), SECRETS, "-c", "1");
    assert_got_no_secret(other);
    assert_string_equal(header_at(site, "/in", "X-Key"), "hush1");
    assert_string_equal(header_at(site, "/in", "Authorization"), "Basic " BASIC);
}

TEST(secrets_do_not_follow_a_sitemap_or_robots_txt_elsewhere) {
    Site *other = SITE({"*", PAGE});
    Site *site = SITE(Web_redirect("/robots.txt", 301, Site_url(other, "/rules")),
                      {"/map.txt", Site_url(other, "/a"), .type = "text/plain"});
    CRAWL("--sitemap", Site_url(site, "/map.txt"), SECRETS);
    assert_string_equal(header_at(site, "/map.txt", "X-Key"), "hush1");
    assert_got_no_secret(other);
}

TEST(no_secret_is_kept_and_resume_asks_for_each) {
    Site *site =
        SITE({"/", LINK("/a") LINK("/b"), .headers = "Set-Cookie: t=hush4\r\nX-Token: hush5\r\n"},
             {"/a", .raw = ""}, {"/b", PAGE});
    assert_kept_no_secret(RUN(0, Site_url(site, "/"), SECRETS, ONCE, "--db", "c.crawl", "--log",
                              "log.txt", "--log-level", "debug"));
    Process *refusal = RUN(2, "resume", "c.crawl", "--retry-failed", "-u", "me:hush2");
    assert_contains(refusal->err, "X-Key");
    assert_contains(refusal->err, "--cookie");
}

TEST(a_password_in_a_url_is_used_for_its_host_and_not_kept) {
    Site *typed = SITE({"*", PAGE}), *listed = SITE({"*", PAGE}), *other = SITE({"*", PAGE});
    const char *list =
        Lab_text("http://me:hush2@%s/a\n%s\n", Site_host(listed), Site_url(other, "/"));
    assert_kept_no_secret(
        assert_exits(START_WITH(&(ProcessOptions){.input = list},
                                Lab_text("http://me:hush2@%s/[1-2]", Site_host(typed)), "-i", "-",
                                "--log", "log.txt", "--log-level", "debug"),
                     0));
    assert_string_equal(header_at(typed, "/2", "Authorization"), "Basic " BASIC);
    assert_string_equal(header_at(listed, "/a", "Authorization"), "Basic " BASIC);
    assert_got_no_secret(other);
}

TEST(logging_out_is_avoided_only_with_credentials) {
    Site *site = SITE({"/", LINK("/account/sign-out") LINK("/?action=logout") LINK("/bye")
                                LINK("/catalog-outlet")},
                      REDIRECT("/bye", 302, "/logout.php"), {"*", PAGE});
    cJSON *records = CRAWL(Site_url(site, "/"), "-b", "s=1");
    assert_string_equal(Site_targets(site), "/ /bye /catalog-outlet");
    assert_int_equal(Records_count(records, "reason", "'logout'"), 3);
    assert_all_ok(CRAWL(Site_url(site, "/")), 5);
}

// From here on the test's proxy plays the public hosts, so no name is looked up.
#define NO_ROBOTS                                                                                  \
    { "*/robots.txt", .status = 404 }

TEST(a_public_host_cannot_lead_to_a_private_one) {
    Site *inner = SITE({"*", PAGE});
    Site *proxy = SITE({"http://shop.test/",
                        Lab_text(LINK("/hop") "<a href=%s>x</a>", Site_url(inner, "/linked"))},
                       Web_redirect("http://shop.test/hop", 302, Site_url(inner, "/led")),
                       NO_ROBOTS, {"*", PAGE});
    cJSON *records = CRAWL("http://shop.test/", "-x", Site_url(proxy, ""), "--scope", "any");
    assert_int_equal(Records_count(records, "reason", "'private_address'"), 2);
    assert_int_equal(Site_count(proxy, Site_url(inner, "*")) + Site_count(inner, NULL), 0);
    assert_all_ok(
        CRAWL("http://shop.test/", "-x", Site_url(proxy, ""), "--scope", "any", "--allow-private"),
        3);
}

TEST(nor_can_its_sitemap_its_robots_txt_or_a_given_urls_redirect) {
    Site *inner = SITE({"*", PAGE});
    Site *proxy = SITE({"http://maps.test/s.txt", Site_url(inner, "/listed"), .type = "text/plain"},
                       Web_redirect("http://maps.test/robots.txt", 302, Site_url(inner, "/rules")),
                       Web_redirect("http://shop.test/", 302, Site_url(inner, "/led")), NO_ROBOTS,
                       {"*", PAGE});
    Process_wait(
        START("--sitemap", "http://maps.test/s.txt", "-x", Site_url(proxy, ""), QUICK_RETRIES));
    assert_json(CRAWL_EXITING(3, "http://shop.test/", "-x", Site_url(proxy, "")), "0.reason",
                "'private_address'");
    assert_true(Site_count(proxy, "http://maps.test/*") > 0);
    assert_int_equal(Site_count(proxy, Site_url(inner, "*")) + Site_count(inner, NULL), 0);
}

TEST(www_is_the_same_host_and_a_subdomain_is_not) {
    Site *proxy = SITE({"http://shop.test/", LINK("//www.shop.test/a") LINK("//blog.shop.test/b")
                                                 LINK("//shop.test:81/c") LINK("//notshop.test/d")},
                       NO_ROBOTS, {"*", PAGE});
    assert_all_ok(CRAWL("http://shop.test/", "-x", Site_url(proxy, ""), SECRETS), 2);
    assert_string_equal(header_at(proxy, "http://www.shop.test/a", "X-Key"), "hush1");
    assert_all_ok(
        CRAWL("http://shop.test/", "-x", Site_url(proxy, ""), SECRETS, "--scope", "domain"), 4);
    assert_null(strstr(Site_request(proxy, "http://blog.shop.test/b", 0)->headers, "hush"));
    assert_null(strstr(Site_request(proxy, "http://shop.test:81/c", 0)->headers, "hush"));
}

TEST(a_proxys_password_is_used_and_not_kept) {
    Site *proxy = SITE(NO_ROBOTS, {"*", PAGE});
    assert_kept_no_secret(RUN(0, "http://shop.test/", "-x",
                              Lab_text("http://me:hush2@%s", Site_host(proxy)), "--log", "log.txt",
                              "--log-level", "debug"));
    assert_string_equal(header_at(proxy, "http://shop.test/", "Proxy-Authorization"),
                        "Basic " BASIC);
}

TEST(a_cookie_that_the_site_renews_replaces_the_given_one) {
    Site *site =
        SITE({"/", LINK("/a"), .headers = "Set-Cookie: session=renewed\r\n"}, {"/a", PAGE});
    CRAWL(Site_url(site, "/"), "-b", "session=old");
    assert_string_equal(header_at(site, "/a", "Cookie"), "session=renewed");
}
