// kill -9 at any moment loses nothing and repeats nothing.
#include "sites.h"

#include <stdio.h>

enum { KILLS = 50, EARLY_KILLS = 12 };

static void pause_at_random(GRand *random, Micros most) {
    g_usleep((gulong)g_rand_int_range(random, 0, (int)most));
}

TEST(fifty_kills_end_with_every_page_recorded_once) {
    static Tree tree = {1500, 500};
    // The gate keeps the crawl from ending before the last kill.
    Site *site = SITE({"/1500", .gated = true, .handler = Tree_serve, .context = &tree},
                      {"*", .delay = 5 * MILLISECOND, .handler = Tree_serve, .context = &tree});
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    Process *crawl = START(Site_url(site, "/1"), "--rate", "0", "-c", "3", "--db", "c.crawl");
    size_t requests = 0;
    for (int kill = 0; kill < KILLS; kill++) {
        // One in four falls while it starts up and recovers from the last.
        if (kill % 4 != 3)
            wait_until(Site_count(site, "*") > requests || Process_has_ended(crawl));
        pause_at_random(random, 80 * MILLISECOND);
        assert_exits(Process_signal(crawl, SIGKILL), -SIGKILL);
        Site_restart(site);
        requests = Site_count(site, "*");
        crawl = START("resume", "c.crawl", "-o", "out.json", "-c", kill < KILLS - 1 ? "3" : "32");
    }
    Site_open_gate(site);
    assert_exits(crawl, 0);
    Tree_assert_crawled(&tree, Records_read("out.json"));
    assert_string_equal(Lab_list("."), "c.crawl out.json");
}

TEST(a_crawl_killed_at_its_birth_can_be_resumed_or_begun_again) {
    Site *site = SITE({"*", "<p>x", .gated = true});
    const char *urls = Site_url(site, "/[1-3]");
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int kill = 0; kill < EARLY_KILLS; kill++) {
        const char *name = Lab_text("%d.crawl", kill);
        Site_close_gate(site);
        Process *crawl = START(urls, "--db", name);
        wait_until(strstr(Lab_text(" %s", Lab_list(".")), Lab_text(" %s", name)));
        pause_at_random(random, (kill + 1) * MILLISECOND);
        assert_exits(Process_signal(crawl, SIGKILL), -SIGKILL);
        Site_open_gate(site);
        Process *resumed = START("resume", name);
        if (Process_wait(resumed) != 0) {
            assert_exits(resumed, 2);
            if (strstr(resumed->err, "remove it and start again"))
                assert_int_equal(remove(name), 0);
            RUN(0, urls, "--db", name);
        }
        assert_string_equal(Records_paths(CRAWL("resume", name)), "/1 /2 /3");
    }
}

TEST(a_list_from_stdin_outlives_a_kill) {
    Site *site = SITE({"*", "<p>x", .gated = true});
    const char *url = Site_url(site, "");
    ProcessOptions list = {.input = Lab_text("%s/a\n%s/b\n%s/c\n", url, url, url)};
    Process *crawl = START_WITH(&list, "-i", "-", "-c", "1", "--db", "c.crawl");
    wait_until(Site_count(site, "*") == 1);
    assert_exits(Process_signal(crawl, SIGKILL), -SIGKILL);
    Site_open_gate(site);
    assert_string_equal(Records_paths(CRAWL("resume", "c.crawl")), "/a /b /c");
}
