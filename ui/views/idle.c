// What holds the crawl back. An idle slot has no cause of its own, so the queued URLs are counted
// by what holds them.
#include "ui/phrase.h"
#include "ui/views/gauges.h"
#include "ui/widgets/chart.h"
#include "ui/widgets/sheet.h"

typedef struct {
    Hold holds[HOLD_COUNT]; // that hold any URL, the most first
    int count;
    uint64_t urls;
} Shares;

static Shares shares_of(const Snapshot *crawl) {
    Shares shares = {0};
    for (Hold hold = HOLD_NONE + 1; hold < HOLD_EMPTY; hold++) {
        if (crawl->held[hold] == 0)
            continue;
        int place = shares.count++;
        for (; place > 0 && crawl->held[shares.holds[place - 1]] < crawl->held[hold]; place--)
            shares.holds[place] = shares.holds[place - 1];
        shares.holds[place] = hold;
        shares.urls += crawl->held[hold];
    }
    return shares;
}

static uint32_t idle_slots(const Snapshot *crawl) {
    return crawl->slots - MIN(crawl->slots, crawl->active);
}

// A slot that is only between two requests does not count as idle.
static bool is_busy(const Snapshot *crawl) {
    return crawl->state == CRAWL_RUNNING && crawl->active > 0 &&
           (idle_slots(crawl) == 0 || crawl->held_by == HOLD_NONE);
}

static bool is_over(const Snapshot *crawl) {
    return crawl->state == CRAWL_FINISHED || crawl->state == CRAWL_STOPPED;
}

static void explain_end(Line *line, const Board *board) {
    const Snapshot *crawl = Board_crawl(board);
    uint64_t failed = crawl->totals.outcomes[OUTCOME_FAILED];
    if (crawl->state == CRAWL_STOPPED) {
        Line_add(line, ROLE_TEXT, "Not running. To go on: ");
        Line_printf(line, ROLE_STRONG, "crawltop resume %s", board->place_words);
        return;
    }
    Line_add(line, ROLE_GOOD,
             crawl->totals.queued ? "Done: the limit was reached."
                                  : "Done: nothing is left to fetch.");
    if (failed > 0 && !board->target.visiting)
        Line_printf(line, ROLE_TEXT, " R retries %s,", Phrase_count(failed, "failure").text);
    Line_add(line, ROLE_TEXT, " e exports, q quits.");
}

// A cause that holds every slot, or NULL.
static const char *sole_cause(const Snapshot *crawl) {
    if (crawl->state == CRAWL_PAUSED)
        return crawl->active ? "paused, while running requests finish; p resumes"
                             : "paused; p resumes";
    switch (crawl->held_by) {
    case HOLD_STORAGE:
        return "storage is behind";
    case HOLD_PARSER:
        return "the parsers are behind";
    case HOLD_MEMORY:
        return "bodies in flight fill their memory budget";
    case HOLD_EMPTY:
        return "the queue is empty";
    default:
        return NULL;
    }
}

static const char *advice(Hold hold) {
    static const char *const ADVICE[HOLD_COUNT] = {
        [HOLD_PAUSED] = "Space in Hosts releases a host.",
        [HOLD_PER_HOST] = "] in Hosts raises a host's cap.",
        [HOLD_RATE] = "> raises the rate.",
        [HOLD_DELAY] = "the delay sets the pace.",
        [HOLD_BACKOFF] = "they must wait their turn.",
        [HOLD_OUTAGE] = "a probe must work first.",
        [HOLD_ROBOTS] = "the rules must come first.",
    };
    return ADVICE[hold] ? ADVICE[hold] : "no queued URL may start now.";
}

static const char *const DOING[PHASE_COUNT] = {"look up a name", "connect", "shake hands",
                                               "wait for the server", "download"};

static void explain_busy(Line *line, const Snapshot *crawl) {
    Phase most = PHASE_WAIT;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        if (crawl->in_phase[phase] > crawl->in_phase[most])
            most = phase;
    Line_add(line, ROLE_HEADING, "All busy: ");
    Line_printf(line, ROLE_DNS + most, "%d%% %s",
                Phrase_percent(crawl->in_phase[most], crawl->active), DOING[most]);
    Line_add(line, ROLE_DIM, "; + adds a slot");
}

void Gauges_idle(Line *line, const Board *board, bool brief) {
    const Snapshot *crawl = Board_crawl(board);
    if (is_over(crawl)) {
        explain_end(line, board);
        return;
    }
    if (is_busy(crawl)) {
        explain_busy(line, crawl);
        return;
    }
    Shares shares = shares_of(crawl);
    Line_printf(line, ROLE_HEADING, "Idle %u: ", idle_slots(crawl));
    const char *cause = sole_cause(crawl);
    if (cause || shares.count == 0) {
        bool harmless = !cause || crawl->held_by == HOLD_EMPTY;
        Line_add(line, harmless ? ROLE_TEXT : ROLE_WARNING, cause ? cause : "starting requests");
        return;
    }
    Line_add(line, ROLE_TEXT, brief ? NULL : "queue held by ");
    for (int i = 0; i < shares.count; i++) {
        Hold hold = shares.holds[i];
        Line_add(line, ROLE_TEXT, i ? ", " : NULL);
        Line_add(line, Phrase_hold_role(hold), Phrase_hold(hold));
        Line_printf(line, ROLE_TEXT, " %d%%", Phrase_percent(crawl->held[hold], shares.urls));
    }
    if (shares.count == 1)
        Line_printf(line, ROLE_DIM, "; %s", advice(shares.holds[0]));
}

static void draw_share(Rect *area, Role role, const char *name, uint64_t part, uint64_t whole,
                       const char *remark) {
    Line line = {0};
    Line_printf(&line, role, "%-12s", name);
    Chart_meter(&line, role, (double)part / (double)MAX(whole, 1), 10);
    Line_printf(&line, part ? ROLE_STRONG : ROLE_DIM, " %6s  ", Format_count(part).text);
    Line_add(&line, ROLE_DIM, remark);
    Canvas_row(Rect_take_top(area, 1), &line, NULL, ROLE_TEXT);
}

static void draw_phases(Rect area, const Snapshot *crawl) {
    area = Canvas_titled(area, "All slots are busy", "+ adds one");
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        uint32_t count = crawl->in_phase[phase];
        g_autofree char *remark =
            g_strdup_printf("%d%% %s", Phrase_percent(count, crawl->active), DOING[phase]);
        draw_share(&area, ROLE_DNS + phase, Phrase_phase(phase), count, crawl->active,
                   count ? remark : NULL);
    }
}

static void draw_statuses(Rect area, const Snapshot *crawl) {
    static const char *const NAMES[] = {"no answer", "1xx", "2xx", "3xx", "4xx", "5xx"};
    const uint64_t *statuses = crawl->counters.statuses;
    uint64_t requests = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        requests += statuses[i];
    for (int i = 1; i <= 6; i++)
        if (statuses[i % 6] > 0)
            draw_share(&area, Phrase_status_role(i % 6 * 100), NAMES[i % 6], statuses[i % 6],
                       requests, NULL);
}

void Gauges_draw_idle(Rect area, const Board *board) {
    const Snapshot *crawl = Board_crawl(board);
    uint32_t idle = idle_slots(crawl);
    Shares shares = shares_of(crawl);
    if (is_busy(crawl)) {
        draw_phases(area, crawl);
        return;
    }
    g_autofree char *title =
        g_strdup_printf(idle == 1 ? "Why %u slot is idle" : "Why %u slots are idle", idle);
    if (is_over(crawl) || sole_cause(crawl) || shares.count == 0) {
        Line line = {0};
        Gauges_idle(&line, board, false);
        Sheet sheet = {.area = Canvas_titled(area, is_over(crawl) ? "Outcome" : title, NULL)};
        Sheet_line(&sheet, NULL, &line);
        draw_statuses(sheet.area, crawl);
        return;
    }
    area = Canvas_titled(area, title, "queued URLs held by");
    g_autofree char *verdict =
        g_strconcat("More slots will not help: ", advice(shares.holds[0]), NULL);
    Canvas_text(Rect_take_bottom(&area, 1), ROLE_DIM, verdict);
    for (int i = 0; i < shares.count; i++) {
        Hold hold = shares.holds[i];
        draw_share(&area, Phrase_hold_role(hold), Phrase_hold(hold), crawl->held[hold], shares.urls,
                   crawl->held_example[hold]);
    }
}
