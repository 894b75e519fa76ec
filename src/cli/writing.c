#include "cli/writing.h"

#include "base/format.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/signals.h"
#include "cli/stored.h"

#include <unistd.h>

void Writing_default_to_stdout(Settings *settings, bool unless_terminal) {
    if (settings->outputs->len == 0 && !(unless_terminal && isatty(STDOUT_FILENO)))
        g_ptr_array_add(settings->outputs, g_strdup("-"));
}

bool Writing_uses_stdout(const Settings *settings) {
    return g_ptr_array_find_with_equal_func(settings->outputs, "-", g_str_equal, NULL);
}

typedef struct {
    const char *verb;
    bool interruptible;
} Progress;

static bool on_progress(uint64_t done, uint64_t total, void *context) {
    const Progress *progress = context;
    Console_progress("%s %s of %s records", progress->verb, Format_count(done).text,
                     Format_count(total).text);
    return !progress->interruptible || !Signals_first();
}

static bool was_signalled(void *unused) {
    (void)unused;
    return Signals_first() != 0;
}

bool Writing_finish(Export *export, const Settings *settings, bool extract, bool interruptible,
                    GError **error) {
    Progress progress = {extract ? "extracted" : "wrote", interruptible};
    ExportJob job = {settings,
                     extract,
                     .progress = on_progress,
                     .warn = Console_warn,
                     .context = &progress,
                     .hurried = was_signalled};
    StorePlace place = Stored_place(settings);
    bool written = Export_finish(export, &place, &job, error);
    Console_end_progress();
    return written;
}

void Writing_report(const Export *export) {
    g_autoptr(GPtrArray) lines = Export_report(export);
    for (guint i = 0; i < lines->len; i++)
        Console_say("%s", (const char *)lines->pdata[i]);
}

// The export asks Signals_first itself.
static void leave_it_to_progress(void *unused) {
    (void)unused;
}

int Writing_export(const Settings *settings, bool extract) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Export) export = Export_open(settings, &error);
    if (!export)
        return Command_fail(error);
    if (Writing_uses_stdout(settings))
        Console_share_terminal();
    Signals_handle(leave_it_to_progress, NULL);
    bool written = Writing_finish(export, settings, extract, true, &error);
    Writing_report(export);
    if (written)
        return EXIT_DONE;
    int status = Command_fail(error);
    return Signals_first() ? EXIT_SIGNALLED + Signals_first() : status;
}
