#include "crawl/rules.h"

#include "base/error.h"
#include "base/hash.h"
#include "crawl/source/pattern.h"
#include "settings/secret.h"

GRegex *Filter_compile(const char *expression, GError **error) {
    g_autoptr(GError) fault = NULL;
    GRegex *filter = g_regex_new(expression, G_REGEX_RAW, 0, &fault);
    if (!filter)
        Error_set(error, ERROR_USAGE, "%s", fault->message);
    return filter;
}

bool Filter_any_matches(const GPtrArray *filters, const char *url) {
    for (guint i = 0; i < filters->len; i++) {
        if (g_regex_match(filters->pdata[i], url, 0, NULL))
            return true;
    }
    return false;
}

static bool compile_all(const GPtrArray *expressions, GPtrArray *filters, GError **error) {
    for (guint i = 0; i < expressions->len; i++) {
        GRegex *filter = Filter_compile(expressions->pdata[i], error);
        if (!filter)
            return false;
        g_ptr_array_add(filters, filter);
    }
    return true;
}

static bool is_one_typed_url(const Settings *settings) {
    if (settings->urls->len != 1 || settings->inputs->len > 0 || settings->sitemaps->len > 0)
        return false;
    if (settings->no_patterns)
        return true;
    g_autoptr(Pattern) pattern = Pattern_parse(settings->urls->pdata[0], NULL);
    return pattern && Pattern_is_literal(pattern);
}

static uint32_t depth_of(const Settings *settings) {
    if (settings->depth != SETTING_AUTO)
        return (uint32_t)settings->depth;
    bool selects_links = settings->follow->len > 0 || settings->detail->len > 0;
    return selects_links || is_one_typed_url(settings) ? DEPTH_ENDLESS : 0;
}

static uint64_t recipe_of(const Settings *settings) {
    if (settings->fields->len == 0)
        return 0;
    g_autoptr(GString) text = g_string_new(settings->each);
    for (guint i = 0; i < settings->fields->len; i++)
        g_string_append_printf(text, "\n%s", (const char *)settings->fields->pdata[i]);
    return Hash_bytes(text->str, text->len);
}

static const char *method_of(const Settings *settings) {
    if (!settings->method)
        return settings->data ? "POST" : NULL;
    return g_str_equal(settings->method, "GET") && !settings->data ? NULL : settings->method;
}

static void sort_params(Rules *rules) {
    const GPtrArray *params = rules->settings->params;
    for (guint i = 0; i < params->len; i++) {
        bool is_secret = Secret_is_in(Option_find("param"), params->pdata[i]);
        g_ptr_array_add(is_secret ? rules->secret_params : rules->plain_params, params->pdata[i]);
    }
}

Rules *Rules_new(const Settings *settings, GError **error) {
    g_autoptr(Rules) rules = g_new(Rules, 1);
    uint32_t depth = depth_of(settings);
    *rules = (Rules){
        .references = 1,
        .settings = Settings_copy(settings),
        .include = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref),
        .exclude = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref),
        .plain_params = g_ptr_array_new(),
        .secret_params = g_ptr_array_new(),
        .depth = depth,
        .stored_depth = MIN(depth + settings->check_links, DEPTH_ENDLESS),
        .recipe = recipe_of(settings),
        .page_traits = TRAIT_FOLLOW | (settings->detail->len > 0 ? 0 : TRAIT_EXTRACT),
        .keeps_bodies = !settings->no_bodies || settings->save,
        .has_credentials = Settings_has_credentials(settings),
    };
    rules->method = method_of(rules->settings);
    sort_params(rules);
    if (!compile_all(settings->include, rules->include, error) ||
        !compile_all(settings->exclude, rules->exclude, error))
        return NULL; // NOLINT(clang-analyzer-unix.Malloc): it does not follow g_autoptr
    g_autoptr(PageReader) reader = Rules_new_reader(rules, error);
    return reader ? g_steal_pointer(&rules) : NULL;
}

Rules *Rules_ref(Rules *rules) {
    rules->references++;
    return rules;
}

void Rules_unref(Rules *rules) {
    if (--rules->references > 0)
        return;
    Settings_free(rules->settings);
    g_ptr_array_unref(rules->include);
    g_ptr_array_unref(rules->exclude);
    g_ptr_array_unref(rules->plain_params);
    g_ptr_array_unref(rules->secret_params);
    g_free(rules);
}

PageReader *Rules_new_reader(const Rules *rules, GError **error) {
    const Settings *settings = rules->settings;
    Recipe recipe = {settings->fields, settings->each, settings->follow, settings->detail,
                     settings->require};
    return PageReader_new(&recipe, error);
}

bool Rules_admit(const Rules *rules, const char *url) {
    return (rules->include->len == 0 || Filter_any_matches(rules->include, url)) &&
           !Filter_any_matches(rules->exclude, url);
}

const char *Rules_agent(const Rules *rules) {
    const char *agent = rules->settings->user_agent;
    return agent ? agent : "crawltop/" CRAWLTOP_VERSION;
}
