#include "settings/settings.h"

#include "base/error.h"
#include "settings/assign.h"
#include "settings/scalar.h"
#include "settings/secret.h"
#include "settings/spelling.h"
#include "settings/value.h"

#include <string.h>

enum { MOST_NAMED_VALUES = 1000, LARGEST_BODY = 1 << 20 };

static bool is_given(const Settings *settings, const Option *option) {
    size_t place = (size_t)(option - OPTIONS);
    return settings->given[place / 64] >> place % 64 & 1;
}

static void mark_given(Settings *settings, const Option *option, bool given) {
    size_t place = (size_t)(option - OPTIONS);
    settings->given[place / 64] &= ~(UINT64_C(1) << place % 64);
    settings->given[place / 64] |= (uint64_t)given << place % 64;
}

void Settings_forget(Settings *settings, const Option *option) {
    if (Option_is(option, TRAIT_REPEATABLE))
        g_ptr_array_set_size(VALUE(GPtrArray *, settings, option), 0);
    else if (Option_holds_text(option))
        g_clear_pointer(&VALUE(char *, settings, option), g_free);
    else
        Scalar_reset(settings, option);
    mark_given(settings, option, false);
}

Settings *Settings_new(void) {
    Settings *settings = g_new0(Settings, 1);
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (Option_is(option, TRAIT_REPEATABLE))
            VALUE(GPtrArray *, settings, option) = g_ptr_array_new_with_free_func(g_free);
        Settings_forget(settings, option);
    }
    return settings;
}

void Settings_free(Settings *settings) {
    if (!settings)
        return;
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (Option_is(option, TRAIT_REPEATABLE))
            g_ptr_array_unref(VALUE(GPtrArray *, settings, option));
        else if (Option_holds_text(option))
            g_free(VALUE(char *, settings, option));
    }
    g_free(settings);
}

static void keep_text(Settings *settings, const Option *option, const char *value) {
    char *copy = g_strdup(value);
    if (Option_is(option, TRAIT_REPEATABLE)) {
        g_ptr_array_add(VALUE(GPtrArray *, settings, option), copy);
    } else {
        g_free(VALUE(char *, settings, option));
        VALUE(char *, settings, option) = copy;
    }
}

static void append_texts(Settings *settings, const Option *option, Texts texts) {
    for (size_t i = 0; i < texts.count; i++)
        keep_text(settings, option, texts.items[i]);
}

Settings *Settings_copy(const Settings *settings) {
    Settings *copy = g_memdup2(settings, sizeof *settings);
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (!Option_holds_text(option))
            continue;
        if (Option_is(option, TRAIT_REPEATABLE))
            VALUE(GPtrArray *, copy, option) = g_ptr_array_new_with_free_func(g_free);
        else
            VALUE(char *, copy, option) = NULL;
        append_texts(copy, option, Value_texts(settings, option));
    }
    return copy;
}

static bool find_named(const GPtrArray *list, const Option *option, const char *value, guint *at) {
    for (*at = 0; *at < list->len; (*at)++)
        if (Value_same_name(option, list->pdata[*at], value))
            return true;
    return false;
}

// Adds, replaces or removes a header, field or parameter. A parameter's key may come twice.
static bool keep_named(Settings *settings, const Option *option, const char *value,
                       GError **error) {
    GPtrArray *list = VALUE(GPtrArray *, settings, option);
    bool removes = Value_is_removal(option, value);
    guint at = 0;
    if (option->type != OPTION_PARAM && find_named(list, option, value, &at)) {
        g_ptr_array_remove_index(list, at);
        if (!removes)
            g_ptr_array_insert(list, (int)at, g_strdup(value));
        return true;
    }
    if (removes && option->type == OPTION_FIELD)
        return Value_refuse(error, option, value, "the selector is missing");
    if (list->len >= MOST_NAMED_VALUES)
        return Value_refuse(error, option, value, "there may be at most %d", MOST_NAMED_VALUES);
    keep_text(settings, option, value);
    return true;
}

static bool keep_body(Settings *settings, const Option *option, const char *value, GError **error) {
    if (value[0] != '@' || value[1] == '@') {
        keep_text(settings, option, value + (value[0] == '@'));
        return true;
    }
    g_autoptr(GString) body = Value_read_file(option, value + 1, LARGEST_BODY, error);
    if (!body)
        return false;
    if (strlen(body->str) != body->len)
        return Value_refuse(error, option, value, "the file is not UTF-8 text: it holds a NUL");
    g_auto(GStrv) lines = g_strsplit_set(body->str, "\r\n", -1);
    g_autofree char *joined = g_strjoinv("", lines);
    keep_text(settings, option, joined + (g_str_has_prefix(joined, "\uFEFF") ? 3 : 0));
    return true;
}

static bool set_text(Settings *settings, const Option *option, const char *value, GError **error) {
    if (!Value_check(option, value, error))
        return false;
    if (Value_name_length(option, value))
        return keep_named(settings, option, value, error);
    if (option->type == OPTION_BODY)
        return keep_body(settings, option, value, error);
    keep_text(settings, option, value);
    return true;
}

static bool set_option(Settings *settings, const Option *option, const char *value,
                       GError **error) {
    if (!value && option->type != OPTION_FLAG)
        return Error_set(error, ERROR_USAGE, "--%s needs a value: %s", option->name,
                         option->placeholder);
    if (value && !*value)
        Settings_forget(settings, option);
    else if (value && Option_holds_text(option)
                 ? !set_text(settings, option, value, error)
                 : !Scalar_set(settings, option, value ? value : "yes", error))
        return false;
    mark_given(settings, option, true);
    return true;
}

bool Settings_add(Settings *settings, const Option *option, const char *value, GError **error) {
    bool joins = (option->type == OPTION_BODY || option->type == OPTION_COOKIE) && value && *value;
    g_autofree char *earlier = joins ? g_strdup(VALUE(char *, settings, option)) : NULL;
    if (earlier && (Value_is_path(option, earlier) || Value_is_path(option, value)))
        return Error_set(error, ERROR_USAGE, "--%s takes one file, or cookies as text, not both",
                         option->name);
    if (!set_option(settings, option, value, error))
        return false;
    if (earlier) {
        g_autofree char *both = g_strconcat(earlier, option->type == OPTION_BODY ? "&" : "; ",
                                            VALUE(char *, settings, option), NULL);
        if (strlen(both) > LARGEST_BODY)
            return Error_set(error, ERROR_USAGE, "--%s is larger than 1M in all", option->name);
        keep_text(settings, option, both);
    }
    return true;
}

const Option *Settings_find_option(const char *name, GError **error) {
    const Option *option = Option_find(name);
    if (!option) {
        Spelling spelling = {.typed = name};
        for (size_t i = 0; i < OPTION_COUNT; i++)
            Spelling_consider(&spelling, OPTIONS[i].name);
        Spelling_consider(&spelling, "help");
        Spelling_consider(&spelling, "version");
        Spelling_refuse(&spelling, "option", "--", error);
    }
    return option;
}

bool Settings_set(Settings *settings, const char *name, const char *value, GError **error) {
    const Option *option = Settings_find_option(name, error);
    return option && (!value || !*value || Value_check_file(option, value, error)) &&
           set_option(settings, option, value, error);
}

bool Settings_check_files(const Settings *settings, GError **error) {
    return (!settings->cookie ||
            Value_check_file(Option_find("cookie"), settings->cookie, error)) &&
           (!settings->cacert || Value_check_file(Option_find("cacert"), settings->cacert, error));
}

bool Settings_is_given(const Settings *settings, const char *name) {
    const Option *option = Option_find(name);
    g_assert(option);
    return is_given(settings, option);
}

char *Settings_show(const Settings *settings, const char *name) {
    const Option *option = Option_find(name);
    g_assert(option);
    if (!Option_holds_text(option))
        return Scalar_show(settings, option);
    GString *shown = g_string_new(NULL);
    Texts texts = Value_texts(settings, option);
    for (size_t i = 0; i < texts.count; i++) {
        g_autofree char *masked = Secret_mask(option, texts.items[i]);
        g_string_append_printf(shown, "%s%s", i ? "\n" : "", masked);
    }
    return g_string_free(shown, FALSE);
}

// Giving a secret header again must not cost the stored plain ones.
static void override_by_name(Settings *settings, const Option *option, Texts newer) {
    GPtrArray *list = VALUE(GPtrArray *, settings, option);
    guint at = 0;
    for (size_t i = 0; i < newer.count && option->type == OPTION_PARAM; i++)
        while (find_named(list, option, newer.items[i], &at))
            g_ptr_array_remove_index(list, at);
    for (size_t i = 0; i < newer.count; i++) {
        if (option->type == OPTION_HEADER && find_named(list, option, newer.items[i], &at))
            keep_named(settings, option, newer.items[i], NULL);
        else
            keep_text(settings, option, newer.items[i]);
    }
}

static void override_option(Settings *settings, const Option *option, const Settings *newer) {
    if (!Option_holds_text(option)) {
        g_autofree char *value = Scalar_show(newer, option);
        Scalar_set(settings, option, value, NULL);
        return;
    }
    Texts texts = Value_texts(newer, option);
    if (texts.count > 0 && (option->type == OPTION_HEADER || option->type == OPTION_PARAM)) {
        override_by_name(settings, option, texts);
    } else {
        Settings_forget(settings, option);
        append_texts(settings, option, texts);
    }
}

void Settings_override(Settings *settings, const Settings *newer) {
    // The older format was meant for the older outputs.
    if (newer->outputs->len > 0 && settings->outputs->len > 0)
        Settings_forget(settings, Option_find("format"));
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        if (is_given(newer, option)) {
            override_option(settings, option, newer);
            mark_given(settings, option, true);
        }
    }
}

bool Settings_has_credentials(const Settings *settings) {
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        bool is_for_others = option->type == OPTION_PROXY || option->type == OPTION_PLACE;
        if (!Option_is(option, TRAIT_SECRET) || is_for_others)
            continue;
        Texts texts = Value_texts(settings, option);
        for (size_t i = 0; i < texts.count; i++)
            if (Secret_is_in(option, texts.items[i]))
                return true;
    }
    return settings->cookie != NULL;
}
