#include "base/error.h"
#include "fake.h"
#include "monitor/exposition.h"
#include "monitor/metrics.h"
#include "support/site.h"

static const char *render(void) {
    Remote *crawl = &FakeCrawl_new()->remote;
    g_autoptr(Snapshot) snapshot = crawl->snapshot(crawl, &(SnapshotQuery){0}, NULL);
    return Lab_keep(Exposition_render(snapshot), g_free);
}

TEST(figures_follow_the_text_format) {
    const char *text = render();
    assert_contains(text, "# TYPE crawltop_slots gauge\ncrawltop_slots 7\n");
    assert_contains(text, "\ncrawltop_requests_total{status=\"2xx\"} 5\n");
    assert_contains(text, "\ncrawltop_errors_total{reason=\"tls\"} 4\n");
    assert_contains(text, "\ncrawltop_received_bytes_total 123456789012\n");
    assert_contains(text, "\ncrawltop_held_urls{cause=\"storage\"} 3\n");
    assert_contains(text, "\ncrawltop_request_duration_seconds_bucket{le=\"0.025\"} 3\n");
    assert_contains(text, "_bucket{le=\"30\"} 3\n"
                          "crawltop_request_duration_seconds_bucket{le=\"+Inf\"} 5\n"
                          "crawltop_request_duration_seconds_sum 61.5\n"
                          "crawltop_request_duration_seconds_count 5\n");
    assert_true(g_regex_match_simple("\nprocess_resident_memory_bytes [1-9]\\d{5}", text, 0, 0));
}

TEST(the_grafana_dashboard_and_the_manual_know_the_same_metrics) {
    const char *text = render();
    const char *dashboard = Lab_read(DOCS_FOLDER "/grafana.json", NULL);
    Records_parse(dashboard);
    g_autoptr(GRegex) name = g_regex_new("\\b(crawltop|process)_\\w+", 0, 0, NULL);
    g_autoptr(GMatchInfo) queried = NULL;
    assert_true(g_regex_match(name, dashboard, 0, &queried));
    do
        assert_contains(text, Lab_keep(g_match_info_fetch(queried, 0), g_free));
    while (g_match_info_next(queried, NULL));

    const char *manual = Lab_read(DOCS_FOLDER "/monitoring.md", NULL);
    for (const char *at = text; (at = strstr(at, "# TYPE ")); at++) {
        const char *family = at + strlen("# TYPE ");
        assert_contains(manual, Lab_text("`%.*s`", (int)strcspn(family, " "), family));
    }
}

TEST(an_address_that_cannot_be_had_is_a_usage_error) {
    const char *const addresses[] = {
        "", "0", "65536", "port", "127.0.0.1:", "127.0.0.1:-1", Site_host(SITE({"/"}))};
    for (size_t i = 0; i < G_N_ELEMENTS(addresses); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(Metrics_listen(addresses[i], &error));
        assert_int_equal(error->code, ERROR_USAGE);
        assert_contains(error->message, Lab_text("--metrics %s:", addresses[i]));
    }
}
