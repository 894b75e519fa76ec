// The options that can change while the crawl runs.
#include "settings/options.h"
#include "ui/actions/steer.h"
#include "ui/panes/panes.h"

#include <string.h>

enum { NAME, VALUE, SUMMARY };

static const Column COLUMNS[] = {
    [NAME] = {"OPTION", 14, ALIGN_LEFT, SORT_RISING, 0},
    [VALUE] = {"VALUE", -1, ALIGN_LEFT, SORT_NEVER, 0},
    [SUMMARY] = {"MEANING", -2, ALIGN_LEFT, SORT_NEVER, 70},
    {0},
};

// Secrets never reach the dashboard, which only learns that there are some.
static void add_secrets(Line *line, const Watch *watch, const Option *option) {
    g_autofree char *missing =
        watch->job ? Settings_missing_secrets(watch->settings, watch->job) : NULL;
    g_auto(GStrv) needs = g_strsplit(missing ? missing : "", ", ", -1);
    for (char **need = needs; *need; need++) {
        g_auto(GStrv) words = g_strsplit(*need + strlen("--"), " ", 2);
        if (g_strcmp0(words[0], option->name) == 0)
            Line_printf(line, ROLE_STRONG, "%s%s%s(secret)", line->count ? ", " : "",
                        words[1] ? words[1] : "", words[1] ? ": " : "");
    }
}

void Options_show_value(Line *line, const Board *board, const Option *option) {
    const Settings *settings = board->watch.settings;
    bool given = Settings_is_given(settings, option->name);
    g_autofree char *value = Settings_show(settings, option->name);
    g_auto(GStrv) values =
        g_strsplit(value && (given || !option->automatic) ? value : "", "\n", -1);
    for (char **each = values; *each; each++)
        Line_printf(line, given ? ROLE_STRONG : ROLE_DIM, "%s%s", each == values ? "" : ", ",
                    *each);
    if (Option_is(option, TRAIT_SECRET))
        add_secrets(line, &board->watch, option);
    if (line->count == 0)
        Line_add(line, ROLE_DIM, option->automatic ? "auto" : "-");
}

static void show(const Cell *cell, Line *line) {
    const Option *option = cell->row;
    if (cell->column == NAME)
        Line_add(line, ROLE_HOST, option->name);
    else if (cell->column == VALUE)
        Options_show_value(line, ((Pane *)cell->context)->board, option);
    else
        Line_add(line, ROLE_TEXT, option->summary);
}

static Rank rank(const Cell *cell) {
    return (Rank){.text = ((const Option *)cell->row)->name};
}

static uint64_t identity(const void *row) {
    return (uint64_t)((const Option *)row - OPTIONS);
}

static void gather(Pane *pane) {
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)
        if (Option_is(option, TRAIT_LIVE) &&
            (Pane_passes(pane, option->name) || Pane_passes(pane, option->summary)))
            Table_add(&pane->table, option);
}

static const char *describe(G_GNUC_UNUSED const Pane *pane, Role role, Line *title, Line *note) {
    Line_add(title, role, "Options");
    Line_add(note, ROLE_DIM, "changes apply at once, and are stored");
    return NULL;
}

static size_t plain_length(const Prompt *prompt) {
    const Option *option = prompt->context;
    const GString *text = prompt->input.text;
    size_t name = strcspn(text->str, ":");
    if (option->type == OPTION_HEADER)
        return Settings_header_is_plain(text->str, name) ? text->len : name + 1;
    if (option->type == OPTION_PROXY) { // from the colon that may start a password
        const char *slashes = strstr(text->str, "//");
        const char *colon = strchr(slashes ? slashes : text->str, ':');
        return colon ? (size_t)(colon - text->str) + 1 : text->len;
    }
    return option->type == OPTION_LOGIN ? name + 1 : 0;
}

static void set_option(Board *board, Prompt *prompt) {
    const Option *option = prompt->context;
    const char *value = Prompt_answer(prompt);
    if (*value)
        Steer_set(board, option->name, value);
}

static char *hint_for(const Board *board, const Option *option) {
    if (option->choices)
        return g_strjoinv(", ", (char **)option->choices);
    if (Option_holds_text(option))
        return g_strdup(option->placeholder);
    return Settings_show(board->watch.settings, option->name);
}

void Options_change(Board *board) {
    const Option *option = Table_selected(&Board_pane(board)->table);
    if (!option)
        return;
    if (option->type == OPTION_FLAG) {
        bool is_set = G_STRUCT_MEMBER(bool, board->watch.settings, option->offset);
        Steer_set(board, option->name, is_set ? "no" : "yes");
        return;
    }
    Prompt *prompt = Board_ask(
        board, Prompt_new(set_option, "%s %s", Option_is(option, TRAIT_REPEATABLE) ? "Add" : "Set",
                          option->name));
    prompt->hint = hint_for(board, option);
    prompt->context = (void *)option;
    prompt->plain_length = Option_is(option, TRAIT_SECRET) ? plain_length : NULL;
}

void Options_reset(Board *board) {
    const Option *option = Table_selected(&Board_pane(board)->table);
    if (!option)
        return;
    g_autofree char *question = g_strdup_printf("Restore the default of %s?", option->name);
    Steer_confirm(board, &(Command){COMMAND_SET, {option->name, ""}}, question);
}

const PaneKind OPTIONS_PANE = {
    .table = {COLUMNS, UNSORTED, .identity = identity, .show = show, .rank = rank},
    .keys = KEYS_OPTIONS,
    .gather = gather,
    .describe = describe,
};
