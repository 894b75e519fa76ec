#include "crawl/attempt.h"

Attempt *Attempt_new(const char *url) {
    size_t size = strlen(url) + 1;
    Attempt *attempt = g_malloc0(sizeof *attempt + size);
    attempt->references = 1;
    memcpy(attempt->url, url, size);
    return attempt;
}

Attempt *Attempt_ref(Attempt *attempt) {
    attempt->references++;
    return attempt;
}

void Attempt_unref(Attempt *attempt) {
    if (--attempt->references > 0)
        return;
    Response_clear(&attempt->response);
    g_free(attempt->verdict.message);
    g_free(attempt->location);
    g_free(attempt->title);
    g_free(attempt->preview);
    g_free(attempt);
}

void Attempt_conclude(Attempt *attempt, Outcome outcome, Reason reason, const char *cause,
                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(attempt->verdict.message);
    attempt->verdict = (Verdict){outcome, reason, cause, g_utf8_make_valid(message, -1), false};
}

static const struct {
    int status;
    bool transient;
    const char *cause;
} STATUSES[] = {
    {304, false, "not modified"}, {400, false, "bad request"}, {401, false, "login needed"},
    {403, false, "forbidden"},    {404, false, "not found"},   {405, false, "wrong method"},
    {407, false, "proxy login"},  {408, true, "timed out"},    {410, false, "gone"},
    {429, true, "rate limited"},  {451, false, "legal block"}, {500, true, "server error"},
    {502, true, "bad gateway"},   {503, true, "unavailable"},  {504, true, "gateway timeout"},
};

static void conclude_by_status(Attempt *attempt, int status) {
    const char *cause = status < 400 ? "no location" : status < 500 ? "refused" : "server error";
    bool transient = false;
    for (size_t i = 0; i < G_N_ELEMENTS(STATUSES); i++) {
        if (STATUSES[i].status == status) {
            cause = STATUSES[i].cause;
            transient = STATUSES[i].transient;
        }
    }
    Attempt_conclude(attempt, OUTCOME_FAILED, REASON_HTTP, cause, "HTTP %d: %s", status, cause);
    attempt->verdict.transient = transient;
}

void Attempt_read_status(Attempt *attempt) {
    const Fault *fault = &attempt->response.fault;
    if (fault->reason) {
        attempt->verdict = (Verdict){OUTCOME_FAILED, fault->reason, fault->cause,
                                     g_strdup(fault->message), fault->transient};
    } else if (attempt->response.status / 100 != 2) {
        conclude_by_status(attempt, attempt->response.status);
    }
}

void Harvest_clear(Harvest *harvest) {
    g_free(harvest->data);
    g_free(harvest->links);
    g_clear_pointer(&harvest->body, g_bytes_unref);
    g_clear_pointer(&harvest->robots, Robots_free);
    *harvest = (Harvest){0};
}
