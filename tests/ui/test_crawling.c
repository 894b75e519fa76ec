// The dashboard in crawltop itself, over real crawls, and under odd conditions.
#include "screen.h"

#include "support/site.h"

#include <signal.h>

#define PRODUCT "<title>Lamp</title><h1>Desk lamp</h1><i id=sku>DL-204</i>"

static void check_a_real_crawl(const ScreenOptions *size) {
    Site *site = SITE(
        {"/", "<title>Home</title><a href=/p>p</a><a href=/gone>g</a><a href=/slow>s</a>"},
        {"/p", PRODUCT, .headers = "X-Shop: open\r\n"}, {"/slow", "<h1>Late</h1>", .gated = true});
    Screen *screen = Screen_start(size, WORDS(Site_url(site, "/"), "-c", "4", "-f", "name=h1"));
    assert_shows(screen, "RUNNING", "2 ok 1 failed 0 queued", "Slots 1/4", "^▌wait .*/slow",
                 "1 HTTP 404 .*127.0.0.1", "queue is empty");
    assert_look(screen, "RUNNING", "16 78 bold");
    assert_look(screen, "(?<=▌)wait", "179 238");
    Screen_type(screen, ENTER);
    assert_shows(screen, "in flight", "Depth 1", "Linked from http://127.0.0.1:\\d+/ ",
                 "Request headers");
    Site_open_gate(site);
    assert_shows(screen, "Outcome ok HTTP 200", "name Late", "FINISHED");
    assert_look(screen, "FINISHED", "16 81 bold");
    Screen_type(screen, "2");
    assert_shows(screen, "^▌127.0.0.1:\\d+ .* 3 1 ", "Status 2xx 3 ");
    assert_look(screen, "(?<=▌)127", "74 238");
    Screen_type(screen, "3");
    assert_shows(screen, "^▌ 1 HTTP 404", "1 final 127.0.0.1:\\d+/gone / ");
    assert_look(screen, "HTTP 404", "214 238");
    Screen_type(screen, "4");
    assert_shows(screen, "Records 3 .*filled: name 67%", "^▌/slow Late", "^ /p Desk lamp Lamp",
                 "^ / MISSING");
    assert_look(screen, "MISSING", "214 -");
    Screen_type(screen, "5");
    assert_shows(screen, "warning .*404.*/gone");
    assert_look(screen, "5 Log", "16 39 bold");
    Screen_type(screen, "q");
    assert_int_equal(Screen_wait_for_end(screen), 0);
    assert_true(Screen_is_restored(screen));
}

TEST(every_view_at_80_by_24) {
    check_a_real_crawl(&(ScreenOptions){80, 24});
}

TEST(every_view_at_130_by_36) {
    check_a_real_crawl(&(ScreenOptions){130, 36});
}

TEST(slots_pause_and_freeze) {
    Site *site = SITE({"*", "<p>x", .gated = true});
    Screen *screen = SCREEN(STANDARD, Site_url(site, "/[1-90]"), "-c", "2", "--rate", "0");
    assert_shows(screen, "Slots 2/2", "0% of 90");
    Screen_type(screen, "+++");
    assert_shows(screen, "Slots 5/5");
    Screen_type(screen, "pppf");
    assert_shows(screen, "FROZEN PAUSED", "p resume");
    Site_open_gate(site);
    wait_until(Site_active(site) == 0);
    Screen_type(screen, "t");
    assert_shows(screen, "Theme: ", "0 ok", "Slots 5/5");
    Screen_type(screen, "f");
    assert_shows(screen, "5 ok 0 failed 85 queued", "Slots 0/5", "Idle 5: paused");
    Screen_type(screen, "cmany" ENTER);
    assert_shows(screen, "concurrency.*many");
    Screen_type(screen, "\x03");
    assert_int_equal(Screen_wait_for_end(screen), 130);
    assert_int_equal(Site_count(site, "*"), 5);
}

TEST(cancel_retry_add_and_export) {
    Site *site = SITE({"/stuck", .gated = true, .times = 1}, {"/shy", .status = 403, .times = 1},
                      {"*", "<p>x"});
    Screen *screen = SCREEN(STANDARD, Site_url(site, "/{stuck,shy}"));
    assert_shows(screen, "1 failed", "^▌wait .*/stuck");
    Screen_type(screen, "xy");
    assert_shows(screen, "FINISHED", "2 failed", "R retries 2 failures");
    Screen_type(screen, "3/forbidden" ENTER);
    assert_shows(screen, "^▌ 1 HTTP 403", "/shy");
    Screen_type(screen, "r");
    assert_shows(screen, "1 ok 1 failed");
    Screen_type(screen, Lab_text("1Ra%s" ENTER, Site_url(site, "/more")));
    assert_shows(screen, "3 ok", "FINISHED");
    Screen_type(screen, "esaved.json" ENTER "q");
    assert_int_equal(Screen_wait_for_end(screen), 0);
    assert_int_equal(Records_count(Records_read("saved.json"), "outcome", "'ok'"), 3);
}

TEST(a_host_is_held_and_its_queue_excluded) {
    Site *site = SITE({"/bad/*", .status = 404, .times = 1}, {"*", "<p>x", .gated = true});
    Screen *screen =
        SCREEN(STANDARD, Site_url(site, "/{bad/1,bad/2,wait,bad/3,bad/4,bad/5,good}"), "-c", "1");
    assert_shows(screen, "2 failed", "^▌wait .*/wait");
    Screen_type(screen, "2");
    assert_shows(screen, "^▌127");
    Screen_type(screen, " ");
    assert_shows(screen, "^▌127.* on hold");
    Site_open_gate(site);
    Screen_type(screen, "3");
    assert_shows(screen, "1 ok", "All 2 listed are under .*/bad/");
    Screen_type(screen, "x" ENTER);
    assert_shows(screen, "Drop 3 queued URLs and exclude");
    Screen_type(screen, "y2");
    assert_shows(screen, "^▌127.* on hold");
    Screen_type(screen, " ");
    assert_shows(screen, "FINISHED");
    assert_string_equal(Site_targets(site), "/bad/1 /bad/2 /good /wait");
}

TEST(a_kept_field_reaches_stored_pages_and_the_job_file) {
    Site *site = SITE({"*", PRODUCT});
    Screen *screen = SCREEN(STANDARD, Site_url(site, "/[1-3]"), "-o", "out.json");
    assert_shows(screen, "FINISHED");
    Screen_type(screen, "4nsku=#sku");
    assert_shows(screen, "3 of 3 pages match");
    Screen_type(screen, ENTER);
    assert_shows(screen, "filled: sku 100%", "/1 DL-204", "/2 DL-204", "/3 DL-204");
    Screen_type(screen, "wshop.job" ENTER "q");
    assert_int_equal(Screen_wait_for_end(screen), 0);
    assert_int_equal(Site_count(site, "*"), 3);
    RUN(0, "--job", "shop.job", "-o", "again.json");
    assert_int_equal(Records_count(Records_read("again.json"), "data.sku", "'DL-204'"), 3);
}

TEST(items_get_a_row_each_and_numbers_keep_their_digits) {
    Site *site = SITE(
        {"/", "{\"items\": [{\"id\": 9007199254740993, \"tags\": [\"a\", \"b\"]}, {\"id\": 2}]}",
         .type = "application/json"});
    Screen *screen = SCREEN(STANDARD, Site_url(site, "/"), "--each", "$.items[*]", "-f", "id=$.id",
                            "-f", "tags[]=$.tags[*]");
    assert_shows(screen, "FINISHED");
    Screen_type(screen, "4");
    assert_shows(screen, "id 100% tags 50%", "^▌/ 9007199254740993 a, b", "^ / 2 MISSING");
    Screen_type(screen, ENTER);
    assert_shows(screen, "Item 2 ─+\n id 2 ");
}

TEST(open_steers_leaves_and_browses) {
    Site *site = SITE({"/1", PRODUCT}, {"*", "<p>x", .gated = true});
    Process *crawl = START(Site_url(site, "/[1-9]"), "-c", "2", "--db", "my c.crawl");
    wait_until(Site_count(site, "*") == 3);
    Screen *visitor = SCREEN(STANDARD, "open", "my c.crawl");
    assert_shows(visitor, "Slots 2/2", "q leave");
    Screen_type(visitor, "+q");
    assert_int_equal(Screen_wait_for_end(visitor), 0);
    wait_until(Site_active(site) == 3);
    assert_exits(Process_signal(crawl, SIGINT), 130);

    Screen *browser = SCREEN(STANDARD, "open", "my c.crawl");
    assert_shows(browser, "STOPPED", "1 ok 0 failed 8 queued", "crawltop resume 'my c.crawl'");
    assert_hides(browser, "p pause");
    Screen_type(browser, "4");
    assert_shows(browser, "^▌/1 Lamp");
    Screen_type(browser, ENTER "p");
    assert_shows(browser, "Outcome ok", "is not running");
}

TEST(a_servers_text_stays_text) {
    Site *site = SITE(
        {"/1", "<title>中文\x1b]0;changed\x07\x1b[2J\xe2\x80\xae!\xe2\x80\xac e\xcc\x81 \xc2\x9b"
               "31m</title>"},
        {"/2", Lab_text("<title>a%s</title>",
                        "中文中文中文中文中文中文中文中文中文中文中文中文中文中文中文中文")});
    Screen *screen = SCREEN(STANDARD, Site_url(site, "/[1-2]"));
    assert_shows(screen, "FINISHED");
    Screen_type(screen, "4");
    assert_shows(screen, "/1 中文�\\]0;changed��\\[2J�!� e\xcc\x81 �31m .*s $",
                 "/2 a(中|文)+… +\\d+B +\\S+s $");
    const char *output = Screen_output(screen);
    assert_null(strstr(output, "\x1b]"));
    assert_null(strstr(output, "\xc2\x9b"));
}

static Screen *start_waiting_crawl(void) {
    Site *site = SITE({"*", "<p>x", .gated = true});
    Screen *screen = SCREEN(STANDARD, Site_url(site, "/"));
    assert_shows(screen, "Slots 1/");
    assert_false(Screen_is_restored(screen));
    return screen;
}

TEST(signals_leave_the_terminal_restored) {
    static const int SIGNALS[][2] = {{SIGTERM, 143}, {SIGINT, 130}, {SIGQUIT, -SIGQUIT}};
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNALS); i++) {
        Screen *screen = start_waiting_crawl();
        Process_signal(Screen_process(screen), SIGNALS[i][0]);
        assert_int_equal(Screen_wait_for_end(screen), SIGNALS[i][1]);
        assert_true(Screen_is_restored(screen));
    }
}

TEST(a_lost_terminal_is_noticed_without_a_signal) {
    Screen *screen = SCREEN(({.program = "sh"}), "-c", "trap '' HUP; exec \"$0\" shop", STAGE_PATH);
    assert_shows(screen, "RUNNING");
    Screen_hang_up(screen);
    assert_int_equal(Screen_wait_for_end(screen), 0);
}

TEST(ctrl_z_then_bg_and_fg) {
    Site *site = SITE({"*", "<p>x", .gated = true});
    Screen *screen = SCREEN(({.environment = WORDS("PS1=shell>"), .program = "sh"}), "-i");
    Screen_type(screen,
                Lab_text("'%s' '%s' -c 1" ENTER, CRAWLTOP_PROGRAM, Site_url(site, "/[1-3]")));
    assert_shows(screen, "Slots 1/1");
    Screen_type(screen, "\x1a");
    assert_shows(screen, "Stopped", "^shell> $");
    assert_true(Screen_is_restored(screen));
    Screen_type(screen, "bg" ENTER);
    Site_open_gate(site);
    wait_until(Site_count(site, "*") == 3);
    assert_true(Screen_is_restored(screen));
    Screen_type(screen, "fg; echo status $?" ENTER);
    assert_shows(screen, "FINISHED", "3 ok");
    Screen_type(screen, "q");
    assert_shows(screen, "status 0");
}

TEST(a_dumb_terminal_gets_plain_lines) {
    Site *site = SITE({"*", "<p>x"});
    Screen *screen = SCREEN(({.environment = WORDS("TERM=dumb")}), Site_url(site, "/"));
    assert_int_equal(Screen_wait_for_end(screen), 0);
    assert_null(strchr(Screen_output(screen), '\x1b'));
}

TEST(an_unknown_theme_is_refused_before_any_request) {
    Site *site = SITE({"*", "<p>x"});
    Screen *screen = SCREEN(WIDE, Site_url(site, "/"), "--theme", "plaid");
    assert_int_equal(Screen_wait_for_end(screen), 2);
    assert_shows(screen, "plaid.*default, dracula");
    assert_int_equal(Site_count(site, NULL), 0);
}
