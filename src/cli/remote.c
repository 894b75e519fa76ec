// The commands that reach a crawl in another process.
#include "cli/commands.h"

#include "base/error.h"
#include "cli/console.h"
#include "cli/signals.h"
#include "cli/stored.h"
#include "ui/dashboard.h"

#include <stdio.h>

static bool print_status(Remote *crawl, GError **error) {
    g_autoptr(Snapshot) snapshot = crawl->snapshot(crawl, &(SnapshotQuery){0}, error);
    if (!snapshot)
        return false;
    g_autofree char *json = Snapshot_status_json(snapshot);
    puts(json);
    return true;
}

static bool send_words(Remote *crawl, const GPtrArray *words, GError **error) {
    Command command;
    g_autofree char *reply = NULL;
    if (!Command_parse(&command, (const char *const *)words->pdata, words->len, error) ||
        !crawl->send(crawl, &command, &reply, error))
        return false;
    if (reply)
        Console_say("%s", reply);
    return true;
}

int Command_ctl(const Arguments *arguments) {
    g_autoptr(GError) error = NULL;
    StorePlace place = Stored_place(arguments->settings);
    Remote *crawl = Remote_open(&place, &error);
    if (!crawl)
        return Command_fail(error);
    const GPtrArray *words = arguments->words;
    bool is_status = words->len == 1 && g_str_equal(words->pdata[0], "status");
    bool done = is_status ? print_status(crawl, &error) : send_words(crawl, words, &error);
    crawl->close(crawl);
    return done ? EXIT_DONE : Command_fail(error);
}

static void dismiss(void *dashboard) {
    Dashboard_dismiss(dashboard);
}

static bool visit(Remote *crawl, const Settings *settings, GError **error) {
    if (!Dashboard_is_possible())
        return Error_set(error, ERROR_USAGE,
                         "open needs a terminal; scripts can use `ctl CRAWL status` and `export`");
    Dashboard *dashboard = Dashboard_new(settings, error);
    if (!dashboard)
        return false;
    Signals_handle(dismiss, dashboard);
    Dashboard_run(dashboard, &(DashboardTarget){crawl, Stored_place(settings), .visiting = true});
    Signals_handle(NULL, NULL);
    Dashboard_free(dashboard);
    return true;
}

int Command_open(const Arguments *arguments) {
    g_autoptr(GError) error = NULL;
    StorePlace place = Stored_place(arguments->settings);
    Remote *crawl = Remote_open(&place, &error);
    if (!crawl)
        return Command_fail(error);
    bool visited = visit(crawl, arguments->settings, &error);
    crawl->close(crawl);
    if (!visited)
        return Command_fail(error);
    return Signals_first() ? EXIT_SIGNALLED + Signals_first() : EXIT_DONE;
}
