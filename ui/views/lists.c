// The views that are one list, above what does not fit into the selected row: Results, Log and
// the options editor.
#include "ui/phrase.h"
#include "ui/views/views.h"
#include "ui/widgets/sheet.h"

// Draws the list, and returns the area for its selected row if there is one and there is room.
static Rect draw_list(View *view, Rect area, int rows_below, const void **row) {
    *row = Table_selected(&view->panes[0]->table);
    Rect below = Rect_take_bottom(&area, *row && area.height >= 3 * rows_below ? rows_below : 0);
    Pane_draw(view->panes[0], area);
    return below;
}

static void draw_results(View *view, Rect area) {
    int rows = MIN(2 + (int)view->board->watch.settings->fields->len, area.height / 3);
    const void *row;
    Rect below = draw_list(view, area, view->board->wide ? rows : 0, &row);
    if (below.height == 0)
        return;
    const Item *item = row;
    Line title = {0};
    Phrase_url(&title, item->record.url);
    Sheet sheet = {Canvas_frame(below, &title, NULL), 14, .one_line = true};
    Sheet_text(&sheet, "Title", ROLE_TEXT, item->record.title);
    Detail_write_values(&sheet, item->values);
}

static void draw_log(View *view, Rect area) {
    const void *row;
    Rect below = draw_list(view, area, 4, &row);
    if (below.height == 0)
        return;
    const LogEntry *entry = row;
    Sheet sheet = {.area = Canvas_titled(below, NULL, Format_date(entry->time).text)};
    Sheet_text(&sheet, NULL, ROLE_TEXT, entry->message);
    Sheet_text(&sheet, NULL, ROLE_HOST, entry->url);
}

static void draw_options(View *view, Rect area) {
    const void *row;
    Rect below = draw_list(view, area, 6, &row);
    if (below.height == 0)
        return;
    const Option *option = row;
    g_autofree char *usage =
        g_strdup_printf("--%s%s%s", option->name, option->placeholder ? " " : "",
                        option->placeholder ? option->placeholder : "");
    Sheet sheet = {.area = Canvas_titled(below, usage, NULL), .label_width = 7};
    Line value = {0};
    Options_show_value(&value, view->board, option);
    Sheet_line(&sheet, "Now", &value);
    g_autoptr(GString) help = g_string_new(NULL);
    g_string_printf(help, "%s. %s", option->summary, option->details ? option->details : "");
    if (option->automatic)
        g_string_append_printf(help, "\nAuto is %s.", option->automatic);
    g_string_replace(help, "`", "", 0);
    Sheet_text(&sheet, "Means", ROLE_TEXT, help->str);
}

const ViewKind RESULTS_VIEW = {.name = "Results", .panes = {&RECORDS_PANE}, .draw = draw_results};
const ViewKind LOG_VIEW = {.name = "Log", .panes = {&LOG_PANE}, .draw = draw_log};
static const ViewKind OPTIONS_VIEW = {.panes = {&OPTIONS_PANE}, .draw = draw_options};

void Options_open(Board *board) {
    if (board->top->kind != &OPTIONS_VIEW)
        Board_open(board, &OPTIONS_VIEW);
}
