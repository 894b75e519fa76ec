// Real workers sharing one crawl through a real PostgreSQL.
#include "support/postgres.h"
#include "support/process.h"
#include "support/site.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { HOSTS = 30, WORKERS = 3, LINKS_AHEAD = 12, MOVED_EVERY = 10 };
#define DELAY (400 * MILLISECOND)

// Each host is a chain of pages, each of which also links to the next host's page of that number.
// The chains grow until the test has done its harm, so the crawl cannot end early.
typedef struct {
    Site *_Atomic sites[HOSTS]; // their threads are running before these are set
    const char *_Atomic origins[HOSTS];
    atomic_int highest; // page that has been asked for
    atomic_int last;    // page; 0 until it is decided
} Web;

static TestPostgres *server;

static void free_server(void) {
    TestPostgres_free(server);
}

static const char *database(void) {
    if (!server) {
        server = TestPostgres_new();
        atexit(free_server);
    }
    return Lab_text("postgres://postgres:hush@%s", strchr(TestPostgres_url(server), '@') + 1);
}

// -1 if the query fails, as it does before the crawl is there.
static int64_t number(const char *sql) {
    g_autofree char *rows = TestPostgres_query(server, sql);
    return rows ? g_ascii_strtoll(rows, NULL, 10) : -1;
}

static const char *next_origin(const Web *web, const Site *site) {
    int host = 0;
    while (web->sites[host] != site)
        host++;
    return web->origins[(host + 1) % HOSTS];
}

static void serve_page(SiteCall *call) {
    Web *web = call->context;
    int page = (int)g_ascii_strtoll(call->request->target + strlen("/p/"), NULL, 10);
    for (int seen = web->highest; seen < page;)
        atomic_compare_exchange_weak(&web->highest, &seen, page);
    int last = web->last;
    g_autoptr(GString) links = g_string_new("");
    for (int ahead = page + 1; ahead <= page + LINKS_AHEAD && (!last || ahead <= last); ahead++)
        g_string_append_printf(links, "<a href=/p/%d></a>", ahead);
    if (page % MOVED_EVERY == 0)
        g_string_append_printf(links, "<a href=/moved/%d></a>", page);
    SiteCall_html(call, "%s<a href=%s/p/%d></a>", links->str, next_origin(web, call->site), page);
}

static void serve_redirect(SiteCall *call) {
    g_autofree char *location =
        g_strdup_printf("Location: %s/arrived%s\r\n", next_origin(call->context, call->site),
                        call->request->target);
    SiteCall_reply(call, &(SiteRoute){.status = 302, .headers = location});
}

static Web *start_web(void) {
    Web *web = Lab_keep(g_new0(Web, 1), g_free);
    g_autoptr(GString) list = g_string_new("");
    for (int i = 0; i < HOSTS; i++) {
        web->sites[i] = SITE({"/p/*", .handler = serve_page, .context = web},
                             {"/moved/*", .handler = serve_redirect, .context = web},
                             {"/arrived/*", "<title>Arrived</title>"});
        web->origins[i] = Site_url(web->sites[i], "");
        g_string_append_printf(list, "%s/p/1\n", web->origins[i]);
    }
    Lab_write("urls.txt", list->str);
    return web;
}

static int64_t hosts_of(const Process *worker) {
    return number(Lab_text("SELECT count(*) FROM crawltop.hosts h JOIN crawltop.workers w"
                           " ON w.id = h.worker WHERE w.name LIKE '%%:%d'",
                           (int)worker->pid));
}

static int64_t records(void) {
    return number("SELECT count(*) FROM crawltop.records");
}

static void await_progress(void) {
    int64_t before = records();
    wait_until(records() > before + HOSTS);
}

// Arrival times wobble on a busy machine, so this looks at runs of requests and allows for one
// more. Two workers on one host would double the rate.
static void assert_limit_held(Site *site, Micros until) {
    enum { RUN_LENGTH = 6 };
    for (size_t i = RUN_LENGTH; i < Site_count(site, NULL); i++) {
        if (Site_request(site, NULL, i)->at > until)
            break;
        Micros span =
            Site_request(site, NULL, i)->at - Site_request(site, NULL, i - RUN_LENGTH)->at;
        assert_in_range(span, (RUN_LENGTH - 2) * DELAY, INT64_MAX);
    }
}

static void assert_one_record_each(const Web *web, const cJSON *all) {
    int moved = web->last / MOVED_EVERY;
    assert_int_equal(cJSON_GetArraySize(all), HOSTS * (web->last + moved));
    assert_int_equal(Records_count(all, "outcome", "'ok'"), cJSON_GetArraySize(all));
    assert_int_equal(Records_count(all, "title", "'Arrived'"), HOSTS * moved);
    for (int i = 0; i < HOSTS; i++)
        for (int page = 1; page <= web->last; page++)
            assert_json(Records_find(all, Lab_text("%s/p/%d", web->origins[i], page)), "depth",
                        Lab_text("%d", (page + LINKS_AHEAD - 2) / LINKS_AHEAD));
}

TEST(three_workers_survive_a_kill_a_freeze_and_a_restart) {
    const char *url = database();
    Web *web = start_web();
    Process *killed =
        START("-i", "urls.txt", "-d", "inf", "--delay", "400ms", "--ignore-robots", "--db", url);
    wait_until(records() > 0);
    Process *frozen = START("resume", url), *steady = START("resume", url);
    wait_until(hosts_of(frozen) == HOSTS / WORKERS && hosts_of(steady) == HOSTS / WORKERS);

    TestPostgres_restart(server);
    await_progress();

    Micros harmed_at = g_get_monotonic_time();
    Process_signal(killed, SIGKILL);
    Process_signal(frozen, SIGSTOP);
    wait_until(hosts_of(steady) == HOSTS);
    assert_in_range(g_get_monotonic_time() - harmed_at, 0, 30 * SECOND);
    await_progress();
    Process_signal(frozen, SIGCONT);
    wait_until(hosts_of(frozen) > 0);
    await_progress();
    await_progress();

    // Beyond every link that has been served, or may be on its way.
    web->last = web->highest + LINKS_AHEAD + 2;
    Micros limited_until = g_get_monotonic_time();
    RUN(0, "ctl", url, "set", "delay", "0");
    assert_exits(frozen, 0);
    assert_exits(steady, 0);
    assert_one_record_each(web, Records_parse_lines(RUN(0, "export", url)->out));
    for (int i = 0; i < HOSTS; i++)
        assert_limit_held(web->sites[i], limited_until);
    assert_null(strstr(Lab_text("%s%s%s", Process_err(killed), frozen->err, steady->err), "hush"));
}

TEST(commands_reach_every_worker) {
    const char *url = database();
    Site *sites[] = {SITE({"*", "<p>x", .gated = true}), SITE({"*", "<p>x", .gated = true})};
    Process *first = START(Site_url(sites[0], "/[1-900]"), "--db", url, "--name", "steered");
    wait_until(Site_active(sites[0]) > 0);
    Process *second = START("resume", url, "--name", "steered");
    wait_until(number("SELECT count(snapshot) FROM steered.workers") == 2);
    RUN(0, "ctl", url, "--name", "steered", "add", Site_url(sites[1], "/"));
    wait_until(Site_active(sites[1]) == 1);
    Site_open_gate(sites[0]);
    Site_open_gate(sites[1]);
    RUN(0, "ctl", url, "--name", "steered", "stop");
    assert_exits(first, 130);
    assert_exits(second, 130);
    assert_int_equal(Site_count(sites[1], "/"), 1);
    assert_int_equal(number("SELECT count(*) FROM steered.workers"), 0);
}
