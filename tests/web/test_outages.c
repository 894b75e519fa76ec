// Outages, bans and expired logins: the queue must outlast them, and real failures must stand.
#include "web.h"

#include <stdatomic.h>
#include <unistd.h>

enum { GOOD_ANSWERS = 5 };

// A site that answers a few requests well, and the rest badly until it is mended.
typedef struct {
    SiteRoute bad; // with `location`, a redirect to that and the target's number
    const char *location;
    atomic_int good_left;
    atomic_bool mended;
} Spell;

static void answer_under_spell(SiteCall *call) {
    Spell *spell = call->context;
    const char *cookie = SiteRequest_header(call->request, "Cookie");
    if (atomic_fetch_sub(&spell->good_left, 1) > 0 || spell->mended ||
        g_strcmp0(cookie, "s=new") == 0) {
        SiteCall_html(call, "<h1>inside</h1>");
        return;
    }
    SiteRoute bad = spell->bad;
    g_autofree char *header =
        spell->location ? g_strdup_printf("Location: %s%u\r\n", spell->location, Web_number(call))
                        : NULL;
    if (header)
        bad.headers = header;
    if (SiteCall_await_gate(call))
        SiteCall_reply(call, &bad);
}

static Spell *new_spell(SiteRoute bad) {
    Spell *spell = Lab_keep(g_new0(Spell, 1), g_free);
    spell->bad = bad;
    spell->good_left = GOOD_ANSWERS;
    return spell;
}

static Site *site_under(Spell *spell) {
    return SITE({"/login*", "<form></form>"},
                {"*", .handler = answer_under_spell, .context = spell});
}

// With one slot, no good answer can overtake a bad one.
#define PATIENT                                                                                    \
    "--db", "c.crawl", "-o", "out.json", "--rate", "0", "-c", "1", "--retry-wait", "20ms"

// Lets the bad answers out once the good ones have counted.
static Process *fall_under_spell(Site *site, Process *crawl) {
    wait_until(Records_number(Web_status("c.crawl"), "ok") == GOOD_ANSWERS);
    Site_open_gate(site);
    return crawl;
}

#define START_ON(site, path, ...)                                                                  \
    fall_under_spell(site, START(Site_url(site, path), "-f", "h=h1", __VA_ARGS__))
#define GIVE_UP_ON(site, path, ...)                                                                \
    assert_exits(START_ON(site, path, "--give-up", "100ms", __VA_ARGS__), 1)

static void assert_whole(size_t count) {
    cJSON *records = Records_read("out.json");
    assert_all_ok(records, count);
    for (const cJSON *record = records->child; record; record = record->next)
        assert_json(record, "data.h", "'inside'");
}

static void outlast(SiteRoute bad, const char *option, const char *value) {
    Spell *spell = new_spell(bad);
    Site *site = site_under(spell);
    Process *crawl = START_ON(site, "/[1-40]", PATIENT, option, value);
    wait_until(Web_is_held_by("c.crawl", "outage"));
    assert_json(Web_status("c.crawl"), "ok failed", "[5, 0]");
    if (!bad.headers && !bad.body) // the others are tried on a longer queue, below
        assert_int_equal(Site_count(site, "/40"), 0);
    spell->mended = true;
    assert_exits(crawl, 0);
    assert_whole(40);
    for (const cJSON *record = Records_read("out.json")->child; record; record = record->next)
        assert_json(record, "attempts", "1");
}

TEST(a_ban_is_outlasted) {
    outlast((SiteRoute){.status = 403}, ONCE);
}

TEST(server_errors_are_outlasted) {
    outlast((SiteRoute){.status = 502}, "--retries", "1");
}

TEST(dropped_connections_are_outlasted) {
    outlast((SiteRoute){.raw = ""}, ONCE);
}

TEST(a_block_page_is_outlasted) {
    outlast((SiteRoute){.body = "<p>Are you human?"}, "--require", "h1");
}

// The slot goes on to other URLs while a redirect is looked up or a page is read, but not far.
TEST(what_is_judged_later_still_spares_the_queue) {
    const SiteRoute bad[] = {{.body = "<p>Are you human?"}, REDIRECT(NULL, 302, "/login")};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        Site *site = site_under(new_spell(bad[i]));
        Process *crawl = START_ON(site, "/[1-5000]", PATIENT, "--require", "h1");
        wait_until(Web_is_held_by("c.crawl", "outage"));
        assert_json(Web_status("c.crawl"), "ok failed", "[5, 0]");
        assert_int_equal(Site_count(site, "/2500"), 0);
        assert_exits(Process_signal(crawl, SIGTERM), 143);
        assert_int_equal(unlink("c.crawl"), 0);
    }
}

TEST(a_login_page_is_the_same_page_whatever_its_query) {
    Spell *spell = new_spell((SiteRoute){.status = 302});
    spell->location = "/login?next=/";
    Site *site = site_under(spell);
    GIVE_UP_ON(site, "/[1-40]", PATIENT);
    assert_whole(5);
}

TEST(a_stopped_server_loses_no_url) {
    Site *site = SITE({"/1", PAGE}, {"*", PAGE, .gated = true}), *other = SITE({"*", PAGE});
    Process *crawl = START(Site_url(site, "/[1-60]"), Site_url(other, "/[1-20]"), "--db", "c.crawl",
                           "-o", "out.json", "--rate", "0", ONCE, QUICK_RETRIES);
    wait_until(Site_active(site) >= 6 && Records_number(Web_status("c.crawl"), "ok") == 21);
    Site_stop(site);
    wait_until(Web_is_held_by("c.crawl", "outage"));
    Site_open_gate(site);
    Site_restart(site);
    assert_exits(crawl, 0);
    assert_all_ok(Records_read("out.json"), 80);
}

TEST(an_outage_among_the_last_urls_is_noticed) {
    Spell *spell = new_spell((SiteRoute){.raw = ""});
    Site *site = site_under(spell);
    Process *crawl = GIVE_UP_ON(site, "/[1-8]", PATIENT, ONCE);
    assert_contains(crawl->err, "resume");
    assert_whole(5);
    spell->mended = true;
    RUN(0, "resume", "c.crawl", "-o", "out.json");
    assert_whole(8);
}

TEST(a_resumed_crawl_probes_with_what_worked_before) {
    Site *site = site_under(new_spell((SiteRoute){.status = 403}));
    GIVE_UP_ON(site, "/[1-40]", PATIENT);
    RUN(1, "resume", "c.crawl", "-o", "out.json");
    assert_whole(5);
}

TEST(a_server_that_is_down_at_resume_fails_no_url) {
    Site *site = site_under(new_spell((SiteRoute){.raw = ""}));
    GIVE_UP_ON(site, "/[1-40]", PATIENT, ONCE);
    Site_stop(site);
    RUN(1, "resume", "c.crawl", "-o", "out.json");
    assert_whole(5);
}

TEST(a_new_cookie_is_tried_at_once) {
    Site *site = site_under(new_spell((SiteRoute){.status = 401}));
    Process *crawl = START_ON(site, "/[1-40]", "--db", "c.crawl", "-o", "out.json", "--rate", "0",
                              "-c", "1", "--retry-wait", "30s", "-b", "s=old", "--give-up", "25s");
    wait_until(Web_is_held_by("c.crawl", "outage"));
    RUN(0, "ctl", "c.crawl", "set", "cookie", "s=new");
    assert_exits(crawl, 0);
    assert_whole(40);
}

TEST(real_failures_stand_and_the_probe_changes_no_record) {
    Site *site = SITE({"/good", "<title>first</title>", .times = 1},
                      {"/good", "<title>again</title>"}, {"*", .status = 500});
    cJSON *records = CRAWL(Site_url(site, "/good"), Site_url(site, "/[1-25]"), "-c", "1", ONCE);
    assert_int_equal(Records_count(records, "status", "500"), 25);
    assert_true(Site_count(site, "/good") > 1);
    assert_json(Records_find(records, "/good"), "title attempts", "['first', 1]");
}

TEST(dead_links_are_no_outage) {
    Site *site = SITE({"/good", PAGE});
    cJSON *records = CRAWL(Site_url(site, "/good"), Site_url(site, "/[1-25]"), "-c", "1");
    assert_int_equal(Records_count(records, "status", "404"), 25);
    assert_int_equal(Site_count(site, "/good"), 1);
}

TEST(a_host_that_never_worked_is_not_waited_for) {
    Site *site = SITE({"*", .status = 403});
    assert_int_equal(Records_count(CRAWL_EXITING(3, Site_url(site, "/[1-25]")), "status", "403"),
                     25);
}

TEST(many_pages_that_really_moved_to_one_stand) {
    Site *site = SITE({"/good", PAGE}, {"/home", PAGE}, REDIRECT("*", 301, "/home"));
    assert_all_ok(CRAWL(Site_url(site, "/good"), Site_url(site, "/[1-25]"), "-c", "1"), 26);
}

TEST(an_outage_repeats_no_post) {
    Site *site = site_under(new_spell((SiteRoute){.status = 500}));
    GIVE_UP_ON(site, "/[1-40]", PATIENT, "--data", "a=1");
    g_autoptr(GHashTable) posted = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < Site_count(site, "*"); i++) {
        const SiteRequest *request = Site_request(site, "*", i);
        if (strcmp(request->method, "POST") == 0)
            assert_true(g_hash_table_add(posted, request->target));
    }
    assert_true(Records_count(Records_read("out.json"), "status", "500") >= 10);
}

TEST(losing_the_network_burns_no_host) {
    enum { HOSTS = 30 };
    Site *first = SITE({"*", PAGE}), *gate = SITE({"*", PAGE, .gated = true}), *rest[HOSTS];
    const char *list = Lab_text("%s\n%s\n", Site_url(first, "/"), Site_url(gate, "/"));
    for (int i = 0; i < HOSTS; i++) {
        Site_stop(rest[i] = SITE({"*", PAGE}));
        list = Lab_text("%s%s\n", list, Site_url(rest[i], "/"));
    }
    Process *crawl = START("-i", Lab_write("urls.txt", list), PATIENT, ONCE, "--ignore-robots");
    wait_until(Site_active(gate) && Records_number(Web_status("c.crawl"), "ok") == 1);
    Site_stop(first);
    Site_stop(gate);
    wait_until(Web_is_held_by("c.crawl", "outage"));
    // A network comes back for all hosts at once.
    RUN(0, "ctl", "c.crawl", "pause");
    for (int i = 0; i < HOSTS; i++)
        Site_restart(rest[i]);
    Site_open_gate(gate);
    Site_restart(gate);
    Site_restart(first);
    RUN(0, "ctl", "c.crawl", "resume");
    assert_exits(crawl, 0);
    assert_all_ok(Records_read("out.json"), HOSTS + 2);
}

TEST(a_ban_just_before_max_pages_is_not_counted) {
    Spell *spell = new_spell((SiteRoute){.status = 403});
    Site *site = site_under(spell);
    Process *crawl = START_ON(site, "/[1-40]", PATIENT, "--max-pages", "20");
    wait_until(Web_is_held_by("c.crawl", "outage"));
    spell->mended = true;
    assert_exits(crawl, 0);
    assert_whole(20);
}

TEST(a_crawl_killed_during_a_ban_blames_no_url) {
    Spell *spell = new_spell((SiteRoute){.status = 403});
    Site *site = site_under(spell);
    Process *crawl = START_ON(site, "/[1-40]", PATIENT);
    wait_until(Web_is_held_by("c.crawl", "outage"));
    Process_wait(Process_signal(crawl, SIGKILL));
    spell->mended = true;
    RUN(0, "resume", "c.crawl", "-o", "out.json");
    assert_whole(40);
}

TEST(redirects_to_a_login_page_are_outlasted) {
    outlast((SiteRoute)REDIRECT(NULL, 302, "/login"), ONCE);
}

TEST(a_sign_on_page_elsewhere_with_a_fresh_token_each_time_is_one_page) {
    Spell *spell = new_spell((SiteRoute){.status = 302});
    spell->location = Site_url(SITE({"*", "<form></form>"}), "/authorize?state=");
    Site *site = site_under(spell);
    GIVE_UP_ON(site, "/[1-40]", PATIENT);
    assert_whole(5);
}

TEST(a_ban_counts_while_the_good_answer_is_still_being_read) {
    GString *page = g_string_new("<h1>inside</h1>");
    while (page->len < 4 << 20)
        g_string_append(page, "<p>slow to parse");
    SiteRoute good = Web_file("/1", NULL, NULL, page);
    good.times = 1;
    Site *site = SITE(good, {"*", .status = 403});
    RUN(1, Site_url(site, "/[1-40]"), "-f", "h=h1", PATIENT, "--give-up", "100ms");
    assert_whole(1);
}
