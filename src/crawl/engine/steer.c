#include "crawl/engine/state.h"

#include "base/error.h"
#include "base/format.h"
#include "crawl/schedule/gate.h"

static bool matches_failure(const Task *task, const FailureFilter *filter) {
    const Attempt *attempt = task->attempt;
    return attempt && (!filter->url || g_str_equal(filter->url, task->claim->url)) &&
           (!filter->reason || filter->reason == attempt->verdict.reason) &&
           (!filter->status || filter->status == attempt->response.status) &&
           (!filter->cause || g_strcmp0(filter->cause, attempt->verdict.cause) == 0);
}

static void forgive_host(void *name, void *value, void *unused) {
    (void)name, (void)unused;
    Host *host = value;
    for (size_t i = 0; i < G_N_ELEMENTS(host->gates); i++)
        Gate_forgive(&host->gates[i]);
}

static bool read_failure_filter(const Command *command, GString *url, FailureFilter *filter,
                                GError **error) {
    const char *first = command->words[0];
    if (!first)
        return true;
    if (Reason_parse(first, &filter->reason)) {
        filter->status = command->words[1] ? (int)g_ascii_strtoll(command->words[1], NULL, 10) : 0;
        filter->cause = command->words[2];
        return true;
    }
    if (!strpbrk(first, "./:"))
        return Error_set(error, ERROR_USAGE,
                         "retry: '%s' is neither a URL nor a reason, such as http or timeout",
                         first);
    bool clean = Giver_clean(first, url, NULL, error);
    filter->url = url->str;
    return clean;
}

static bool retry(Engine *engine, const Command *command, char **reply, GError **error) {
    g_autoptr(GString) url = g_string_new(NULL);
    FailureFilter filter = {0};
    if (!read_failure_filter(command, url, &filter, error))
        return false;
    Micros now = g_get_monotonic_time();
    g_autoptr(GPtrArray) tasks = Scheduler_tasks(&engine->scheduler);
    for (guint i = 0; i < tasks->len; i++) {
        Task *task = tasks->pdata[i];
        if (task->state == TASK_WAITING && matches_failure(task, &filter))
            Scheduler_move(&engine->scheduler, task, TASK_READY, now);
    }
    Judge_probe_now(&engine->judge, now);
    Fetch_take_barred(engine, now);
    g_hash_table_foreach(engine->scheduler.hosts, forgive_host, NULL);
    g_hash_table_remove_all(engine->vetoes.cancelled);
    Engine_order(engine, Order_retry(&filter));
    uint64_t failed = engine->totals.outcomes[OUTCOME_FAILED];
    *reply = command->words[0] ? g_strdup("retrying")
                               : g_strdup_printf("retrying %s failed URL%s",
                                                 Format_count(failed).text, failed == 1 ? "" : "s");
    return true;
}

static bool add(Engine *engine, const char *typed, char **reply, GError **error) {
    g_autoptr(GString) url = g_string_new(NULL);
    g_autofree char *login = NULL;
    if (!Giver_clean(typed, url, &login, error))
        return false;
    Engine_order(engine, Order_add(url->str, login));
    *reply = g_strconcat("added ", url->str, NULL);
    return true;
}

static bool cancel(Engine *engine, const char *typed, char **reply, GError **error) {
    g_autoptr(GString) url = g_string_new(NULL);
    if (!Giver_clean(typed, url, NULL, error))
        return false;
    g_autoptr(GPtrArray) tasks = Scheduler_tasks(&engine->scheduler);
    for (guint i = 0; i < tasks->len; i++) {
        Task *task = tasks->pdata[i];
        if (!g_str_equal(task->claim->url, url->str) && !g_str_equal(Task_url(task), url->str))
            continue;
        if (Task_is_chore(task))
            continue;
        Fetch_withdraw(engine, task, WITHDRAW_CANCEL, g_get_monotonic_time());
        *reply = g_strconcat("cancelled ", url->str, NULL);
        return true;
    }
    g_hash_table_add(engine->vetoes.cancelled, g_strdup(url->str));
    *reply = g_strdup_printf("%s is not under way; it will be cancelled if it comes up", url->str);
    return true;
}

static bool exclude(Engine *engine, const char *expression, char **reply, GError **error) {
    if (!*expression)
        return Error_set(error, ERROR_USAGE, "exclude: the expression is empty");
    g_autofree char *set_reply = NULL;
    if (!Engine_set(engine, "exclude", expression, &set_reply, error))
        return false;
    GRegex *pattern = Filter_compile(expression, NULL);
    Micros now = g_get_monotonic_time();
    g_autoptr(GPtrArray) tasks = Scheduler_tasks(&engine->scheduler);
    for (guint i = 0; i < tasks->len; i++) {
        Task *task = tasks->pdata[i];
        bool under_way = task->state == TASK_ACTIVE || task->state == TASK_BUSY;
        if (!Task_is_chore(task) && !under_way && g_regex_match(pattern, task->claim->url, 0, NULL))
            Fetch_withdraw(engine, task, WITHDRAW_DROP, now);
    }
    Engine_order(engine, Order_exclude(pattern));
    g_ptr_array_add(engine->vetoes.drops, pattern);
    engine->vetoes.drops_order = engine->last_order;
    *reply = g_strconcat("excluded ", expression, NULL);
    return true;
}

// The host's limits are checked as the options that they stand in for.
static bool limit_host(Engine *engine, Host *host, const char *what, const char *value,
                       GError **error) {
    bool is_cap = g_str_equal(what, "cap");
    if ((!is_cap && !g_str_equal(what, "rate")) || !value)
        return Error_set(error, ERROR_USAGE, "host: say hold, release, drop, cap N or rate N");
    g_autoptr(Settings) checked = Settings_new();
    if (!Settings_set(checked, is_cap ? "per-host" : "rate", value, error))
        return false;
    if (is_cap)
        host->cap = (uint32_t)MAX(checked->per_host, 0);
    else
        host->rate = checked->rate;
    Memory_save_host(engine, host);
    return true;
}

static bool steer_host(Engine *engine, const Command *command, char **reply, GError **error) {
    const char *name = command->words[0];
    const char *what = command->words[1] ? command->words[1] : "";
    Host *host = g_hash_table_lookup(engine->scheduler.hosts, name);
    if (!host && engine->shared)
        host = Scheduler_host(&engine->scheduler, name, strlen(name));
    if (!host)
        return Error_set(error, ERROR_USAGE, "host: the crawl has no host '%s'", name);
    if (g_str_equal(what, "drop")) {
        g_autofree char *escaped = g_regex_escape_string(name, -1);
        g_autofree char *expression = g_strdup_printf("^https?://%s/", escaped);
        return exclude(engine, expression, reply, error);
    }
    if (g_str_equal(what, "hold") || g_str_equal(what, "release"))
        host->held = g_str_equal(what, "hold");
    else if (!limit_host(engine, host, what, command->words[2], error))
        return false;
    Scheduler_review(&engine->scheduler, host, g_get_monotonic_time());
    *reply = g_strjoin(" ", name, what, command->words[2], NULL);
    return true;
}

static bool obey(Engine *engine, const Command *command, char **reply, GError **error) {
    const char *const *words = command->words;
    switch (command->kind) {
    case COMMAND_PAUSE:
    case COMMAND_RESUME:
        engine->paused = command->kind == COMMAND_PAUSE;
        Log_write(LOG_INFO, NULL, "%s", engine->paused ? "paused" : "resumed");
        return true;
    case COMMAND_SET:
        return Engine_set(engine, words[0], words[1] ? words[1] : "", reply, error);
    case COMMAND_RETRY:
        return retry(engine, command, reply, error);
    case COMMAND_ADD:
        return add(engine, words[0], reply, error);
    case COMMAND_CANCEL:
        return cancel(engine, words[0], reply, error);
    case COMMAND_EXCLUDE:
        return exclude(engine, words[0], reply, error);
    case COMMAND_HOST:
        return steer_host(engine, command, reply, error);
    default:
        engine->stopping = true;
        return true;
    }
}

bool Engine_obey(Engine *engine, const Command *command, char **reply, GError **error) {
    uint64_t last_order = engine->last_order;
    bool obeyed = obey(engine, command, reply, error);
    // The very next snapshot must not say FINISHED over work that the store has yet to hear of.
    engine->finished &= engine->last_order == last_order;
    return obeyed;
}
