#include "sites.h"

TEST(a_secret_parameter_reaches_the_site_and_no_file) {
    Site *site = SITE({"*", "<p>x"});
    Crawl_assert_keeps_no("hush",
                          RUN(0, Site_url(site, "/[1-2]"), "--param", "token=hush", "--max-pages",
                              "1", "--db", "c.crawl", "--log", "log", "--log-level=debug"));
    assert_contains(RUN(2, "resume", "c.crawl")->err, "--param token");
    RUN(0, "resume", "c.crawl", "--max-pages=0", "--param", "token=hush");
    assert_string_equal(Site_targets(site), "/1?token=hush /2?token=hush");
}
