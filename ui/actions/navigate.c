#include "ui/actions/navigate.h"

#include "ui/actions/save.h"

void Navigate_tab(Board *board, int tab) {
    Board_go(board, (Tab)tab);
}

static int next_pane(const Board *board, int step) {
    const View *view = board->top;
    for (int i = 1; i < view->pane_count; i++) {
        int place = (view->focus + step * i + view->pane_count) % view->pane_count;
        if (!view->panes[place]->hidden)
            return place;
    }
    return view->focus;
}

bool Navigate_has_panes(const Board *board) {
    return next_pane(board, 1) != board->top->focus;
}

void Navigate_pane(Board *board, int step) {
    board->top->focus = next_pane(board, step);
}

bool Navigate_can_go_back(const Board *board) {
    const Pane *pane = Board_pane(board);
    return board->top->under || board->zoomed || board->top->focus > 0 ||
           (pane && pane->filter->len);
}

void Navigate_back(Board *board) {
    Pane *pane = Board_pane(board);
    if (pane && pane->filter->len > 0)
        g_string_truncate(pane->filter, 0);
    else if (Board_close(board))
        return;
    else if (board->zoomed)
        board->zoomed = false;
    else
        board->top->focus = 0;
}

bool Navigate_is_visiting(const Board *board) {
    return board->target.visiting;
}

void Navigate_quit(Board *board) {
    g_clear_pointer(&board->prompt, Prompt_free);
    if (board->leaving)
        Save_abandon(board);
    board->leaving = true;
}

void Navigate_move(Board *board, int motion) {
    Pane *pane = Board_pane(board);
    if (pane)
        Table_move(&pane->table, (Motion)motion);
    else
        board->top->kind->move(board->top, (Motion)motion);
}

bool Navigate_can_open(const Board *board) {
    const Pane *pane = Board_pane(board);
    // The Hosts view shows its detail unasked.
    return pane && pane->kind->open && Table_selected(&pane->table) && board->tab != TAB_HOSTS;
}

void Navigate_open(Board *board) {
    Pane *pane = Board_pane(board);
    pane->kind->open(pane, Table_selected(&pane->table));
}

bool Navigate_has_list(const Board *board) {
    return Board_pane(board) != NULL;
}

static void apply_filter(G_GNUC_UNUSED Board *board, Prompt *prompt) {
    g_string_assign(prompt->context, prompt->input.text->str);
}

static void clear_filter(G_GNUC_UNUSED Board *board, Prompt *prompt) {
    g_string_truncate(prompt->context, 0);
}

void Navigate_ask_filter(Board *board, const char *label, GString *filter) {
    Prompt *prompt = Board_ask(board, Prompt_new(apply_filter, "%s", label));
    Input_set(&prompt->input, filter->str);
    prompt->change = apply_filter;
    prompt->cancel = clear_filter;
    prompt->context = filter;
}

void Navigate_filter(Board *board) {
    Navigate_ask_filter(board, "Filter", Board_pane(board)->filter);
}

void Navigate_sort(Board *board) {
    Table_next_sort(&Board_pane(board)->table);
}

void Navigate_reverse(Board *board) {
    Table_reverse(&Board_pane(board)->table);
}

// The action may open the next prompt.
static void close_prompt(Board *board, PromptAction action) {
    Prompt *prompt = g_steal_pointer(&board->prompt);
    if (action)
        action(board, prompt);
    Prompt_free(prompt);
}

void Navigate_accept(Board *board) {
    close_prompt(board, board->prompt->accept);
}

void Navigate_cancel(Board *board) {
    close_prompt(board, board->prompt->cancel);
}
