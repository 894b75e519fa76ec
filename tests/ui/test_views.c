// The text and colours of every view and layout, over the scripted crawl of stage/shop.c.
#include "screen.h"

static void check_live(Screen *screen) {
    assert_shows(screen, "^ 1 Live 2 Hosts 3 Errors 17 4 Results 5 Log .*RUNNING 00:02:41 $",
                 "Pages 4,725 ok 15 failed 3,120 queued Slots 7/16 \\[■{7}·{9}\\]",
                 "31.2.*1.8 MB/s", "In flight 7 [─┴]+ ■ DNS ■ connect ■ TLS ■ wait ■ download",
                 "^▌wait 8.2s! .*■+ - .*shop.example.com/search\\?q=lamp&page=14",
                 "download 1.9s .* 1.4M .*docs.example.com/.*….*/all-in-one.html",
                 "12 HTTP 404 not found docs.example.com 0",
                 "4 Timeout no first byte shop.example.com 1",
                 "1 HTTP 429 rate limited api.example.net 1",
                 "Skipped, not errors: 212 robots.txt, 1,904 out of scope",
                 "^ p pause \\+/- slots .* \\? help q quit $");
    assert_look(screen, "1 Live", "16 39 bold");
    assert_look(screen, "Hosts", "252 235");
    assert_look(screen, "RUNNING", "16 78 bold");
    assert_look(screen, "15 failed", "203 -");
    assert_look(screen, "8.2s!", "203 238");
    assert_look(screen, "TLS 190ms", "205 -");
    assert_look(screen, "■{7}·", "141 -");
}

static void check_hosts(Screen *screen) {
    Screen_type(screen, "2jjj");
    assert_shows(
        screen, "Idle 9: queue held by host cap 70%, crawl-delay 20%, backoff 9%, robots.txt 1%",
        "docs.example.com host cap 2/2 1,310 .*2,610 12 .*18.4 .*190ms \n shop.example.com",
        "^▌api.example.net backoff 18s 0/4 281",
        "Waiting The server sent 429 with Retry-After: 30. Next request in 18s.",
        "Pace cap 4, rate 2.0/s \\(slowed by 429 or 503\\)", "Next /v2/items\\?page=117",
        "Status 2xx 112 3xx 4 4xx 12 5xx 0", "Median DNS 9ms connect 21ms TLS 44ms",
        "Reuse 124 of 128 requests", "last 60s", "^ Space hold \\[ \\] cap < > rate x drop");
    assert_look(screen, "2 Hosts", "16 39 bold");
    assert_look(screen, "backoff 18s", "214 238");
}

static void check_errors(Screen *screen) {
    Screen_type(screen, "3");
    assert_shows(screen, "^▌ 12 HTTP 404 not found docs.example.com 0 12 2m ago",
                 "All 12 listed are under docs.example.com/old/ ");
    Screen_type(screen, "j");
    assert_shows(screen, "^▌ 4 Timeout no first byte shop.example.com 1 3 6s ago",
                 "What connected, but the server sent nothing for 10s",
                 "Common All 4 listed are under shop.example.com/search\\?", "Try Raise timeout",
                 "2/3 retry in 2.0s shop.example.com/search\\?q=desk",
                 "3 gave up shop.example.com/search\\?q=3", "^ r retry x exclude");
    assert_look(screen, "HTTP 404", "214 -");
    assert_look(screen, "Timeout", "203 238");
}

static void check_results(Screen *screen) {
    Screen_type(screen, "4");
    assert_shows(screen, "filled: name 100% price 80%", "PAGE name price TITLE",
                 "^▌/p/lamp-40 Lamp 40 MISSING", "^ /p/lamp-39 Lamp 39 49.5 Lamp 39 \\| Shop",
                 "\\d+ more below");
    assert_look(screen, "MISSING", "214 238");
    assert_look(screen, "100%", "78 -");
}

static void check_playground(Screen *screen) {
    Screen_type(screen, "jnspan[itemprop=sku]");
    assert_shows(screen, "^▌/p/lamp-39 .* L-39", "/p/lamp-40 .* MISSING",
                 "CSS span\\[itemprop=sku\\] 1 match,", "XPath .*@itemprop",
                 "Take text, first match", "30 of 40 pages match; 10 none; 0 several",
                 "^ \\* <span itemprop=\"sku\">L-39</span>", "No match on 10", "│ /p/lamp-36",
                 "^ Enter keep .* F1 help \\^C quit");
    assert_look(screen, "<span itemprop", "16 221");
    Screen_type(screen, ESC);
    assert_hides(screen, "Playground");
}

static void check_log(Screen *screen) {
    Screen_type(screen, "5");
    assert_shows(screen, "^▌03:00:00 error api.example.net is held",
                 "02:00:00 warning connected, but .*/search\\?q=0",
                 "01:00:00 info the crawl began");
    assert_look(screen, "warning", "214 -");
}

static void check_pages(Screen *screen) {
    Screen_type(screen, "1jj" ENTER);
    assert_shows(screen, "URL https://blog.example.org/2024/05/release-notes",
                 "in flight new connection, downloading, times out in 9.4s",
                 "Redirects 302 https://shop.example.com/moved", "Attempt 1 of 3",
                 "DNS 12ms connect 48ms TLS 96ms wait 420ms download 64ms",
                 "^ Host: shop.example.com $", "^ Server: �\\[2Jshop $");
    assert_look(screen, "connect 48ms", "69 -");
    Screen_type(screen, "o");
    assert_shows(screen, "concurrency auto", "--depth N");
    Screen_type(screen, "/cookie" ENTER);
    assert_shows(screen, "^▌cookie \\(secret\\)");
    Screen_type(screen, "?");
    assert_shows(screen, "Anywhere", "q \\^C save and quit", "p pause or resume");
    assert_look(screen, "q \\^C", "39 - bold");
}

static void check_every_view(Screen *screen) {
    check_live(screen);
    check_hosts(screen);
    check_errors(screen);
    check_results(screen);
    check_playground(screen);
    check_log(screen);
    check_pages(screen);
    Screen_type(screen, "\x03");
    assert_int_equal(Screen_wait_for_end(screen), 0);
    assert_true(Screen_is_restored(screen));
}

TEST(standard_layout) {
    Screen *screen = STAGE(STANDARD, "shop");
    assert_shows(screen, "^ Rate 31.2/s 1.8 MB/s 45s [▁-█]{45} $",
                 "^ Idle 9: queue held by host cap 70%", "^ PHASE AGE▾ TIMELINE SIZE URL");
    check_every_view(screen);
}

TEST(wide_layout) {
    Screen *screen = STAGE(WIDE, "shop");
    assert_shows(
        screen, "shop.crawl RUNNING", "Throughput 31.2 pages/s.*last 60s ─┬─ Why 9 slots are idle",
        "^ 40 .*│ host cap ■+ 2,184 2 hosts at their cap", "^ err ▴.*More slots will not help",
        "download 640ms 12ms 48ms 96ms 420ms 64ms ■+ 38K 1/3 blog",
        "Selected: reused connection, no first byte yet, times out in 1.8s. Depth 3",
        "Hosts 5 ─+┬─ Errors 17, by cause", "Just finished ─+┴─+ 4,952 records saved",
        "200 181ms 12K docs.example.com/guide/cookies Cookies 31 links", "301 88ms .* -> /guide/",
        "/p/lamp-10 name Lamp 10 price MISSING");
    check_every_view(screen);
}

TEST(smaller_layouts) {
    Screen *screen = STAGE(({60, 14}), "shop");
    assert_shows(screen, "^ PHASE AGE▾ URL $", "^ DNS 60ms wiki");
    assert_hides(screen, "by cause");
    Screen_resize(screen, 40, 8);
    assert_shows(
        screen,
        "^ RUNNING 00:02:41 \n 4,725 ok 15 failed 3,120 queued \n 31.2/s [▁-█]+ \n Slots 7/16 .*\n"
        " Idle 9: host cap 70%.*\n Top error: HTTP 404 x12 \n Oldest: 8.2s wait shop.*\n p pause \\+/- slots \\? help q quit $");
    Screen_resize(screen, 30, 1);
    assert_shows(screen, "^ RUNNING 7/16 4,725 ok");
}

TEST(every_view_fits_every_size) {
    static const char *const VIEWS[] = {"1", "2", "3\t", "4", "5", "1\r", "1o", "1?", "4nh1"};
    Screen *screen = STAGE(STANDARD, "workers");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(VIEWS); i++) {
        Screen_type(screen, VIEWS[i]);
        for (int round = 0; round < 8; round++) {
            size_t drawn = strlen(Screen_output(screen));
            int most = round % 2 ? 3 : 1;
            Screen_resize(screen, round ? g_rand_int_range(random, 2, 70 * most) : 1,
                          round ? g_rand_int_range(random, 1, 16 * most) : 1);
            Screen_type(screen, "\x0c");
            wait_until(strlen(Screen_output(screen)) > drawn);
        }
        Screen_resize(screen, 80, 24);
        assert_shows(screen, "\\A 1 Live 2 Hosts 3 Errors 17 4 Results 5 Log .*RUNNING 00:02:41 $");
    }
}

TEST(each_worker_is_shown) {
    Screen *screen = STAGE(WIDE, "workers");
    const char *alpha = "alpha:311 RUNNING 5/8 ■+ 3 22.4", *beta = "beta:87 PAUSED 2/8 ■+ 2 8.8";
    assert_shows(screen, "2 workers", alpha, beta);
    Screen_resize(screen, 80, 24);
    Screen_type(screen, "2");
    assert_shows(screen, "2 Hosts", "Workers 2", alpha, beta, "Waiting");
}

TEST(thousands_of_requests_and_a_known_total) {
    Screen *screen = STAGE(STANDARD, "crowd");
    assert_shows(screen, "Slots 5000/5000 \\[■{16}\\]", "Done ■+ 84% of 20,000 99s left",
                 "All busy: 100% wait for the server", "4991 more below");
    Screen_type(screen, "G");
    assert_shows(screen, "^▌wait 45ms .*host4999.example.com", "4991 more above");
}

TEST(results_hold_the_newest_until_sorted) {
    Screen *screen = STAGE(STANDARD, "shop", "max-pages=1200");
    Screen_type(screen, "4");
    assert_shows(screen, "newest 500", "^▌/p/lamp-1200 ");
    Screen_type(screen, "sss");
    assert_shows(screen, "price▴", "^▌/p/lamp-1 Lamp 1 11.5");
    Screen_type(screen, "S");
    assert_shows(screen, "price▾", "^▌/p/lamp-1199 ");
    Screen_type(screen, "/LAMP 77" ENTER);
    assert_shows(screen, "11 found /LAMP 77", "^▌/p/lamp-779 ");
}
