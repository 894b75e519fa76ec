// The commands that run a crawl. Each works out its settings, and leaves the rest to a Run.
#include "cli/commands.h"

#include "base/error.h"
#include "cli/demo/demo.h"
#include "cli/run.h"
#include "cli/stored.h"
#include "cli/writing.h"
#include "settings/options.h"

int Command_crawl(const Arguments *arguments) {
    return Run_crawl(arguments->settings, (EngineStart){.kind = START_NEW});
}

// Whether the options could give a finished crawl more to do.
static bool asks_for_more(const Settings *typed) {
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        OptionGroup group = OPTIONS[i].group;
        if ((group == GROUP_INPUT || group == GROUP_LINKS || group == GROUP_FIELDS) &&
            Settings_is_given(typed, OPTIONS[i].name))
            return true;
    }
    return false;
}

int Command_continue(const Arguments *arguments) {
    const Settings *typed = arguments->settings;
    g_autoptr(GError) error = NULL;
    g_auto(Stored) stored = {0};
    if (!Stored_read(&stored, typed, &error))
        return Command_fail(error);
    bool refreshes = arguments->verb == VERB_REFRESH;
    bool is_finished =
        !refreshes && stored.totals.queued == 0 && !typed->retry_failed && !asks_for_more(typed);
    stored.settings->exit_when_done |= is_finished;

    g_autofree char *missing = Settings_missing_secrets(stored.settings, stored.job);
    if (missing && is_finished) {
        Writing_default_to_stdout(stored.settings, true);
        return Writing_export(stored.settings, false);
    }
    if (missing)
        Error_set(&error, ERROR_USAGE, "secrets are not stored, so give these again: %s", missing);
    if (error || !Settings_check_files(stored.settings, &error))
        return Command_fail(error);
    return Run_crawl(stored.settings,
                     (EngineStart){.kind = refreshes ? START_REFRESH : START_RESUME,
                                   .former = stored.former,
                                   .names_lists = typed->inputs->len > 0});
}

int Command_demo(const Arguments *arguments) {
    g_setenv("no_proxy", "127.0.0.1", TRUE);
    g_autoptr(GError) error = NULL;
    Demo *demo = Demo_start(0, &error);
    if (!demo)
        return Command_fail(error);
    g_autoptr(Settings) settings = Demo_settings(demo);
    Settings_override(settings, arguments->settings);
    int status = Run_crawl(settings, (EngineStart){.kind = START_NEW});
    Demo_stop(demo);
    return status;
}
