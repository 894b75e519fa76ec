// The Errors view: causes, what the selected one means and what to try, and its URLs.
#include "ui/actions/steer.h"
#include "ui/phrase.h"
#include "ui/views/views.h"
#include "ui/widgets/sheet.h"

enum { CAUSES, FAILURES };
enum { ADVICE_ROWS = 4, LABEL_WIDTH = 7 };

// The first that fits is given. A status below 10 stands for its hundreds.
static const struct {
    Reason reason;
    int status;
    const char *text;
} ADVICE[] = {
    {REASON_HTTP, 401, "Give a login in o (user, cookie or header), then press r."},
    {REASON_HTTP, 403, "Change user-agent or cookie in o, or slow down with <; then r."},
    {REASON_HTTP, 404, "Mend the links on the pages below, or press x to exclude them."},
    {REASON_HTTP, 410, "Mend the links on the pages below, or press x to exclude them."},
    {REASON_HTTP, 429, "The host is slowed for you. < lowers the rate further; then r."},
    {REASON_HTTP, 5, "The fault is the server's. Press r later, or < to ease its load."},
    {REASON_HTTP, 0, "Enter shows the request. Headers can be changed in o; then r."},
    {REASON_DNS, 0, "Check the name, then press r; or x to exclude the host."},
    {REASON_CONNECT, 0, "Check that the server is up, and any proxy in o; then r."},
    {REASON_TLS, 0, "If you trust the server, resume with --cacert FILE or --insecure."},
    {REASON_TIMEOUT, 0, "Raise timeout in o and press r, or x to exclude them."},
    {REASON_INCOMPLETE, 0, "The connection broke. Press r; fewer slots may help."},
    {REASON_TOO_LARGE, 0, "Raise max-size in o and press r, or x to exclude them."},
    {REASON_REDIRECT_LOOP, 0, "The site may want a cookie: set it in o, then press r."},
    {REASON_PRIVATE_ADDRESS, 0, "If you trust the site, resume with --allow-private."},
    {REASON_ROBOTS, 0, "robots.txt could not be read. Press r once the server is well."},
    {REASON_EXTRACT, 0, "It may be a login or block page. Set a cookie in o, then r."},
};

static const char *advice_for(const FailureFilter *alike) {
    for (size_t i = 0; i < G_N_ELEMENTS(ADVICE); i++) {
        int status = ADVICE[i].status;
        if (ADVICE[i].reason == alike->reason &&
            (status == 0 || status == alike->status || status == alike->status / 100))
            return ADVICE[i].text;
    }
    return "Press r to fetch them again, or x to exclude them.";
}

const Cause *Errors_cause(const Board *board) {
    return Table_selected(&board->tabs[TAB_ERRORS]->panes[CAUSES]->table);
}

static void write_common(Sheet *sheet, const Pane *failures) {
    g_autofree char *prefix = Failures_common_prefix(failures);
    int count = Table_count(&failures->table);
    Line line = {0};
    if (count < 2)
        return;
    Line_printf(&line, ROLE_TEXT,
                prefix ? "All %s listed are under " : "Nothing: the %s listed are on several hosts",
                Format_count((uint64_t)count).text);
    if (prefix)
        Phrase_url(&line, prefix);
    Sheet_line(sheet, "Common", &line);
}

static void draw_advice(Rect area, const Cause *cause, const Pane *failures) {
    Line title = {0};
    Phrase_cause(&title, cause->alike.reason, cause->alike.status, cause->alike.cause);
    Sheet sheet = {Canvas_frame(area, &title, NULL), LABEL_WIDTH, .one_line = true};
    const Failure *failure = Table_selected(&failures->table);
    Sheet_text(&sheet, "What", ROLE_TEXT, failure ? failure->message : NULL);
    write_common(&sheet, failures);
    Sheet_text(&sheet, "Try", ROLE_GOOD, advice_for(&cause->alike));
}

static void draw(View *view, Rect area) {
    Line skipped = {0};
    Phrase_skipped(&skipped, Board_crawl(view->board));
    Canvas_row(Rect_take_bottom(&area, skipped.count > 0), &skipped, NULL, ROLE_TEXT);
    const Cause *cause = Errors_cause(view->board);
    int height =
        MIN(Pane_height(view->panes[CAUSES]) + (area.height > 14), MAX(area.height * 2 / 5, 4));
    view->panes[CAUSES]->table.shows_cursor = true;
    Pane_draw(view->panes[CAUSES], Rect_take_top(&area, height));
    if (!cause)
        return;
    draw_advice(Rect_take_top(&area, area.height >= ADVICE_ROWS + 4 ? ADVICE_ROWS : 0), cause,
                view->panes[FAILURES]);
    Pane_draw(view->panes[FAILURES], area);
}

static const Failure *focused_failure(const Board *board) {
    const Pane *pane = Board_pane(board);
    return pane->kind == &FAILURES_PANE ? Table_selected(&pane->table) : NULL;
}

void Errors_retry(Board *board) {
    const Pane *pane = Board_pane(board);
    const Failure *failure = focused_failure(board);
    const Cause *cause = pane->kind == &CAUSES_PANE ? Table_selected(&pane->table) : NULL;
    if (failure) {
        Steer_send(board, &(Command){COMMAND_RETRY, {failure->url}});
    } else if (cause) {
        g_autofree char *status = g_strdup_printf("%d", cause->alike.status);
        Steer_send(board,
                   &(Command){COMMAND_RETRY,
                              {Reason_name(cause->alike.reason), status, cause->alike.cause}});
    }
}

void Errors_exclude(Board *board) {
    if (board->tab != TAB_ERRORS) {
        Steer_ask_exclude(board, NULL);
        return;
    }
    const Failure *failure = focused_failure(board);
    g_autofree char *start =
        failure ? g_strdup(failure->url) : Failures_common_prefix(board->top->panes[FAILURES]);
    g_autofree char *escaped = start ? g_regex_escape_string(start, -1) : NULL;
    g_autofree char *pattern = start ? g_strconcat("^", escaped, failure ? "$" : "", NULL) : NULL;
    Steer_ask_exclude(board, pattern);
}

const ViewKind ERRORS_VIEW = {
    .name = "Errors",
    .panes = {[CAUSES] = &CAUSES_PANE, [FAILURES] = &FAILURES_PANE},
    .draw = draw,
};
