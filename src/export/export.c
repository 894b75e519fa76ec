#include "export/export.h"

#include "base/error.h"
#include "export/feed.h"
#include "export/guard.h"
#include "export/survey.h"

static const Micros PROGRESS_GAP = 100 * MILLISECOND;
static const Micros HURRIED_PATIENCE = 2 * SECOND;

typedef struct {
    Writer *writer;
    Feed *feed; // while it is being written
    bool followed;
    Extractor *extractor;
} Target;

struct Export {
    Settings *settings;
    GArray *targets; // Target
    GPtrArray *report;
    GPtrArray *first_fields; // the names that followed destinations began with
};

static Target *target_at(const Export *export, size_t index) {
    return &g_array_index(export->targets, Target, index);
}

// A file or stream that is named twice is written once.
static bool add_target(Export *export, Writer *writer) {
    for (size_t i = 0; writer && i < export->targets->len; i++) {
        const Writer *earlier = target_at(export, i)->writer;
        if (writer->kind <= WRITER_STDOUT && g_str_equal(earlier->label, writer->label)) {
            Writer_free(writer);
            return true;
        }
    }
    if (writer)
        g_array_append_vals(export->targets, &(Target){.writer = writer}, 1);
    return writer != NULL;
}

static void clear_target(void *element) {
    Target *target = element;
    if (target->feed) {
        Feed_abandon(target->feed);
        Feed_close(target->feed, &(FeedTally){0}, NULL);
    }
    Writer_free(target->writer);
}

Export *Export_open(const Settings *settings, GError **error) {
    if (settings->items && settings->failed) {
        Error_set(error, ERROR_USAGE, "--items and --failed leave nothing: a failure has no items");
        return NULL;
    }
    if (!Guard_inputs(settings, error))
        return NULL;
    Export *export = g_new(Export, 1);
    *export = (Export){.settings = Settings_copy(settings),
                       .targets = g_array_new(FALSE, FALSE, sizeof(Target)),
                       .report = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(export->targets, clear_target);
    bool fine = true;
    for (size_t i = 0; fine && i < settings->outputs->len; i++)
        fine = add_target(export, Writer_open(settings->outputs->pdata[i], settings, error));
    if (fine && (!settings->save || add_target(export, SaveWriter_open(settings->save, error))))
        return export;
    Export_free(export);
    return NULL;
}

void Export_free(Export *export) {
    if (!export)
        return;
    g_array_unref(export->targets);
    g_clear_pointer(&export->first_fields, g_ptr_array_unref);
    g_ptr_array_unref(export->report);
    Settings_free(export->settings);
    g_free(export);
}

// Adds what the settings pick to the plan's query, and starts the feed.
static bool start(const Export *export, Target *target, const Survey *survey, FeedPlan plan,
                  GError **error) {
    const Settings *settings = export->settings;
    plan.writer = target->writer;
    plan.writer->layout = (Layout){
        .fields = survey->fields,
        .items = settings->items,
        .with_change = settings->changed || (survey->refreshed && !settings->items),
        .save = settings->items ? NULL : settings->save,
        .linked_from = survey->linked_from,
    };
    if (plan.writer->kind == WRITER_BODIES) {
        plan.query.bodies = true;
    } else {
        plan.query.bodies = plan.extractor || plan.writer->layout.save;
        plan.query.changed |= settings->changed;
        if (settings->failed)
            plan.query.outcomes = 1U << OUTCOME_FAILED;
    }
    StoreReader *reader = StoreReader_open(survey->place, error);
    target->feed = reader ? Feed_start(reader, &plan) : NULL;
    target->followed = plan.follows;
    return reader != NULL;
}

// What links to a failure is known only at the end; and until then, a refresh's records may still
// be those of the pass before, which a database would keep.
static bool can_follow(const Settings *settings, WriterKind kind) {
    return kind == WRITER_BODIES || (kind == WRITER_STDOUT && !settings->failed) ||
           (kind == WRITER_DATABASE && !settings->failed && !settings->changed);
}

bool Export_follow(Export *export, const StorePlace *place, bool from_start,
                   void (*closed)(const GError *why, void *context), void *context,
                   GError **error) {
    g_auto(Survey) survey = {.place = place};
    if (!Guard_crawl(export->settings, place->path, error) ||
        !Survey_take(&survey, export->settings, false, error))
        return false;
    export->first_fields = g_ptr_array_ref(survey.fields);
    for (size_t i = 0; i < export->targets->len; i++) {
        Target *target = target_at(export, i);
        WriterKind kind = target->writer->kind;
        FeedPlan plan = {.query.order = kind == WRITER_DATABASE ? ORDER_REVISED : ORDER_STORED,
                         .start.key =
                             kind == WRITER_STDOUT && !from_start ? survey.last_sequence : 0,
                         .follows = true,
                         .closed = kind == WRITER_DATABASE ? NULL : closed,
                         .context = context};
        if (can_follow(export->settings, kind) && !start(export, target, &survey, plan, error))
            return false;
    }
    return true;
}

static void add_fault(GError **faults, const GError *fault) {
    if (!*faults) {
        *faults = g_error_copy(fault);
        return;
    }
    g_autofree char *earlier = (*faults)->message;
    (*faults)->message = g_strconcat(earlier, "; ", fault->message, NULL);
}

static void start_the_rest(Export *export, const Survey *survey, const ExportJob *job,
                           GError **faults) {
    for (size_t i = 0; i < export->targets->len; i++) {
        Target *target = target_at(export, i);
        if (target->feed)
            continue;
        g_autoptr(GError) fault = NULL;
        if (job->extract && target->writer->kind != WRITER_BODIES)
            target->extractor = Extractor_new(job->settings, &fault);
        FeedPlan plan = {.query = job->narrow ? *job->narrow : (RecordQuery){0},
                         .extractor = target->extractor};
        plan.query.order = ORDER_FILE;
        if (fault || !start(export, target, survey, plan, &fault))
            add_fault(faults, fault);
    }
}

static void await(const Export *export, const Survey *survey, const ExportJob *job) {
    uint64_t total = export->settings->failed ? survey->failures : survey->records;
    bool wanted = true;
    uint64_t done = 0;
    for (size_t i = 0; i < export->targets->len; i++) {
        Feed *feed = target_at(export, i)->feed;
        while (feed && wanted && !Feed_wait(feed, PROGRESS_GAP)) {
            if (job->hurried && job->hurried(job->context))
                Feed_abandon_if_stalled(feed, HURRIED_PATIENCE);
            done = CLAMP(Feed_records_read(feed), done, total);
            wanted = !job->progress || job->progress(done, total, job->context);
        }
    }
    for (size_t i = 0; !wanted && i < export->targets->len; i++) {
        if (target_at(export, i)->feed)
            Feed_abandon(target_at(export, i)->feed);
    }
}

static bool are_same_names(const GPtrArray *a, const GPtrArray *b) {
    for (size_t i = 0; i < MIN(a->len, b->len); i++) {
        if (!g_str_equal(a->pdata[i], b->pdata[i]))
            return false;
    }
    return a->len == b->len;
}

static void add_warnings(const Export *export, const Target *target, const Survey *survey,
                         FeedTally tally, GPtrArray *warnings) {
    const Writer *writer = target->writer;
    if (target->extractor)
        Extractor_add_warnings(target->extractor, warnings);
    if (writer->kind == WRITER_BODIES && tally.pages_left_out)
        g_ptr_array_add(warnings, g_strdup_printf("--save: no body is stored for %s of the pages",
                                                  Format_count(tally.pages_left_out).text));
    if (writer->kind != WRITER_BODIES && writer->layout.items && survey->fields->len == 0)
        g_ptr_array_add(warnings, g_strdup("--items has nothing to write without a --field"));
    if (writer->kind == WRITER_STDOUT && target->followed &&
        export->settings->format == FORMAT_CSV &&
        !are_same_names(export->first_fields, survey->fields))
        g_ptr_array_add(warnings, g_strdup("the CSV on stdout has the fields that the crawl began "
                                           "with; `crawltop export` gives the new ones"));
}

static void add_to_report(Export *export, const Writer *writer, uint64_t count) {
    const char *noun = writer->kind == WRITER_BODIES ? "file"
                       : writer->layout.items        ? "item"
                                                     : "record";
    if (writer->kind != WRITER_STDOUT)
        g_ptr_array_add(export->report,
                        g_strdup_printf("%s %s%s in %s", Format_count(count).text, noun,
                                        count == 1 ? "" : "s", writer->label));
}

static void close_target(Export *export, Target *target, const Survey *survey, GPtrArray *warnings,
                         GError **faults) {
    g_autoptr(GError) fault = NULL;
    FeedTally tally;
    if (target->feed && Feed_close(g_steal_pointer(&target->feed), &tally, &fault)) {
        add_to_report(export, target->writer, tally.rows);
        add_warnings(export, target, survey, tally, warnings);
    }
    if (fault && g_error_matches(fault, CRAWLTOP_ERROR, ERROR_AWAY)) {
        fault->code = ERROR_FAILURE;
        add_fault(&fault,
                  &(GError){.message =
                                "`crawltop export` with the same output options will catch it up"});
    }
    if (fault && !target->writer->reader_left)
        add_fault(faults, fault);
    g_clear_pointer(&target->extractor, Extractor_free);
}

// Each destination that extracts has the same to say.
static void warn_once_each(GPtrArray *warnings, const ExportJob *job) {
    for (guint i = 0, first; job->warn && i < warnings->len; i++) {
        g_ptr_array_find_with_equal_func(warnings, warnings->pdata[i], g_str_equal, &first);
        if (first == i)
            job->warn(warnings->pdata[i], job->context);
    }
}

bool Export_finish(Export *export, const StorePlace *place, const ExportJob *job, GError **error) {
    g_ptr_array_unref(export->report);
    export->report = g_ptr_array_new_with_free_func(g_free);
    if (export->targets->len == 0)
        return true;
    for (size_t i = 0; i < export->targets->len; i++) {
        if (target_at(export, i)->feed)
            Feed_finish(target_at(export, i)->feed);
    }
    GError *faults = NULL;
    g_auto(Survey) survey = {.place = place};
    if (Survey_take(&survey, job->settings, export->settings->failed, &faults) &&
        Guard_crawl(export->settings, place->path, &faults))
        start_the_rest(export, &survey, job, &faults);
    await(export, &survey, job);

    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < export->targets->len; i++)
        close_target(export, target_at(export, i), &survey, warnings, &faults);
    g_clear_pointer(&export->first_fields, g_ptr_array_unref);
    warn_once_each(warnings, job);
    if (faults)
        g_propagate_error(error, faults);
    return !faults;
}

GPtrArray *Export_report(const Export *export) {
    return g_ptr_array_ref(export->report);
}
