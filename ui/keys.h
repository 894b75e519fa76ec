// The one table of keys. It yields their handling, the key bar, the help screen and the manual's
// list. For the dashboard's thread.
#pragma once

#include "ui/board.h"

typedef enum {
    BINDING_STEERS = 1 << 0,    // of no use on a stopped crawl
    BINDING_IN_PROMPT = 1 << 1, // also works while a prompt is open
    BINDING_LAST = 1 << 2,      // keeps the right end of the key bar
} BindingTraits;

typedef struct {
    KeyScope scope;
    const char *keys; // their names, parted by spaces
    const char *help;
    void (*act)(Board *board);
    void (*act_with)(Board *board, int argument); // in place of `act`
    int argument;

    const char *bar; // keys, a space and a label, if it is on the key bar
    int rank;        // on a narrow bar, the highest go first
    unsigned traits;
    bool (*is_available)(const Board *board); // optional
    bool (*is_on)(const Board *board);        // optional: the bar then shows `bar_when_on`
    const char *bar_when_on;
} Binding;

// In the order of the help screen.
extern const Binding BINDINGS[];
extern const int BINDING_COUNT;
const char *KeyScope_title(KeyScope scope);

// Whether it would act now.
bool Binding_applies(const Binding *binding, const Board *board);
void Binding_act(const Binding *binding, Board *board);

// Whether letters are now typed rather than obeyed.
bool Keys_are_text(const Board *board);
void Keys_obey(Board *board, const Key *key);
// The first name of `binding` that would now lead to it, as a key. False if there is none.
bool Keys_reach(const Board *board, const Binding *binding, Key *key);
