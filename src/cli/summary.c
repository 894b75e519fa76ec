#include "cli/summary.h"

#include "base/format.h"
#include "cli/console.h"
#include "cli/stored.h"

enum { MOST_CAUSES = 8, MOST_SITEMAPS = 8 };

static void say_totals(const EngineEnd *end) {
    static const char *const OPENINGS[] = {
        [END_COMPLETE] = "Finished in",           [END_MAX_PAGES] = "Reached --max-pages in",
        [END_MAX_TIME] = "Reached --max-time at", [END_STOPPED] = "Stopped after",
        [END_FAILED] = "Could not go on after",
    };
    const Totals *totals = &end->totals;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s %s: %s ok, %s failed", OPENINGS[end->kind],
                    Format_span(end->elapsed).text, Format_count(totals->outcomes[OUTCOME_OK]).text,
                    Format_count(totals->outcomes[OUTCOME_FAILED]).text);
    if (totals->outcomes[OUTCOME_SKIPPED] > 0)
        g_string_append_printf(line, ", %s skipped",
                               Format_count(totals->outcomes[OUTCOME_SKIPPED]).text);
    if (totals->queued > 0)
        g_string_append_printf(line, ", %s still queued", Format_count(totals->queued).text);
    Console_say("%s", line->str);
}

typedef struct {
    GPtrArray *lines;
    GArray *filters; // FailureFilter, for finding an example of each line
    GStringChunk *strings;
    uint64_t others;
} Causes;

static void note_cause(const CauseGroup *group, void *context) {
    Causes *causes = context;
    if (causes->lines->len == MOST_CAUSES) {
        causes->others += group->count;
        return;
    }
    g_autofree char *title = group->reason == REASON_HTTP
                                 ? g_strdup_printf("HTTP %d", group->status)
                                 : g_strdup(Reason_title(group->reason));
    g_ptr_array_add(causes->lines, g_strdup_printf("%8s %s %s", Format_count(group->count).text,
                                                   title, group->cause ? group->cause : ""));
    FailureFilter filter = {
        group->reason, group->status,
        group->cause ? g_string_chunk_insert(causes->strings, group->cause) : NULL, NULL};
    g_array_append_val(causes->filters, filter);
}

static void note_example(const Record *record, const void *body, size_t length, void *context) {
    (void)body, (void)length;
    *(char **)context = g_strdup_printf("%.200s", record->url);
}

static void say_failures(StoreReader *reader) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) filters = g_array_new(FALSE, FALSE, sizeof(FailureFilter));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    Causes causes = {lines, filters, strings, 0};
    StoreReader_causes(reader, note_cause, &causes, NULL);
    for (guint i = 0; i < lines->len; i++) {
        RecordQuery query = {ORDER_STORED, .outcomes = 1U << OUTCOME_FAILED,
                             .failure = g_array_index(filters, FailureFilter, i)};
        g_autofree char *example = NULL;
        StoreReader_first_records(reader, &query, 1, note_example, &example, NULL);
        Console_say("%-38s %s", (const char *)lines->pdata[i], example ? example : "");
    }
    if (causes.others > 0)
        Console_say("%8s from other causes", Format_count(causes.others).text);
}

// Only failures can share a reason with skips, and only `robots`.
static void say_skips(const Totals *totals) {
    static const char *const WHY[REASON_COUNT] = {
        [REASON_SCOPE] = "redirect out of scope",
        [REASON_DUPLICATE] = "redirect to a page that was fetched",
        [REASON_LOGOUT] = "would log out",
        [REASON_TRAP] = "look endless",
    };
    uint64_t disallowed = totals->outcomes[OUTCOME_SKIPPED];
    for (Reason reason = REASON_NONE; reason < REASON_COUNT; reason++) {
        if (!WHY[reason] || totals->reasons[reason] == 0)
            continue;
        Console_say("%8s skipped: %s", Format_count(totals->reasons[reason]).text, WHY[reason]);
        disallowed -= MIN(disallowed, totals->reasons[reason]);
    }
    if (disallowed > 0)
        Console_say("%8s skipped: disallowed by robots.txt", Format_count(disallowed).text);
}

static void say_sitemap(const Record *record, const void *body, size_t length, void *context) {
    (void)body, (void)length;
    unsigned *count = context;
    if (++*count <= MOST_SITEMAPS)
        Console_say("warning: the sitemap %s could not be read: %s", record->url, record->message);
}

static void count_change(const Record *record, const void *body, size_t length, void *context) {
    (void)body, (void)length;
    ((uint64_t *)context)[record->change]++;
}

static void say_changes(StoreReader *reader) {
    uint64_t counts[CHANGE_GONE + 1] = {0};
    RecordQuery query = {ORDER_STORED, .changed = true};
    if (!StoreReader_first_records(reader, &query, SIZE_MAX, count_change, counts, NULL))
        return;
    Console_say("The refresh found %s new, %s changed and %s gone",
                Format_count(counts[CHANGE_NEW]).text, Format_count(counts[CHANGE_CHANGED]).text,
                Format_count(counts[CHANGE_GONE]).text);
}

unsigned Summary_say_results(const EngineEnd *end) {
    say_totals(end);
    bool has_details = end->totals.outcomes[OUTCOME_FAILED] > 0 || end->refreshed ||
                       end->settings->sitemaps->len > 0;
    StorePlace place = Stored_place(end->settings);
    g_autoptr(StoreReader) reader = has_details ? StoreReader_open(&place, NULL) : NULL;
    if (reader)
        say_failures(reader);
    say_skips(&end->totals);
    if (reader && end->refreshed)
        say_changes(reader);
    unsigned sitemaps = 0;
    if (reader)
        StoreReader_failed_sitemaps(reader, say_sitemap, &sitemaps, NULL);
    if (sitemaps > MOST_SITEMAPS)
        Console_say("warning: nor could %u more sitemaps", sitemaps - MOST_SITEMAPS);
    g_ptr_array_foreach((GPtrArray *)end->remarks, (GFunc)Console_warn, NULL);
    return sitemaps;
}

static char *quoted(const char *word) {
    bool is_plain = word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-/:@")] == '\0';
    return is_plain ? g_strdup(word) : g_shell_quote(word);
}

char *Summary_crawl_argument(const Settings *settings) {
    StorePlace place = Stored_place(settings);
    g_autofree char *shown = StorePlace_show(&place);
    g_autofree char *path = quoted(shown);
    g_autofree char *name = place.name ? quoted(place.name) : NULL;
    return g_strconcat(path, name ? " --name " : NULL, name, NULL);
}

void Summary_say_next(const EngineEnd *end, bool has_outputs) {
    if (g_str_equal(end->settings->db, ":memory:")) {
        if (!has_outputs)
            Console_say("Nothing was kept; -o FILE writes the records, and --db FILE the crawl");
        return;
    }
    g_autofree char *crawl = Summary_crawl_argument(end->settings);
    if (end->kind == END_MAX_PAGES)
        Console_say("To go on:  crawltop resume %s --max-pages N", crawl);
    else if (end->kind != END_COMPLETE)
        Console_say("To go on:  crawltop resume %s", crawl);
    else if (end->totals.outcomes[OUTCOME_FAILED] > 0)
        Console_say("To retry:  crawltop resume %s --retry-failed", crawl);
    if (has_outputs)
        Console_say("To browse: crawltop open %s", crawl);
    else
        Console_say("To export: crawltop export %s -o results.json", crawl);
}
