#include "ui/actions/save.h"

#include "export/export.h"
#include "ui/work/query.h"

#include <string.h>

#define COMMIT_PATIENCE SECOND

// A file that the user is asked to name.
typedef struct Saving {
    void (*write)(Board *board, const struct Saving *saving);
    char *path;
    RecordQuery query;
} Saving;

typedef struct {
    Errand errand;
    Board *board;
    const StorePlace *place;
    Settings *settings;
    RecordQuery query;
    bool extract;
    uint64_t records; // that the crawl had settled when this began
    _Atomic double progress;
    char *report, *warning;
} Exporting;

static uint64_t record_count(const Totals *totals) {
    return totals->outcomes[OUTCOME_OK] + totals->outcomes[OUTCOME_FAILED] +
           totals->outcomes[OUTCOME_SKIPPED];
}

// What the screen counted may not be committed yet.
static void await_commits(StoreReader *reader, uint64_t records) {
    Micros deadline = g_get_monotonic_time() + COMMIT_PATIENCE;
    Totals totals;
    while (StoreReader_totals(reader, &totals, NULL) && record_count(&totals) < records &&
           g_get_monotonic_time() < deadline)
        g_usleep(10 * MILLISECOND);
}

static bool note_progress(uint64_t done, uint64_t total, void *context) {
    Exporting *exporting = context;
    exporting->progress = total ? MIN((double)done / (double)total, 1) : 0;
    return !exporting->errand.abandoned;
}

static void note_warning(const char *message, void *context) {
    Exporting *exporting = context;
    if (!exporting->warning)
        exporting->warning = g_strdup(message);
}

static void write_records(Errand *errand, StoreReader *reader) {
    Exporting *exporting = (Exporting *)errand;
    await_commits(reader, exporting->records);
    g_autoptr(Export) export = Export_open(exporting->settings, &errand->error);
    ExportJob job = {.settings = exporting->settings,
                     .extract = exporting->extract,
                     .narrow = exporting->query.outcomes ? &exporting->query : NULL,
                     .progress = note_progress,
                     .warn = note_warning,
                     .context = exporting};
    if (!export || !Export_finish(export, exporting->place, &job, &errand->error))
        return;
    g_autoptr(GPtrArray) report = Export_report(export);
    exporting->report = g_strdup(report->len > 0 ? report->pdata[0] : "the records");
}

static void show_outcome(Errand *errand) {
    Exporting *exporting = (Exporting *)errand;
    Board *board = exporting->board;
    board->export = NULL;
    if (errand->error) {
        board->leaving = false; // or nobody would learn of it
        Board_say(board, ROLE_BAD, "%s", errand->error->message);
    } else if (exporting->warning) {
        Board_say(board, ROLE_WARNING, "Exported %s; %s", exporting->report, exporting->warning);
    } else {
        Board_say(board, ROLE_GOOD, "Exported %s", exporting->report);
    }
    Watch_stir(&board->watch);
}

static void release_exporting(Errand *errand) {
    Exporting *exporting = (Exporting *)errand;
    Settings_free(exporting->settings);
    Query_clear(&exporting->query);
    g_free(exporting->report);
    g_free(exporting->warning);
}

// The crawl's fields, without what shapes its own outputs.
static Settings *settings_for(const Board *board, const Saving *saving) {
    Settings *settings = Settings_copy(board->watch.settings);
    g_ptr_array_set_size(settings->outputs, 0);
    g_ptr_array_add(settings->outputs, g_strdup(saving->path));
    g_clear_pointer(&settings->save, g_free);
    settings->format = FORMAT_BY_ENDING;
    settings->items = settings->changed = false;
    settings->failed = saving->query.outcomes == 1U << OUTCOME_FAILED;
    return settings;
}

static void start_export(Board *board, const Saving *saving) {
    Exporting *exporting = g_new0(Exporting, 1);
    *exporting =
        (Exporting){{write_records, show_outcome, .release = release_exporting},
                    .board = board,
                    .place = &board->target.place,
                    .settings = settings_for(board, saving),
                    .query = Query_copy(&saving->query),
                    .extract = board->watch.fields_changed && !board->watch.settings->no_bodies,
                    .records = record_count(&board->watch.latest->totals)};
    board->export = &exporting->errand;
    Crew_post(board->crew, LANE_EXPORT, board->export);
}

static void write_job(Board *board, const Saving *saving) {
    const char *job = board->watch.job ? board->watch.job : "";
    g_autoptr(GError) error = NULL;
    g_autofree char *secrets = Settings_missing_secrets(board->watch.settings, job);
    if (!g_file_set_contents(saving->path, job, -1, &error))
        Board_say(board, ROLE_BAD, "%s", error->message);
    else if (secrets)
        Board_say(board, ROLE_WARNING, "Saved %s, without %s", saving->path, secrets);
    else
        Board_say(board, ROLE_GOOD, "Saved; run it with crawltop --job %s", saving->path);
}

static void free_saving(void *pointer) {
    Saving *saving = pointer;
    Query_clear(&saving->query);
    g_free(saving->path);
    g_free(saving);
}

static Prompt *ask_with(Board *board, Prompt *prompt, Saving *saving) {
    prompt->context = saving;
    prompt->free_context = free_saving;
    return Board_ask(board, prompt);
}

static void save(Board *board, Prompt *prompt) {
    const Saving *saving = prompt->context;
    saving->write(board, saving);
}

static bool is_the_crawl(const Board *board, const char *path) {
    g_autofree char *crawl = g_canonicalize_filename(board->target.place.path, NULL);
    g_autofree char *file = g_canonicalize_filename(path, NULL);
    return g_str_equal(crawl, file);
}

static void save_as_named(Board *board, Prompt *prompt) {
    Saving *saving = prompt->context;
    const char *name = Prompt_answer(prompt);
    saving->path = g_str_has_prefix(name, "~/") ? g_build_filename(g_get_home_dir(), name + 1, NULL)
                                                : g_strdup(name);
    if (g_str_equal(name, "-") || is_the_crawl(board, saving->path))
        Board_say(board, ROLE_BAD, "%s is in use; name another file", name);
    else if (g_file_test(saving->path, G_FILE_TEST_IS_REGULAR))
        ask_with(board, Prompt_new(save, "Replace %s?", name), g_steal_pointer(&prompt->context))
            ->yes_or_no = true;
    else
        save(board, prompt);
}

// The crawl's name with another ending, numbered if that is taken.
static char *free_name(const Board *board, const char *part, const char *ending) {
    const StorePlace *place = &board->target.place;
    bool in_file = !StorePlace_is_shared(place) && !g_str_equal(place->path, ":memory:");
    g_autofree char *stem = g_path_get_basename(in_file ? place->path : "crawl");
    char *dot = strrchr(stem, '.');
    if (dot && dot > stem)
        *dot = '\0';
    char *name = g_strconcat(stem, part, ending, NULL);
    for (int number = 2; g_file_test(name, G_FILE_TEST_EXISTS); number++) {
        g_free(name);
        name = g_strdup_printf("%s%s-%d%s", stem, part, number, ending);
    }
    return name;
}

static void ask_name(Board *board, const char *label, const Saving *saving, char *hint) {
    Prompt *prompt =
        ask_with(board, Prompt_new(save_as_named, "%s", label), g_memdup2(saving, sizeof *saving));
    prompt->hint = hint;
    prompt->defaults = true;
}

void Save_ask_export(Board *board) {
    if (board->export) {
        Board_say(board, ROLE_WARNING, "An export is still under way");
        return;
    }
    const Pane *pane = Board_pane(board);
    RecordQuery query = {0};
    const char *what = board->tab != TAB_LIVE && pane && pane->kind->narrow
                           ? pane->kind->narrow(pane, &query)
                           : "all records";
    query.order = ORDER_FILE;
    g_autofree char *label = g_strdup_printf("Export %s to", what);
    const char *part = query.outcomes == 1U << OUTCOME_FAILED ? "-failed" : "";
    ask_name(board, label, &(Saving){start_export, NULL, Query_copy(&query)},
             free_name(board, part, ".json"));
}

void Save_ask_job(Board *board) {
    ask_name(board, "Write the settings to", &(Saving){.write = write_job},
             free_name(board, "", ".job"));
}

double Save_progress(const Board *board) {
    return ((const Exporting *)board->export)->progress;
}

void Save_abandon(Board *board) {
    Errand_abandon(&board->export);
}
