#include "ui/views/bottom_row.h"

#include "ui/actions/save.h"
#include "ui/keys.h"
#include "ui/widgets/chart.h"

enum { LOWEST_RANK = 8, GAP = 2 };

static bool is_for_the_bar(const Board *board, const Binding *binding) {
    if (board->prompt)
        return binding->scope >= KEYS_PROMPT;
    if (binding->traits & BINDING_STEERS && board->watch.latest->state == CRAWL_STOPPED)
        return false;
    bool general = binding->scope == KEYS_CRAWL || binding->scope == KEYS_DISPLAY;
    return binding->bar && !(board->top->under && general);
}

// Adds nothing if the binding is not for the bar just now.
static void add_binding(Line *line, const Board *board, const Binding *binding) {
    Key key;
    if (!is_for_the_bar(board, binding) || !Keys_reach(board, binding, &key))
        return;
    const char *text =
        binding->is_on && binding->is_on(board) ? binding->bar_when_on : binding->bar;
    const char *label = text;
    while (*label != ' ' || !g_ascii_isalpha(label[1]))
        label++;
    Line_pad(line, line->count ? line->width + GAP : 0);
    if (g_str_has_prefix(text, key.name))
        Line_add_bytes(line, ROLE_KEY, text, (size_t)(label - text));
    else
        Line_add(line, ROLE_KEY, key.name); // its usual key means something else here
    Line_add(line, ROLE_TEXT, label);
}

// The keys of this place come first, then those of the crawl, of lists, and the rest.
static int group_of(const Binding *binding) {
    KeyScope scope = binding->scope;
    if (scope > KEYS_LISTS)
        return scope == KEYS_REQUESTS ? 2 : 0;
    return scope == KEYS_CRAWL ? 1 : scope == KEYS_LISTS ? 2 : 3;
}

static Line keys_that_fit(const Board *board, int room) {
    g_autofree bool *chosen = g_new0(bool, (size_t)BINDING_COUNT);
    room += GAP;
    for (int rank = 0; rank <= LOWEST_RANK; rank++) {
        for (int i = 0; i < BINDING_COUNT; i++) {
            if (BINDINGS[i].rank != rank || !BINDINGS[i].bar || BINDINGS[i].traits & BINDING_LAST)
                continue;
            Line entry = {0};
            add_binding(&entry, board, &BINDINGS[i]);
            chosen[i] = entry.count > 0 && entry.width + GAP <= room;
            room -= chosen[i] ? entry.width + GAP : 0;
        }
    }
    Line line = {0};
    for (int group = 0; group < 4; group++)
        for (int i = 0; i < BINDING_COUNT; i++)
            if (chosen[i] && group_of(&BINDINGS[i]) == group)
                add_binding(&line, board, &BINDINGS[i]);
    return line;
}

static void draw_prompt(Rect row, const Board *board) {
    row = Rect_inset(row);
    const Prompt *prompt = board->prompt;
    bool has_room = prompt->yes_or_no ||
                    Line_measure(prompt->label) + (int)prompt->input.text->len < row.width / 2;
    Line keys = keys_that_fit(board, has_room ? row.width / 3 : 0);
    Canvas_put(row, &keys, ALIGN_RIGHT, ROLE_BAR);
    Prompt_draw(prompt, Rect_take_left(&row, row.width - keys.width - 1));
}

void BottomRow_draw(Rect row, const Board *board) {
    Canvas_fill(row, ROLE_BAR);
    if (board->prompt) {
        draw_prompt(row, board);
        return;
    }
    Line left = {0}, right = {0};
    for (int i = 0; i < BINDING_COUNT; i++)
        if (BINDINGS[i].traits & BINDING_LAST)
            add_binding(&right, board, &BINDINGS[i]);
    if (board->message) {
        Line_add(&left, board->message_role, board->message);
    } else if (board->export) {
        Line_add(&left, ROLE_TEXT, "Exporting ");
        Chart_meter(&left, ROLE_GOOD, Save_progress(board), 20);
        Line_add(&left, ROLE_WARNING,
                 board->leaving ? " then quitting; q again abandons it" : NULL);
    } else {
        left = keys_that_fit(board, Rect_inset(row).width - right.width - GAP);
    }
    Canvas_row(row, &left, &right, ROLE_BAR);
}
