#include "cli/run.h"

#include "base/format.h"
#include "base/thread.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/interim.h"
#include "cli/naming.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "cli/stored.h"
#include "cli/summary.h"
#include "cli/writing.h"
#include "monitor/metrics.h"
#include "ui/dashboard.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRESS_GAP (SECOND / 2)

typedef struct {
    Settings *settings;
    Engine *engine;
    Export *export;
    Dashboard *dashboard;
    Metrics *metrics;
    Store *store;
    ControlServer *control;
    Interim *interim;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool ended;
} Run;

static bool is_terminal(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISCHR(status.st_mode))
        return false;
    int descriptor = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    bool terminal = descriptor >= 0 && isatty(descriptor);
    if (descriptor >= 0)
        close(descriptor);
    return terminal;
}

// All that the user can get wrong is found here, before a file is made or a request sent.
static bool check(Run *run, GError **error) {
    const Settings *settings = run->settings;
    run->engine = Engine_new(settings, error);
    run->export = run->engine ? Export_open(settings, error) : NULL;
    if (!run->export)
        return false;
    bool logs_on_screen = settings->log && is_terminal(settings->log);
    if (Writing_uses_stdout(settings) || logs_on_screen)
        Console_share_terminal();
    bool screen_is_taken =
        logs_on_screen || (Writing_uses_stdout(settings) && isatty(STDOUT_FILENO));
    if (!settings->no_tui && !screen_is_taken && Dashboard_is_possible()) {
        run->dashboard = Dashboard_new(settings, error);
        if (!run->dashboard)
            return false;
    }
    run->metrics = settings->metrics ? Metrics_listen(settings->metrics, error) : NULL;
    Log_set_level(settings->log_level);
    return (run->metrics || !settings->metrics) &&
           (!settings->log || Log_open(settings->log, settings->log_format, error));
}

static void show_loading(const char *name, uint64_t urls, void *unused) {
    (void)unused;
    Console_progress("read %s URLs from %s", Format_count(urls).text, name);
}

// The main thread may be waiting for stdin. What it has read is stored, as for a kill.
static void stop_loading(void *settings) {
    g_autofree char *crawl = Summary_crawl_argument(settings);
    fprintf(stderr, "\nStopped before the first request\nTo go on:  crawltop resume %s\n", crawl);
    _exit(EXIT_SIGNALLED + Signals_first());
}

static GHashTable *read_facts(const StorePlace *place, GError **error) {
    g_autoptr(StoreReader) reader = StoreReader_open(place, error);
    return reader ? StoreReader_facts(reader, "", error) : NULL;
}

static void serve_control(Run *run, const StorePlace *place) {
    if (StorePlace_is_shared(place) || g_str_equal(place->path, ":memory:"))
        return;
    g_autoptr(GError) fault = NULL;
    run->control = ControlServer_start(place, Engine_remote(run->engine), &fault);
    if (!run->control)
        Log_write(LOG_WARNING, NULL, "ctl and open cannot reach this crawl: %s", fault->message);
}

static bool open_store(Run *run, EngineStart start, GError **error) {
    Settings *settings = run->settings;
    bool is_new = start.kind == START_NEW;
    start.place = Stored_place(settings);
    start.store = run->store =
        settings->db ? Store_open(&start.place, is_new ? STORE_CREATE : STORE_EXISTING, error)
                     : Naming_create_store(settings, error);
    if (!run->store)
        return false;
    start.place = Stored_place(settings);
    serve_control(run, &start.place);
    g_autoptr(GHashTable) facts = start.facts = is_new ? NULL : read_facts(&start.place, error);
    start.listener = (LoadListener){show_loading, Console_warn, NULL};
    Signals_handle(stop_loading, settings);
    bool prepared = (is_new || facts) && Engine_prepare(run->engine, &start, error);
    Console_end_progress();
    return prepared;
}

static void on_output_closed(const GError *why, void *context) {
    Engine_stop(((Run *)context)->engine, why);
}

static bool connect_others(Run *run, StartKind kind, GError **error) {
    StorePlace place = Stored_place(run->settings);
    if (run->metrics)
        Metrics_serve(run->metrics, Engine_remote(run->engine));
    // After a kill, nobody knows which records had reached stdout.
    return Export_follow(run->export, &place, kind != START_REFRESH, on_output_closed, run, error);
}

static void on_finished(void *context) {
    Interim_write(((Run *)context)->interim);
}

static void on_ended(void *context) {
    Run *run = context;
    pthread_mutex_lock(&run->lock);
    run->ended = true;
    pthread_cond_signal(&run->changed);
    pthread_mutex_unlock(&run->lock);
    if (run->dashboard)
        Dashboard_dismiss(run->dashboard);
}

static void on_signal(void *context) {
    Run *run = context;
    if (run->dashboard)
        Dashboard_dismiss(run->dashboard);
    Engine_stop(run->engine, NULL);
}

static bool has_ended_within(Run *run, Micros span) {
    pthread_mutex_lock(&run->lock);
    if (!run->ended)
        Thread_wait_until(&run->changed, &run->lock, g_get_monotonic_time() + span);
    bool ended = run->ended;
    pthread_mutex_unlock(&run->lock);
    return ended;
}

static void watch_dashboard(Run *run) {
    DashboardTarget target = {Engine_remote(run->engine), Stored_place(run->settings), false};
    DashboardEnd end = Dashboard_run(run->dashboard, &target);
    if (end != DASHBOARD_DISMISSED)
        Signals_note(end == DASHBOARD_LEFT ? SIGINT : SIGHUP);
    Engine_stop(run->engine, NULL);
}

static EngineEnd crawl(Run *run) {
    bool lingers = run->dashboard && !run->settings->exit_when_done;
    if (lingers)
        run->interim = Interim_start(run->settings, Engine_remote(run->engine));
    Signals_handle(on_signal, run);
    Engine_start(run->engine, (EngineWatcher){lingers, on_finished, on_ended, run});
    if (run->dashboard)
        watch_dashboard(run);
    while (!run->dashboard && !has_ended_within(run, PROGRESS_GAP))
        Progress_show(Engine_remote(run->engine));
    EngineEnd end = Engine_wait(run->engine);
    g_clear_pointer(&run->interim, Interim_stop);
    return end;
}

static int status_of(const EngineEnd *end, unsigned failed_sitemaps) {
    const uint64_t *outcomes = end->totals.outcomes;
    if (end->kind == END_FAILED)
        return EXIT_CANNOT_GO_ON;
    if (end->kind == END_STOPPED)
        return EXIT_SIGNALLED + (Signals_first() ? Signals_first() : SIGINT);
    bool none_worked = outcomes[OUTCOME_OK] == 0 && end->kind == END_COMPLETE;
    bool any_failed = outcomes[OUTCOME_FAILED] + failed_sitemaps > 0;
    return none_worked || (end->settings->fail && any_failed) ? EXIT_URLS_FAILED : EXIT_DONE;
}

static int conclude(Run *run, EngineEnd end) {
    g_autoptr(Settings) settings = Settings_copy(end.settings);
    g_free(settings->db);
    settings->db = g_strdup(run->settings->db);
    end.settings = settings;

    g_autoptr(GError) error = NULL;
    bool written = Writing_finish(run->export, settings, false, false, &error);
    int status = status_of(&end, Summary_say_results(&end));
    Writing_report(run->export);
    if (end.error)
        Command_fail(end.error);
    if (!written && !(end.error && g_str_equal(end.error->message, error->message)))
        Command_fail(error);
    // The bodies were kept only for --save to read.
    if (written && settings->no_bodies && settings->save && !end.error)
        Store_drop_bodies(run->store);
    Summary_say_next(&end, settings->outputs->len > 0 || settings->save);
    return written ? status : EXIT_CANNOT_GO_ON;
}

static int take_down(Run *run, int status, bool discard) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GError) log_error = NULL;
    if (run->engine)
        Engine_close(run->engine);
    g_clear_pointer(&run->control, ControlServer_stop);
    g_clear_pointer(&run->metrics, Metrics_stop);
    g_clear_pointer(&run->export, Export_free);
    if (run->store && discard)
        Store_discard(run->store);
    else if (run->store && !Store_close(run->store, &error) && status != EXIT_CANNOT_GO_ON)
        status = Command_fail(error);
    Signals_handle(NULL, NULL);
    g_clear_pointer(&run->engine, Engine_free);
    g_clear_pointer(&run->dashboard, Dashboard_free);
    if (!Log_close(&log_error))
        Console_warn(log_error->message, NULL);
    Settings_free(run->settings);
    return status;
}

int Run_crawl(const Settings *settings, EngineStart start) {
    Run run = {Settings_copy(settings), .lock = PTHREAD_MUTEX_INITIALIZER,
               .changed = PTHREAD_COND_INITIALIZER};
    Writing_default_to_stdout(run.settings, true);
    g_autoptr(GError) error = NULL;
    if (check(&run, &error) && open_store(&run, start, &error) &&
        connect_others(&run, start.kind, &error))
        return take_down(&run, conclude(&run, crawl(&run)), false);
    int status = Command_fail(error);
    return take_down(&run, status, start.kind == START_NEW && status == EXIT_USAGE);
}
