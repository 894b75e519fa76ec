#include "given.h"

#include "base/error.h"

Settings *Given_defaults(void) {
    return Lab_keep(Settings_new(), (GDestroyNotify)Settings_free);
}

Settings *Given_settings(const char *const *pairs) {
    Settings *settings = Given_defaults();
    for (GError *error = NULL; *pairs; pairs += 2)
        if (!Settings_set(settings, pairs[0], pairs[1], &error))
            Lab_fail(__FILE__, __LINE__, "%s", error->message);
    return settings;
}

Settings *Given_job(const char *text) {
    Settings *settings = Given_defaults();
    GError *error = NULL;
    if (!Settings_read_job(settings, text, strlen(text), "job", &error))
        Lab_fail(__FILE__, __LINE__, "%s in:\n%s", error->message, text);
    return settings;
}

const char *Given_shown(const Settings *settings, const char *name) {
    return Lab_keep(Settings_show(settings, name), g_free);
}

const char *Given_saved(const Settings *settings, bool for_crawl_file) {
    return Lab_keep(Settings_to_job(settings, for_crawl_file), g_free);
}

const char *Given_refusal(bool succeeded, GError **error) {
    assert_false(succeeded);
    assert_true(g_error_matches(*error, CRAWLTOP_ERROR, ERROR_USAGE));
    const char *message = Lab_text("%s", (*error)->message);
    g_clear_error(error);
    return message;
}
