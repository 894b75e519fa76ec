#include "ui/board.h"

#include "ui/screen/palette.h"
#include "ui/views/views.h"

#define MESSAGE_LASTS (4 * SECOND)
#define FAULT_LASTS (20 * SECOND)

static char *words_for(const StorePlace *place, const char *name) {
    bool is_plain = g_regex_match_simple("^[\\w./:@-]+$", name, 0, 0);
    g_autofree char *word = is_plain ? g_strdup(name) : g_shell_quote(name);
    bool has_schema = StorePlace_is_shared(place) && place->name;
    return g_strconcat(word, has_schema ? " --name " : NULL, place->name, NULL);
}

Board *Board_new(const DashboardTarget *target, const Theme *theme, bool ascii, int wake) {
    static const ViewKind *const TABS[TAB_COUNT] = {&LIVE_VIEW, &HOSTS_VIEW, &ERRORS_VIEW,
                                                    &RESULTS_VIEW, &LOG_VIEW};
    Board *board = g_new0(Board, 1);
    board->target = *target;
    board->place_name = StorePlace_show(&target->place);
    board->place_words = words_for(&target->place, board->place_name);
    board->theme = *theme;
    board->ascii = ascii;
    Palette_use(theme, ascii);

    board->crew = Crew_new(&board->target.place, wake);
    Watch_init(&board->watch, board->crew, target->crawl);
    Referrers_init(&board->referrers, board->crew);
    for (Tab tab = 0; tab < TAB_COUNT; tab++)
        board->tabs[tab] = View_new(TABS[tab], board);
    board->top = board->tabs[TAB_LIVE];
    return board;
}

void Board_free(Board *board) {
    g_clear_pointer(&board->prompt, Prompt_free);
    Board_go(board, TAB_LIVE);
    for (Tab tab = 0; tab < TAB_COUNT; tab++)
        View_free(board->tabs[tab]);
    Crew_free(board->crew);
    Referrers_clear(&board->referrers);
    Watch_clear(&board->watch);
    g_free(board->place_name);
    g_free(board->place_words);
    g_free(board->message);
    g_free(board);
}

void Board_update(Board *board) {
    SnapshotQuery query = {0};
    View_update(board->top, &query);
    Watch_ask(&board->watch, &query);
    if (g_get_monotonic_time() > board->message_until)
        g_clear_pointer(&board->message, g_free);
}

void Board_go(Board *board, Tab tab) {
    while (Board_close(board))
        continue;
    board->tab = tab;
    board->top = board->tabs[tab];
    board->zoomed = false;
}

View *Board_open(Board *board, const ViewKind *kind) {
    View *page = View_new(kind, board);
    page->under = board->top;
    return board->top = page;
}

bool Board_close(Board *board) {
    View *page = board->top;
    if (!page->under)
        return false;
    board->top = page->under;
    View_free(page);
    return true;
}

Pane *Board_pane(const Board *board) {
    return board->top->panes[board->top->focus];
}

void Board_say(Board *board, Role role, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_free(board->message);
    board->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    board->message_role = role;
    board->message_until =
        g_get_monotonic_time() + (role == ROLE_BAD ? FAULT_LASTS : MESSAGE_LASTS);
}

Prompt *Board_ask(Board *board, Prompt *prompt) {
    g_clear_pointer(&board->prompt, Prompt_free);
    return board->prompt = prompt;
}
