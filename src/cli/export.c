#include "cli/commands.h"

#include "cli/stored.h"
#include "cli/writing.h"
#include "crawl/rules.h"

int Command_export(const Arguments *arguments) {
    const Settings *typed = arguments->settings;
    g_autoptr(GError) error = NULL;
    g_auto(Stored) stored = {0};
    if (!Stored_read(&stored, typed, &error))
        return Command_fail(error);

    // Only the fields come from the crawl: where its own records went has no bearing on these.
    g_autoptr(Settings) settings = Settings_copy(typed);
    if (typed->fields->len == 0) {
        for (guint i = 0; i < stored.former->fields->len; i++)
            g_ptr_array_add(settings->fields, g_strdup(stored.former->fields->pdata[i]));
        if (!Settings_is_given(typed, "each"))
            settings->each = g_strdup(stored.former->each);
    }
    bool extract = typed->fields->len > 0 || Settings_is_given(typed, "each");
    g_autoptr(Rules) compiled = extract ? Rules_new(settings, &error) : NULL;
    if (extract && !compiled)
        return Command_fail(error);
    if (!settings->save)
        Writing_default_to_stdout(settings, false);
    return Writing_export(settings, extract);
}
