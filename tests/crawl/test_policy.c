// The small decisions: limits, pace, scope, hazards, Retry-After and libcurl's errors.
#include "crawl/hazard.h"
#include "crawl/schedule/scheduler.h"
#include "crawl/schedule/symptom.h"
#include "crawl/scope.h"
#include "net/fault.h"
#include "support/lab.h"

#include <errno.h>

static void assert_limits(Limits limits, uint32_t slots, uint32_t given_cap, uint32_t other_cap) {
    assert_int_equal(limits.slots, slots);
    assert_int_equal(limits.given_cap, given_cap);
    assert_int_equal(limits.other_cap, other_cap);
}

TEST(limits_follow_the_number_of_given_hosts) {
    assert_limits(Limits_derive(-1, -1, 1, 1000), 6, 6, 6);
    assert_limits(Limits_derive(-1, -1, 3, 1000), 18, 6, 6);
    assert_limits(Limits_derive(-1, -1, 500, 1000), 128, 6, 6);
    assert_limits(Limits_derive(50, -1, 1, 1000), 50, 50, 6);
    assert_limits(Limits_derive(50, -1, 2, 1000), 50, 25, 6);
    assert_limits(Limits_derive(2, -1, 9, 1000), 2, 2, 2);
    assert_limits(Limits_derive(50, 3, 1, 1000), 50, 3, 3);
    assert_limits(Limits_derive(5000, -1, 1, 100), 100, 100, 6);
}

typedef struct {
    unsigned accepted, refused;
    Micros took;
} Throttled;

// The server refuses what comes within `least_gap` of the last that it accepted, and some at
// random.
static Throttled run_against_throttle(Micros least_gap, double random_share) {
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    Pace pace = {0};
    Throttled result = {0};
    Micros now = SECOND;
    for (Micros last = 0; result.accepted < 1000; now += MILLISECOND) {
        now = MAX(now, Pace_next_turn(&pace, 0));
        Pace_start(&pace, 0, now);
        if (now - last < least_gap || g_rand_double(random) < random_share) {
            result.refused++;
            Pace_slow_down(&pace, 0, now, 5 * SECOND, now + 1);
        } else {
            result.accepted++;
            last = now;
            Pace_recover(&pace, 0, now);
        }
    }
    result.took = now - SECOND;
    return result;
}

TEST(pace_settles_just_under_a_servers_limit) {
    const Micros gaps[] = {20 * MILLISECOND, 50 * MILLISECOND, SECOND};
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++) {
        Throttled result = run_against_throttle(gaps[i], 0);
        assert_in_range(result.refused, 1, 99);
        assert_true(1000 * gaps[i] > result.took * 7 / 10);
    }
}

TEST(a_few_random_refusals_do_not_stall_a_host) {
    assert_true(run_against_throttle(0, 0.03).took < 100 * SECOND);
}

static Scope *scope_of(const char *url, unsigned flags) {
    Scope *scope = Lab_keep(Scope_new(), (GDestroyNotify)Scope_free);
    Scope_add(scope, url, flags);
    return scope;
}

TEST(host_scope_spans_www_and_both_schemes) {
    Scope *scope = scope_of("http://example.com/a/b.html", ROOT_FOLDER);
    assert_true(Scope_holds(scope, SCOPE_HOST, "https://www.example.com/z"));
    assert_false(Scope_holds(scope, SCOPE_HOST, "http://example.com:8080/"));
    assert_false(Scope_holds(scope, SCOPE_HOST, "http://shop.example.com/"));
    assert_false(Scope_holds(scope, SCOPE_HOST, "http://example.com.example.net/"));
    assert_true(Scope_holds(scope, SCOPE_ANY, "http://example.net/"));
}

TEST(domain_scope_stops_at_public_suffixes_and_addresses) {
    Scope *scope = scope_of("http://www.example.co.uk/", 0);
    Scope_add(scope, "http://127.0.0.1:81/", 0);
    assert_true(Scope_holds(scope, SCOPE_DOMAIN, "https://a.b.example.co.uk:8443/"));
    assert_false(Scope_holds(scope, SCOPE_DOMAIN, "http://other.co.uk/"));
    assert_true(Scope_holds(scope, SCOPE_DOMAIN, "http://127.0.0.1:82/"));
    assert_false(Scope_holds(scope, SCOPE_DOMAIN, "http://127.1.0.1:81/"));
}

TEST(path_scope_takes_a_bare_name_for_a_folder_until_it_answers) {
    Scope *scope = scope_of("http://example.com/v1/docs", ROOT_FOLDER);
    assert_true(Scope_holds(scope, SCOPE_PATH, "http://example.com/v1/docs/a/b"));
    assert_false(Scope_holds(scope, SCOPE_PATH, "http://example.com/v1/docs2/"));
    assert_false(Scope_holds(scope, SCOPE_PATH, "http://example.com/?to=/v1/docs/"));
    Scope_add(scope, "http://example.com/v1/docs", ROOT_FOLDER | ROOT_ANSWERED);
    assert_true(Scope_holds(scope, SCOPE_PATH, "http://example.com/v1/other"));
    assert_false(Scope_holds(scope, SCOPE_PATH, "http://example.com/v2/"));
}

TEST(secrets_never_go_from_https_to_http_or_to_a_host_that_only_joined) {
    Scope *scope = scope_of("https://example.com/", ROOT_SECRETS);
    Scope_add(scope, "http://example.org/", ROOT_SECRETS);
    Scope_add(scope, "https://example.net/", 0);
    assert_true(Scope_may_have_secrets(scope, "https://www.example.com/x"));
    assert_false(Scope_may_have_secrets(scope, "http://example.com/"));
    assert_false(Scope_may_have_secrets(scope, "https://example.com:8443/"));
    assert_true(Scope_may_have_secrets(scope, "https://example.org/"));
    assert_false(Scope_may_have_secrets(scope, "https://example.net/"));
    Scope_add_login(scope, "https://example.com/", "me:word");
    assert_string_equal(Scope_login(scope, "https://example.com/a"), "me:word");
    assert_null(Scope_login(scope, "http://example.com/a"));
}

static const char *repeated(const char *part, int times) {
    GString *url = g_string_new("http://example.com/start");
    for (int i = 0; i < times; i++)
        g_string_append(url, part);
    return Lab_keep(g_string_free(url, FALSE), g_free);
}

TEST(a_trap_is_a_run_repeated_more_than_eight_times_or_a_huge_url) {
    assert_null(Hazard_trap(repeated("/a", 8)));
    assert_non_null(Hazard_trap(repeated("/a", 9)));
    assert_null(Hazard_trap(repeated("/a/b/c", 8)));
    assert_non_null(Hazard_trap(repeated("/a/b/c", 9)));
    assert_null(Hazard_trap(Lab_text("http://example.com/?%s", repeated("/a", 20))));
    int fill = TRAP_LONGEST_URL - (int)strlen(repeated("", 0));
    assert_null(Hazard_trap(repeated("x", fill)));
    assert_non_null(Hazard_trap(repeated("x", fill + 1)));
}

TEST(only_plain_logout_links_are_hazards) {
    const char *out[] = {"logout", "users/sign_out", "LogOff.aspx", "?action=logout&n=1",
                         "my/customer-logout/"};
    const char *in[] = {"catalogout", "blog/how-to-log-out", "logouts", "signs/outdoor", "login"};
    for (size_t i = 0; i < G_N_ELEMENTS(out); i++) {
        assert_true(Hazard_logs_out(Lab_text("http://example.com/%s", out[i])));
        assert_false(Hazard_logs_out(Lab_text("http://logout.example.com/%s", in[i])));
    }
}

TEST(a_login_form_is_one_page_whatever_it_returns_to) {
    assert_string_equal(Lab_keep(Symptom_lure("http://h/login?next=%2Fa"), g_free),
                        "http://h/login");
    assert_string_equal(Lab_keep(Symptom_lure("http://h/sso?state=7"), g_free), "http://h/sso");
}

static Micros retry_after(const char *value, const char *date) {
    Response response = {0};
    const char *lines[] = {Lab_text("retry-after: %s", value), Lab_text("Date: %s", date)};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        Response_add_header(&response, lines[i], strlen(lines[i]));
    Micros wait = Response_retry_after(&response, 1445412420 * SECOND); // 07:27:00 that day
    Response_clear(&response);
    return wait;
}

TEST(retry_after_in_both_forms) {
    const char *date = "Wed, 21 Oct 2015 07:28:00 GMT";
    assert_int_equal(retry_after("120", ""), 120 * SECOND);
    assert_int_equal(retry_after(date, ""), 60 * SECOND);
    assert_int_equal(retry_after(date, "Wed, 21 Oct 2015 07:27:55 GMT"), 5 * SECOND);
    assert_int_equal(retry_after("99999999999999999999999", ""), 7 * 24 * HOUR);
    const char *invalid[] = {"", "-5", "soon", "1e3", "Wed, 21 Oct 1999 07:28:00 GMT"};
    for (size_t i = 0; i < G_N_ELEMENTS(invalid); i++)
        assert_int_equal(retry_after(invalid[i], ""), 0);
}

static void assert_fault(CURLcode code, Phase phase, int os_error, Reason reason, bool transient,
                         bool unreachable) {
    Fault fault = Fault_from_curl(code, "", phase, os_error, false);
    Lab_keep(fault.message, g_free);
    assert_int_equal(fault.reason, reason);
    assert_int_equal(fault.transient, transient);
    assert_int_equal(fault.unreachable, unreachable);
}

TEST(unknown_names_and_bad_certificates_are_final) {
    assert_fault(CURLE_COULDNT_RESOLVE_HOST, PHASE_DNS, 0, REASON_DNS, false, true);
    assert_fault(CURLE_PEER_FAILED_VERIFICATION, PHASE_TLS, 0, REASON_TLS, false, false);
    assert_fault(CURLE_COULDNT_CONNECT, PHASE_CONNECT, ECONNREFUSED, REASON_CONNECT, true, false);
    assert_fault(CURLE_COULDNT_CONNECT, PHASE_CONNECT, ENETUNREACH, REASON_CONNECT, true, true);
    assert_fault(CURLE_OPERATION_TIMEDOUT, PHASE_WAIT, 0, REASON_TIMEOUT, true, false);
    assert_fault(CURLE_RECV_ERROR, PHASE_DOWNLOAD, 0, REASON_INCOMPLETE, true, false);
}
