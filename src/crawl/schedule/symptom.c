#include "crawl/schedule/symptom.h"

const char CAUSE_LACKS_REQUIRED[] = "--require missed";

static bool is_network_fault(Reason reason) {
    return reason == REASON_DNS || reason == REASON_CONNECT || reason == REASON_TLS ||
           reason == REASON_TIMEOUT || reason == REASON_INCOMPLETE;
}

static bool is_refusal(const Task *task) {
    const Attempt *attempt = task->attempt;
    if (attempt->verdict.reason != REASON_HTTP)
        return attempt->verdict.cause == CAUSE_LACKS_REQUIRED;
    int status = attempt->response.status;
    if (task->kind == TASK_ROBOTS)
        return status >= 500;
    return status == 401 || status == 403 || status == 407 || status == 429 || status >= 500;
}

Symptom Symptom_of(const Task *task) {
    const Attempt *attempt = task->attempt;
    bool was_requested = attempt->response.started != 0;
    if (was_requested && is_network_fault(attempt->verdict.reason))
        return SYMPTOM_NETWORK;
    if (is_refusal(task))
        return SYMPTOM_REFUSED;
    if (task->kind != TASK_PAGE || attempt->verdict.outcome == OUTCOME_FAILED)
        return SYMPTOM_NONE;
    if (task->hops > 0 && task->first_method != METHOD_UNSAFE)
        return SYMPTOM_LURED;
    return attempt->verdict.outcome == OUTCOME_OK ? SYMPTOM_GOOD : SYMPTOM_NONE;
}

// A login form's query differs each time: it says where to return to, or holds a fresh token.
char *Symptom_lure(const char *url) {
    return g_strndup(url, strcspn(url, "?"));
}
