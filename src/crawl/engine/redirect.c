#include "crawl/engine/state.h"

#include "crawl/hazard.h"
#include "page/url.h"

enum { MOST_HOPS = 20 };

static bool is_redirect(int status) {
    return (status >= 301 && status <= 303) || status == 307 || status == 308;
}

bool Redirect_is_hazard(const Engine *engine, Task *task) {
    const char *url = Task_url(task);
    const char *trap = Hazard_trap(url);
    bool logs_out = !trap && (engine->rules->has_credentials || Scope_has_logins(engine->scope)) &&
                    Hazard_logs_out(url);
    if (!trap && !logs_out)
        return false;
    Attempt *attempt = task->attempt ? task->attempt : Task_new_attempt(task);
    if (trap)
        Attempt_conclude(attempt, OUTCOME_SKIPPED, REASON_TRAP, "trap", "%s", trap);
    else
        Attempt_conclude(attempt, OUTCOME_SKIPPED, REASON_LOGOUT, "logs out",
                         "it would end the login");
    return true;
}

// False if the hop may be followed; else the task has its verdict.
static bool stops_at_hop(const Engine *engine, Task *task) {
    Attempt *attempt = task->attempt;
    const Rules *rules = engine->rules;
    unsigned traits = task->claim->traits;
    if (task->hops > MOST_HOPS) {
        Attempt_conclude(attempt, OUTCOME_FAILED, REASON_REDIRECT_LOOP, "endless",
                         "more than %d redirects", MOST_HOPS);
        return true;
    }
    if (task->kind != TASK_PAGE || traits & TRAIT_GIVEN)
        return false;
    bool only_checked = !(traits & (TRAIT_FOLLOW | TRAIT_EXTRACT));
    bool in_scope = only_checked || Scope_holds(engine->scope, rules->settings->scope, task->hop);
    if (in_scope && Rules_admit(rules, task->hop))
        return Redirect_is_hazard(engine, task);
    Attempt_conclude(attempt, OUTCOME_SKIPPED, REASON_SCOPE, "out of scope",
                     "it redirects to %s, which is %s", task->hop,
                     in_scope ? "filtered out" : "out of scope");
    return true;
}

static void go_to_hop(Engine *engine, Task *task, Micros now) {
    Scheduler_move(&engine->scheduler, task, TASK_LOOSE, now);
    task->host = Scheduler_host_of(&engine->scheduler, task->hop);
    Scheduler_move(&engine->scheduler, task, TASK_READY, now);
}

static void refuse_location(Attempt *attempt, const char *location) {
    const char *scheme = g_uri_peek_scheme(location);
    if (scheme && !g_str_equal(scheme, "http") && !g_str_equal(scheme, "https"))
        Attempt_conclude(attempt, OUTCOME_SKIPPED, REASON_SCOPE, "out of scope",
                         "it redirects to a %.20s: URL, and only http and https are followed",
                         scheme);
    else
        Attempt_conclude(attempt, OUTCOME_FAILED, REASON_HTTP, "bad location",
                         "HTTP %d: its Location is no valid URL", attempt->response.status);
}

bool Redirect_follow(Engine *engine, Task *task, Micros now) {
    Attempt *attempt = task->attempt;
    const Response *response = &attempt->response;
    if (!is_redirect(response->status) || response->fault.reason)
        return false;
    const char *location = Response_header(response, "Location");
    if (!location)
        return false;
    Url base = Url_split(attempt->url, strlen(attempt->url));
    g_autoptr(GString) target = g_string_new(NULL);
    if (!Url_resolve_location(&base, location, target)) {
        refuse_location(attempt, location);
        Fetch_conclude(engine, task, now);
        return true;
    }
    attempt->location = g_strdup(target->str);
    Stats_count_attempt(&engine->stats, attempt, now);
    Task_follow(task);
    if (stops_at_hop(engine, task)) {
        Fetch_conclude(engine, task, now);
    } else if (task->kind != TASK_PAGE) {
        go_to_hop(engine, task, now);
    } else {
        if (task->claim->traits & TRAIT_GIVEN &&
            !Scheduler_host_of(&engine->scheduler, task->hop)->given)
            Memory_note_move(engine, task->host);
        Engine_order(engine, Order_hop(task));
    }
    return true;
}

void Redirect_take_answer(Engine *engine, const HopNews *news, Micros now) {
    Task *task = news->token;
    if (news->answer == HOP_HANDED_ON)
        task->withdrawal = WITHDRAW_VOID;
    if (news->answer == HOP_GO && !task->withdrawal) {
        go_to_hop(engine, task, now);
        return;
    }
    Attempt_conclude(task->attempt, OUTCOME_SKIPPED, REASON_DUPLICATE, "duplicate",
                     "it redirects to %s, which the crawl already has", task->hop);
    Fetch_conclude(engine, task, now);
}
