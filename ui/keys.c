#include "ui/keys.h"

#include <string.h>

static bool in_scope(const Board *board, const Binding *binding) {
    const Pane *pane = Board_pane(board);
    KeyScope scope = binding->scope;
    if (board->prompt)
        return scope == (board->prompt->yes_or_no ? KEYS_QUESTION : KEYS_PROMPT) ||
               binding->traits & BINDING_IN_PROMPT;
    return scope <= KEYS_LISTS || scope == board->top->kind->keys ||
           (pane && scope == pane->kind->keys);
}

bool Binding_applies(const Binding *binding, const Board *board) {
    return in_scope(board, binding) && (!binding->is_available || binding->is_available(board));
}

void Binding_act(const Binding *binding, Board *board) {
    if (binding->act)
        binding->act(board);
    else
        binding->act_with(board, binding->argument);
}

bool Keys_are_text(const Board *board) {
    return board->prompt ? !board->prompt->yes_or_no : board->top->kind->type != NULL;
}

// Later scopes are narrower, and so come first.
static const Binding *find(const Board *board, const Key *key) {
    if (key->character && Keys_are_text(board))
        return NULL;
    for (int i = BINDING_COUNT - 1; i >= 0; i--)
        if (Key_is(key, BINDINGS[i].keys) && Binding_applies(&BINDINGS[i], board))
            return &BINDINGS[i];
    return NULL;
}

bool Keys_reach(const Board *board, const Binding *binding, Key *key) {
    g_auto(GStrv) names = g_strsplit(binding->keys, " ", -1);
    for (char **name = names; *name; name++) {
        *key = (Key){.character = strlen(*name) == 1 ? (gunichar) * *name : 0};
        g_strlcpy(key->name, *name, sizeof key->name);
        if (find(board, key) == binding)
            return true;
    }
    return false;
}

static bool type(Board *board, const Key *key) {
    Prompt *prompt = board->prompt;
    if (!prompt)
        return board->top->kind->type(board->top, key);
    if (!Input_type(&prompt->input, key))
        return false;
    if (prompt->change)
        prompt->change(board, prompt);
    return true;
}

void Keys_obey(Board *board, const Key *key) {
    Watch_stir(&board->watch);
    g_clear_pointer(&board->message, g_free);
    if (Keys_are_text(board) && type(board, key))
        return;
    const Binding *binding = find(board, key);
    if (binding)
        Binding_act(binding, board);
}
