#include "settings/job.h"

#include "base/error.h"
#include "base/text.h"
#include "settings/assign.h"
#include "settings/ini.h"
#include "settings/scalar.h"
#include "settings/secret.h"
#include "settings/value.h"

#include <string.h>

// The entry that stands for a secret that was left out: `needs = header X-Api-Key`.
#define NEEDS "needs"

enum { LARGEST_JOB = 16 << 20 };

typedef struct {
    GString *text;
    GPtrArray *needs;
    bool for_crawl_file;
} Writer;

static void add_once(GPtrArray *list, char *text) {
    if (g_ptr_array_find_with_equal_func(list, text, g_str_equal, NULL))
        g_free(text);
    else
        g_ptr_array_add(list, text);
}

static void note_need(Writer *writer, const Option *option, const char *value) {
    int name = (int)Value_name_length(option, value);
    if (option->type == OPTION_URL)
        add_once(writer->needs, g_strdup("user"));
    else if (option->type != OPTION_PLACE) // database clients have other places for a password
        add_once(writer->needs,
                 g_strdup_printf("%s%s%.*s", option->name, name ? " " : "", name, value));
}

static char *absolute_path(const char *path) {
    g_autofree char *folder = g_get_current_dir();
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

static void write_text(Writer *writer, const Option *option, const char *typed) {
    if (writer->for_crawl_file && option->type == OPTION_PLACE && strcmp(typed, "-") == 0)
        return; // this run's stdout is not the next one's
    g_autofree char *value =
        writer->for_crawl_file && Value_is_path(option, typed)
            ? absolute_path(typed)
            : g_strconcat(option->type == OPTION_BODY && *typed == '@' ? "@" : "", typed, NULL);
    if (Secret_is_in(option, value))
        note_need(writer, option, value);
    g_autofree char *storable = Secret_remove(option, value);
    if (storable)
        Ini_write(writer->text, option->name, storable);
}

char *Settings_to_job(const Settings *settings, bool for_crawl_file) {
    g_autoptr(GPtrArray) needs = g_ptr_array_new_with_free_func(g_free);
    Writer writer = {g_string_new(NULL), needs, for_crawl_file};
    Ini_begin(writer.text);
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (Option_is(option, for_crawl_file ? TRAIT_ONE_RUN : TRAIT_UNSAVED))
            continue;
        if (Option_holds_text(option)) {
            Texts texts = Value_texts(settings, option);
            for (size_t i = 0; i < texts.count; i++)
                write_text(&writer, option, texts.items[i]);
        } else if (Settings_is_given(settings, option->name)) {
            g_autofree char *value = Scalar_show(settings, option);
            Ini_write(writer.text, option->name, value);
        }
    }
    if (needs->len > 0)
        g_string_append(writer.text, "\n# Secrets are not saved. Give these options again:\n");
    for (guint i = 0; i < needs->len; i++)
        Ini_write(writer.text, NEEDS, needs->pdata[i]);
    return g_string_free(writer.text, FALSE);
}

// Splits a need into its option and the name of a header or parameter, which may be "".
static const Option *parse_need(const char *need, const char **name) {
    if (!need)
        return NULL;
    g_autofree char *word = g_strndup(need, strcspn(need, " "));
    const Option *option = Option_find(word);
    *name = need + strlen(word) + (need[strlen(word)] == ' ');
    return option && Option_is(option, TRAIT_SECRET) ? option : NULL;
}

static bool set_entry(const char *name, const char *value, void *settings, GError **error) {
    const char *needed = NULL;
    if (strcmp(name, NEEDS) == 0)
        return parse_need(value, &needed) ||
               Error_set(error, ERROR_USAGE, NEEDS " takes a secret option, such as cookie");
    const Option *option = Settings_find_option(name + strspn(name, "-"), error);
    if (option && option == Option_find("job"))
        return Error_set(error, ERROR_USAGE, "a job file cannot name another");
    return option && Settings_add(settings, option, value, error);
}

bool Settings_read_job(Settings *settings, const char *text, size_t length, const char *source,
                       GError **error) {
    return Ini_read(text, length, source, set_entry, settings, error);
}

static bool a_url_has_a_login(const Settings *settings, const char *option_name) {
    const Option *option = Option_find(option_name);
    Texts urls = Value_texts(settings, option);
    for (size_t i = 0; i < urls.count; i++)
        if (Secret_is_in(option, urls.items[i]))
            return true;
    return false;
}

// An empty value also meets a need: it says to go on without the secret.
static bool is_met(const Settings *settings, const Option *option, const char *name) {
    Texts texts = Value_texts(settings, option);
    if (option->type == OPTION_LOGIN &&
        (a_url_has_a_login(settings, "url") || a_url_has_a_login(settings, "sitemap")))
        return true;
    if (!*name || texts.count == 0)
        return Settings_is_given(settings, option->name);
    for (size_t i = 0; i < texts.count; i++)
        if (Value_same_name(option, texts.items[i], name))
            return true;
    return false;
}

typedef struct {
    const Settings *settings;
    GString *missing;
} Audit;

static bool audit_entry(const char *key, const char *value, void *context,
                        G_GNUC_UNUSED GError **error) {
    Audit *audit = context;
    const char *name = NULL;
    const Option *option = strcmp(key, NEEDS) == 0 ? parse_need(value, &name) : NULL;
    if (option && !is_met(audit->settings, option, name))
        g_string_append_printf(audit->missing, "%s--%s", audit->missing->len ? ", " : "", value);
    return true;
}

static char *missing_secrets(const Settings *settings, const char *text, size_t length) {
    Audit audit = {settings, g_string_new(NULL)};
    Ini_read(text, length, "", audit_entry, &audit, NULL);
    return g_string_free(audit.missing, audit.missing->len == 0);
}

char *Settings_missing_secrets(const Settings *settings, const char *job) {
    return missing_secrets(settings, job, strlen(job));
}

Settings *Job_load(const Settings *typed, Verb verb, GError **error) {
    g_autoptr(GString) text = Value_read_file(Option_find("job"), typed->job, LARGEST_JOB, error);
    g_autoptr(Settings) settings = Settings_new();
    if (!text || !Settings_read_job(settings, text->str, text->len, typed->job, error))
        return NULL;
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
        if (!Option_is_for(option, verb))
            Settings_forget(settings, option);
    Settings_override(settings, typed);

    g_autofree char *missing =
        verb == VERB_EXPORT ? NULL : missing_secrets(settings, text->str, text->len);
    if (!missing)
        return g_steal_pointer(&settings);
    g_autofree char *shown = Text_printable(missing);
    Error_set(error, ERROR_USAGE, "%s was saved without its secrets; give %s again", typed->job,
              shown);
    return NULL;
}
