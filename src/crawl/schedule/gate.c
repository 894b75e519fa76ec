#include "crawl/schedule/gate.h"

#include "page/url.h"

#define RULES_LAST (24 * HOUR) // RFC 9309, 2.4

static size_t path_offset(const char *url) {
    return Url_split(url, strlen(url)).path;
}

Passage Gate_check(const Gate *gate, const Task *task, Micros now) {
    if (gate->state == GATE_LOADING)
        return PASSAGE_PENDING;
    if (gate->state == GATE_UNKNOWN || now - gate->fetched_at > RULES_LAST)
        return PASSAGE_UNKNOWN;
    if (gate->state == GATE_FAILED) {
        // A link may have been refused an address that the user's own URL can use.
        const Attempt *failure = gate->failure;
        bool refused_link = failure->verdict.reason == REASON_PRIVATE_ADDRESS && !gate->trusted;
        return refused_link && task->trusted ? PASSAGE_UNKNOWN : PASSAGE_BARRED;
    }
    const char *url = Task_url(task);
    return !gate->robots || Robots_allow(gate->robots, url + path_offset(url)) ? PASSAGE_ALLOWED
                                                                               : PASSAGE_BARRED;
}

Task *Gate_load(Gate *gate, const Task *task) {
    const char *url = Task_url(task);
    g_autofree char *robots_url = g_strdup_printf("%.*s/robots.txt", (int)path_offset(url), url);
    gate->state = GATE_LOADING;
    gate->trusted = task->trusted;
    return Task_for_chore(TASK_ROBOTS, robots_url, task->host, task->trusted ? TRAIT_TRUSTED : 0);
}

static bool allows_all(const Attempt *attempt) {
    Reason reason = attempt->verdict.reason;
    return (reason == REASON_HTTP && attempt->response.status < 500) ||
           reason == REASON_REDIRECT_LOOP || attempt->verdict.outcome == OUTCOME_SKIPPED;
}

void Gate_learn(Gate *gate, Task *fetch, Micros now) {
    gate->fetched_at = now;
    g_clear_pointer(&gate->failure, Attempt_unref);
    if (fetch->attempt->verdict.outcome == OUTCOME_OK || allows_all(fetch->attempt)) {
        g_clear_pointer(&gate->robots, Robots_free);
        gate->robots = g_steal_pointer(&fetch->harvest.robots);
        gate->state = GATE_OPEN;
    } else if (gate->robots) {
        gate->state = GATE_OPEN; // yesterday's rules are better than none
    } else {
        gate->failure = Attempt_ref(fetch->attempt);
        gate->state = GATE_FAILED;
    }
}

void Gate_explain(const Gate *gate, Task *task) {
    int redirect_status = task->hops && task->attempt ? task->attempt->response.status : 0;
    Attempt *attempt = Task_new_attempt(task);
    attempt->response.status = redirect_status;
    if (!gate->failure) {
        Attempt_conclude(attempt, OUTCOME_SKIPPED, REASON_ROBOTS, "disallowed",
                         "robots.txt disallows it");
        return;
    }
    const Verdict *why = &gate->failure->verdict;
    bool answered = gate->failure->response.status != 0;
    Attempt_conclude(attempt, OUTCOME_FAILED, answered ? REASON_ROBOTS : why->reason, why->cause,
                     "robots.txt could not be fetched: %s", why->message);
}

void Gate_forgive(Gate *gate) {
    if (gate->state == GATE_FAILED)
        gate->state = GATE_UNKNOWN;
}
