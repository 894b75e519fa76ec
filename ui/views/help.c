// The help page: the table of keys, in columns, to search and to run actions from.
#include "ui/actions/navigate.h"
#include "ui/keys.h"
#include "ui/views/views.h"

#include <string.h>

enum { COLUMN_WIDTH = 40, KEYS_WIDTH = 10 };

typedef struct {
    View view;
    GString *search;
    GPtrArray *found; // Binding
    int selected, page;
} Help;

// Where the next row goes, as rows flow down the columns and on to further screens.
typedef struct {
    int column, row;
} Place;

static bool is_found(const Help *help, const Binding *binding) {
    const char *search = help->search->str;
    Key key = {0};
    g_strlcpy(key.name, search, sizeof key.name);
    if (help->search->len == 1)
        return Key_is(&key, binding->keys);
    return strcasestr(binding->help, search) || strcasestr(binding->keys, search) ||
           strcasestr(KeyScope_title(binding->scope), search);
}

static void update(View *view, G_GNUC_UNUSED SnapshotQuery *query) {
    Help *help = (Help *)view;
    g_ptr_array_set_size(help->found, 0);
    for (int i = 0; i < BINDING_COUNT; i++)
        if (BINDINGS[i].scope < KEYS_HELP && is_found(help, &BINDINGS[i]))
            g_ptr_array_add(help->found, (void *)&BINDINGS[i]);
    help->selected = MAX(MIN(help->selected, (int)help->found->len - 1), 0);
}

static bool starts_section(const Help *help, guint i) {
    const Binding *const *found = (const Binding *const *)help->found->pdata;
    return i == 0 || found[i]->scope != found[i - 1]->scope;
}

// A section's title takes the row above its first binding, and does not end a column.
static Place *flow(const Help *help, int height) {
    Place *places = g_new0(Place, help->found->len), next = {0, 0};
    for (guint i = 0; i < help->found->len; i++, next.row++) {
        bool titled = starts_section(help, i);
        next.row += titled ? 1 + (next.row > 0) : 0;
        if (next.row + titled >= height && i > 0)
            next = (Place){next.column + 1, titled};
        places[i] = next;
    }
    return places;
}

static void draw_binding(Rect row, const Binding *binding, bool selected) {
    Role ground = selected ? ROLE_SELECTED : ROLE_TEXT;
    Line line = {0};
    Line_repeat(&line, ROLE_FOCUS, selected ? SYMBOL_CURSOR : SYMBOL_SPACE, 1);
    Line_printf(&line, ROLE_KEY, " %-*s ", KEYS_WIDTH - 1, binding->keys);
    Line_add(&line, ROLE_TEXT, binding->help);
    Canvas_fill(row, ground);
    Canvas_put(row, &line, ALIGN_LEFT, ground);
}

static void draw(View *view, Rect area) {
    Help *help = (Help *)view;
    Rect rule = Rect_take_top(&area, 1);
    int columns = MAX(area.width / COLUMN_WIDTH, 1), width = area.width / columns;
    Place *places = flow(help, area.height);
    int screen = places ? places[help->selected].column / columns : 0;
    help->page = 0;
    for (guint i = 0; i < help->found->len && area.height > 1; i++) {
        if (places[i].column / columns != screen)
            continue;
        const Binding *binding = help->found->pdata[i];
        Rect row = {area.x + places[i].column % columns * width, area.y + places[i].row, width, 1};
        draw_binding(row, binding, (int)i == help->selected);
        row.y--;
        if (starts_section(help, i))
            Canvas_text(row, ROLE_HEADING, KeyScope_title(binding->scope));
        help->page++;
    }

    Line title = {0}, note = {0};
    Line_add(&title, ROLE_FOCUS, "Keys");
    if (help->search->len > 0)
        Line_printf(&title, ROLE_MATCH, " /%s ", help->search->str);
    int screens = places ? places[help->found->len - 1].column / columns + 1 : 1;
    if (screens > 1)
        Line_printf(&note, ROLE_DIM, "%d of %d; PgDn for more", screen + 1, screens);
    Canvas_frame(rule, &title, &note);
    if (!places)
        Canvas_text(area, ROLE_DIM, "No key matches.");
    g_free(places);
}

static void move(View *view, Motion motion) {
    Help *help = (Help *)view;
    help->selected = Motion_apply(motion, help->selected, (int)help->found->len, help->page);
}

static void init(View *view) {
    Help *help = (Help *)view;
    help->search = g_string_new(NULL);
    help->found = g_ptr_array_new();
}

static void clear(View *view) {
    Help *help = (Help *)view;
    g_string_free(help->search, TRUE);
    g_ptr_array_unref(help->found);
}

static const ViewKind HELP_VIEW = {
    .keys = KEYS_HELP,
    .size = sizeof(Help),
    .init = init,
    .clear = clear,
    .update = update,
    .draw = draw,
    .move = move,
};

void KeyHelp_open(Board *board) {
    Board_open(board, &HELP_VIEW);
}

void KeyHelp_search(Board *board) {
    Navigate_ask_filter(board, "Search", ((Help *)board->top)->search);
}

void KeyHelp_run(Board *board) {
    const Help *help = (Help *)board->top;
    if (help->found->len == 0)
        return;
    const Binding *binding = help->found->pdata[help->selected];
    Board_close(board);
    Board_update(board);
    if (Binding_applies(binding, board))
        Binding_act(binding, board);
    else
        Board_say(board, ROLE_WARNING, "%s: not here; this key is for %s", binding->help,
                  KeyScope_title(binding->scope));
}
