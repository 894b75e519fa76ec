#include "ui/views/playground.h"

#include "ui/actions/steer.h"

#include <string.h>

#define UNNAMED "draft"

// NULL while there is no selector.
static char *specification(const Playground *playground, const char *name_if_none) {
    const char *name = playground->name.text->str, *selector = playground->selector.text->str;
    return *selector ? g_strconcat(*name ? name : name_if_none, "=", selector, NULL) : NULL;
}

static void update(View *view, G_GNUC_UNUSED SnapshotQuery *query) {
    Playground *playground = (Playground *)view;
    const GPtrArray *pages = playground->trial.pages;
    Table_begin(&playground->pages);
    for (guint i = 0; i < pages->len; i++)
        Table_add(&playground->pages, pages->pdata[i]);
    Table_end(&playground->pages);
    g_autofree char *draft = specification(playground, UNNAMED);
    Trial_run(&playground->trial, draft, (guint)playground->pages.selected);
}

static void take_specification(Playground *playground, const char *field) {
    g_auto(GStrv) parts = g_strsplit(field, "=", 2);
    Input_set(&playground->name, parts[0]);
    Input_set(&playground->selector, parts[0] ? parts[1] : NULL);
}

static bool type(View *view, const Key *key) {
    Playground *playground = (Playground *)view;
    if (playground->on_name && key->character == '=') {
        playground->on_name = false;
        return true;
    }
    if (!Input_type(playground->on_name ? &playground->name : &playground->selector, key))
        return false;
    playground->scrolled = 0;
    // A field typed as on the command line gives its name too.
    const char *selector = playground->selector.text->str;
    if (playground->name.text->len == 0 &&
        g_regex_match_simple("^(?!re:|xpath:)[\\w-]+(:\\w+)?(\\[\\])?=", selector, 0, 0))
        take_specification(playground, selector);
    return true;
}

static void move(View *view, Motion motion) {
    Playground *playground = (Playground *)view;
    Table_move(&playground->pages, motion);
    playground->scrolled = 0;
}

static void clear(View *view) {
    Playground *playground = (Playground *)view;
    Input_clear(&playground->name);
    Input_clear(&playground->selector);
    Trial_clear(&playground->trial);
    Table_clear(&playground->pages);
    g_free(playground->css);
}

static const ViewKind PLAYGROUND_VIEW = {
    .keys = KEYS_PLAYGROUND,
    .size = sizeof(Playground),
    .clear = clear,
    .update = update,
    .draw = Playground_draw,
    .move = move,
    .type = type,
};

static void open_with(Board *board, const char *field) {
    const Item *selected = Table_selected(&Board_pane(board)->table);
    Playground *playground = (Playground *)Board_open(board, &PLAYGROUND_VIEW);
    Input_init(&playground->name, NULL);
    Input_init(&playground->selector, NULL);
    take_specification(playground, field);
    Trial_init(&playground->trial, &board->watch, selected ? selected->record.url : NULL);
    Table_init(&playground->pages, &PLAYGROUND_PAGES, playground);
}

void Playground_new_field(Board *board) {
    open_with(board, "");
}

void Playground_change_field(Board *board) {
    open_with(board, Results_field(board));
}

// The playground stays open on a fault, so that nothing typed is lost.
static bool compiles(Board *board, const char *field) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Preview) preview =
        field ? Preview_new(field, board->watch.settings->each, &error) : NULL;
    if (!preview)
        Board_say(board, ROLE_BAD, "%s", error ? error->message : "Type a selector first");
    return preview != NULL;
}

static void close_if_open(Board *board) {
    if (board->top->kind == &PLAYGROUND_VIEW && !board->prompt)
        Board_close(board);
}

static void keep(Board *board, const char *field) {
    if (board->watch.latest->state == CRAWL_STOPPED) {
        g_autofree char *quoted = g_shell_quote(field);
        Board_say(board, ROLE_WARNING, "Not running; use crawltop export %s -f %s",
                  board->place_words, quoted);
        return;
    }
    Steer_send_then(board, &(Command){COMMAND_SET, {"field", field}}, close_if_open);
}

static void keep_named(Board *board, Prompt *prompt) {
    g_autofree char *field = specification((Playground *)board->top, Prompt_answer(prompt));
    if (compiles(board, field))
        keep(board, field);
}

void Playground_keep(Board *board) {
    const Playground *playground = (Playground *)board->top;
    g_autofree char *field = specification(playground, UNNAMED);
    if (!compiles(board, field))
        return;
    if (playground->name.text->len == 0)
        Board_ask(board, Prompt_new(keep_named, "Name of the field"));
    else
        keep(board, field);
}

void Playground_switch(Board *board) {
    Playground *playground = (Playground *)board->top;
    playground->on_name = !playground->on_name;
}

void Playground_next_miss(Board *board) {
    Playground *playground = (Playground *)board->top;
    const Trial *trial = &playground->trial;
    for (guint step = 1; step <= trial->pages->len; step++) {
        guint place = ((guint)playground->pages.selected + step) % trial->pages->len;
        if (trial->tallies[place].missed) {
            Table_follow(&playground->pages, PLAYGROUND_PAGES.identity(trial->pages->pdata[place]));
            playground->scrolled = 0;
            return;
        }
    }
    Board_say(board, ROLE_TEXT, "No page lacks a match");
}

void Playground_translate(Board *board) {
    Playground *playground = (Playground *)board->top;
    g_autofree char *draft = specification(playground, UNNAMED);
    g_autoptr(Preview) preview =
        draft ? Preview_new(draft, board->watch.settings->each, NULL) : NULL;
    const char *xpath = preview ? Preview_xpath(preview) : NULL;
    if (xpath) {
        g_free(playground->css);
        playground->css = g_strdup(playground->selector.text->str);
        g_autofree char *marked = g_strconcat(strchr("/.(", *xpath) ? "" : "xpath:", xpath, NULL);
        Input_set(&playground->selector, marked);
    } else if (playground->css) {
        Input_set(&playground->selector, playground->css);
    } else {
        Board_say(board, ROLE_WARNING, "Only a CSS selector can be translated");
    }
}

void Playground_scroll(Board *board, int motion) {
    Playground *playground = (Playground *)board->top;
    int step = MAX(playground->excerpt_rows - 1, 1);
    playground->scrolled += motion == MOVE_PAGE_UP ? -step : step;
}
