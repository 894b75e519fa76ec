#include "crawl/engine/state.h"

#include "base/error.h"
#include "settings/options.h"

static bool is_one_of(const char *name, const char *const *names) {
    return g_strv_contains(names, name);
}

// `+1` and `-1` step from the slots in use, whether those were given or worked out.
static char *absolute_slots(const Engine *engine, const char *value) {
    gint64 step;
    if ((*value != '+' && *value != '-') ||
        !g_ascii_string_to_signed(value, 10, -SETTINGS_MOST_SLOTS, SETTINGS_MOST_SLOTS, &step,
                                  NULL))
        return g_strdup(value);
    return g_strdup_printf(
        "%d", (int)CLAMP(engine->scheduler.limits.slots + step, 1, SETTINGS_MOST_SLOTS));
}

static void adopt_rules(Engine *engine, Rules *rules, const char *name) {
    static const char *const WAYS_IN[] = {"header", "cookie",   "proxy",   "user", "user-agent",
                                          "cacert", "insecure", "timeout", NULL};
    Micros now = g_get_monotonic_time();
    g_autoptr(Rules) former = engine->rules;
    engine->rules = rules;
    engine->vetoes.scope_changed |= former->settings->scope != rules->settings->scope;
    Engine_order(engine, Order_rules(rules, former->stored_depth == 0 && rules->stored_depth > 0));
    if (former->recipe != rules->recipe)
        Revising_schedule(engine);
    Log_set_level(rules->settings->log_level);
    Limits_apply(engine, now);
    if (g_str_equal(name, "cookie"))
        Net_set_cookies(engine->net, rules->settings->cookie);
    if (is_one_of(name, WAYS_IN))
        Limits_configure_net(engine);
    if (is_one_of(name, WAYS_IN) || g_str_equal(name, "require"))
        Judge_probe_now(&engine->judge, now);
}

bool Engine_set(Engine *engine, const char *name, const char *value, char **reply, GError **error) {
    const Option *option = Option_find(name);
    if (option && !Option_is(option, TRAIT_LIVE))
        return Error_set(error, ERROR_USAGE, "--%s cannot change while the crawl runs", name);
    g_autofree char *slots =
        g_str_equal(name, "concurrency") ? absolute_slots(engine, value) : NULL;
    g_autoptr(Settings) settings = Settings_copy(engine->rules->settings);
    if (!Settings_set(settings, name, slots ? slots : value, error))
        return false;
    Rules *rules = Rules_new(settings, error);
    if (!rules)
        return false;
    adopt_rules(engine, rules, name);

    g_autofree char *shown = Settings_show(settings, name);
    g_strdelimit(shown, "\n", ' ');
    *reply = slots && engine->notice ? g_strdup(engine->notice)
                                     : g_strdup_printf("%s: %s", name, *shown ? shown : "none");
    Log_write(LOG_INFO, NULL, "set %s", *reply);
    return true;
}
