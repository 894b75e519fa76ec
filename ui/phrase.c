#include "ui/phrase.h"

#include <string.h>

G_GNUC_PRINTF(1, 2) static Phrase phrase(const char *format, ...) {
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Phrase Phrase_count(uint64_t count, const char *noun) {
    return phrase("%s %s%s", Format_count(count).text, noun, count == 1 ? "" : "s");
}

Phrase Phrase_rate(double per_second) {
    if (per_second < 99.95)
        return phrase("%.1f", per_second);
    return phrase("%s", Format_count((uint64_t)(per_second + 0.5)).text);
}

Phrase Phrase_bandwidth(double bytes_per_second) {
    Figure amount = Format_bytes((uint64_t)bytes_per_second);
    int digits = (int)strlen(amount.text) - 1;
    const char *unit = amount.text + digits;
    return phrase("%.*s %sB/s", digits, amount.text, *unit == 'B' ? "" : unit);
}

Phrase Phrase_ago(Micros span) {
    if (span < SECOND)
        return phrase("now");
    return span < MINUTE ? phrase("%ds ago", (int)(span / SECOND))
                         : phrase("%s ago", Format_span(span).text);
}

int Phrase_percent(uint64_t part, uint64_t whole) {
    if (part == 0 || part >= whole)
        return part ? 100 : 0;
    int rounded = (int)(100.0 * (double)part / (double)whole + 0.5);
    return CLAMP(rounded, 1, 99);
}

const char *Phrase_state(CrawlState state) {
    static const char *const NAMES[] = {"RUNNING", "PAUSED", "FINISHED", "STOPPED"};
    return NAMES[state];
}

const char *Phrase_phase(Phase phase) {
    static const char *const NAMES[PHASE_COUNT] = {"DNS", "connect", "TLS", "wait", "download"};
    return NAMES[phase];
}

const char *Phrase_hold(Hold hold) {
    static const char *const NAMES[HOLD_COUNT] = {
        [HOLD_NONE] = "ready",      [HOLD_PAUSED] = "on hold",    [HOLD_PER_HOST] = "host cap",
        [HOLD_RATE] = "rate limit", [HOLD_DELAY] = "crawl-delay", [HOLD_BACKOFF] = "backoff",
        [HOLD_OUTAGE] = "outage",   [HOLD_ROBOTS] = "robots.txt", [HOLD_STORAGE] = "storage",
        [HOLD_PARSER] = "parser",   [HOLD_MEMORY] = "memory",     [HOLD_EMPTY] = "no queue",
    };
    return NAMES[hold];
}

Role Phrase_hold_role(Hold hold) {
    switch (hold) {
    case HOLD_NONE:
        return ROLE_GOOD;
    case HOLD_EMPTY:
        return ROLE_DIM;
    case HOLD_OUTAGE:
        return ROLE_BAD;
    case HOLD_PER_HOST:
    case HOLD_RATE:
    case HOLD_DELAY:
    case HOLD_ROBOTS:
        return ROLE_MIDDLE;
    default:
        return ROLE_WARNING;
    }
}

Role Phrase_status_role(int status) {
    static const Role BY_DIGIT[] = {ROLE_BAD, ROLE_DIM, ROLE_GOOD, ROLE_HOST, ROLE_WARNING};
    return status >= 0 && status < 500 ? BY_DIGIT[status / 100] : ROLE_BAD;
}

const char *Phrase_host(const char *url) {
    const char *slashes = strstr(url, "://");
    return slashes ? slashes + strlen("://") : url;
}

const char *Phrase_path(const char *url) {
    const char *host = Phrase_host(url);
    return host + strcspn(host, "/");
}

bool Phrase_same_host(const char *url, const char *other) {
    const char *host = Phrase_host(url);
    return strncmp(host, Phrase_host(other), (size_t)(Phrase_path(url) - host) + 1) == 0;
}

static void add_dash(Line *line) {
    Line_add(line, ROLE_DIM, "-");
}

void Phrase_url(Line *line, const char *url) {
    Phrase_url_beside(line, url, NULL);
}

void Phrase_url_beside(Line *line, const char *url, const char *beside) {
    if (!url) {
        add_dash(line);
        return;
    }
    const char *host = Phrase_host(url), *path = Phrase_path(url);
    if (!beside || !Phrase_same_host(url, beside))
        Line_add_bytes(line, ROLE_HOST, host, (size_t)(path - host));
    Line_add(line, ROLE_TEXT, path);
}

void Phrase_span(Line *line, Role role, Micros span) {
    if (span < 0)
        add_dash(line);
    else
        Line_add(line, role, Format_span(span).text);
}

void Phrase_size(Line *line, int64_t bytes) {
    if (bytes <= 0)
        add_dash(line);
    else
        Line_add(line, ROLE_TEXT, Format_bytes((uint64_t)bytes).text);
}

void Phrase_figure(Line *line, Role role, uint64_t count) {
    Line_add(line, count ? role : ROLE_DIM, Format_count(count).text);
}

void Phrase_cause(Line *line, Reason reason, int status, const char *cause) {
    int start = line->width;
    if (reason == REASON_HTTP)
        Line_printf(line, Phrase_status_role(status), "HTTP %d", status);
    else
        Line_add(line, ROLE_BAD, Reason_title(reason));
    Line_pad(line, MAX(start + 9, line->width + 1));
    Line_add(line, ROLE_TEXT, cause);
}

void Phrase_timings(Line *line, const Micros *phases) {
    int start = line->count;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        if (phases[phase] < 0)
            continue;
        Line_printf(line, ROLE_DNS + phase, "%s%s ", line->count > start ? "   " : "",
                    Phrase_phase(phase));
        Phrase_span(line, ROLE_TEXT, phases[phase]);
    }
    if (line->count == start)
        add_dash(line);
}

void Phrase_skipped(Line *line, const Snapshot *crawl) {
    const Totals *totals = &crawl->totals;
    const uint64_t *reasons = totals->reasons;
    uint64_t others = reasons[REASON_SCOPE] + reasons[REASON_DUPLICATE] + reasons[REASON_LOGOUT] +
                      reasons[REASON_TRAP];
    const struct {
        uint64_t count;
        const char *name;
    } parts[] = {
        // The reason `robots` also counts failures.
        {totals->outcomes[OUTCOME_SKIPPED] - MIN(others, totals->outcomes[OUTCOME_SKIPPED]),
         "robots.txt"},
        {reasons[REASON_SCOPE] + crawl->counters.links_ruled_out, "out of scope"},
        {reasons[REASON_DUPLICATE], "duplicate"},
        {reasons[REASON_LOGOUT], "logout"},
        {reasons[REASON_TRAP], "trap"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i].count > 0)
            Line_printf(line, ROLE_DIM, "%s%s %s", line->count ? ", " : "Skipped, not errors: ",
                        Format_count(parts[i].count).text, parts[i].name);
}
