// The playground from the top down: pages with the draft's value, the draft, and one page's markup
// beside the pages that it misses.
#include "ui/phrase.h"
#include "ui/views/playground.h"
#include "ui/widgets/chart.h"

#include <string.h>

enum { PAGE, TITLE, VALUE };
enum { EDITOR_ROWS = 6, LABEL_WIDTH = 7, DEEPEST_INDENT = 12 };

static const Column COLUMNS[] = {
    [PAGE] = {"PAGE", -1, ALIGN_PATH, SORT_NEVER, 0},
    [TITLE] = {"TITLE", -1, ALIGN_LEFT, SORT_NEVER, 70},
    [VALUE] = {"DRAFT", -1, ALIGN_LEFT, SORT_NEVER, 0},
    {0},
};

static void add_page(Line *line, const Playground *playground, const Item *item) {
    bool one_host = Results_share_a_host(playground->trial.pages);
    Phrase_url_beside(line, item->record.url, one_host ? item->record.url : NULL);
}

static void show(const Cell *cell, Line *line) {
    const Playground *playground = cell->context;
    const Trial *trial = &playground->trial;
    const Item *item = cell->row;
    guint place;
    if (cell->column == PAGE)
        add_page(line, playground, item);
    else if (cell->column == TITLE)
        Line_add(line, ROLE_DIM, item->record.title);
    else if (g_ptr_array_find(trial->pages, item, &place) && trial->tallies[place].tried)
        Results_show_value(line, trial->tallies[place].value);
}

static uint64_t identity(const void *row) {
    return ((const Item *)row)->record.id;
}

const TableKind PLAYGROUND_PAGES = {COLUMNS, UNSORTED, .identity = identity, .show = show};

static void draw_pages(Playground *playground, Rect area) {
    const Trial *trial = &playground->trial;
    g_autofree char *title =
        g_strdup_printf("Sample of %s", Phrase_count(trial->pages->len, "page").text);
    area = Canvas_titled(area, title, NULL);
    playground->pages.endless = true;
    playground->pages.gap = 2;
    if (trial->pages->len > 0)
        Table_draw(&playground->pages, area, true);
    else if (trial->fault)
        Canvas_text(area, ROLE_BAD, trial->fault);
    else if (trial->is_loaded)
        Canvas_text(area, ROLE_DIM,
                    playground->view.board->watch.settings->no_bodies
                        ? "This crawl keeps no bodies (--no-bodies)."
                        : "No page has been stored yet.");
}

static void draw_input(Rect row, const char *label, const Input *input, InputLook look,
                       const Line *note) {
    Line name = {0};
    Line_add(&name, look.focused ? ROLE_FOCUS : ROLE_HEADING, label);
    row = Rect_inset(row);
    Canvas_put(Rect_take_left(&row, LABEL_WIDTH), &name, ALIGN_LEFT, ROLE_TEXT);
    if (note->width < row.width / 2) {
        Canvas_put(row, note, ALIGN_RIGHT, ROLE_TEXT);
        row = Rect_take_left(&row, row.width - note->width - 1);
    }
    look.ground = look.focused ? ROLE_BAR : ROLE_TEXT;
    Canvas_fill(row, look.ground);
    Input_draw(input, row, &look);
}

static void add_matches(Line *line, const Closeup *closeup) {
    size_t matches = closeup->result.matches;
    if (!closeup->language || !closeup->result.value)
        return;
    Line_printf(line, matches ? ROLE_GOOD : ROLE_WARNING, "%s match%s", Format_count(matches).text,
                matches == 1 ? "" : "es");
    Line_printf(line, ROLE_DIM, ", %.1fms", (double)closeup->took / MILLISECOND);
}

static guint count_misses(const Trial *trial) {
    guint missed = 0;
    for (guint i = 0; i < trial->tried; i++)
        missed += trial->tallies[i].missed;
    return missed;
}

static void write_coverage(Sheet *sheet, const Trial *trial) {
    guint missed = count_misses(trial), several = 0;
    for (guint i = 0; i < trial->tried; i++)
        several += trial->tallies[i].several;
    Line line = {0};
    Chart_meter(&line, ROLE_GOOD, (double)(trial->tried - missed) / MAX(trial->pages->len, 1), 20);
    if (trial->tried > 0) {
        Line_printf(&line, ROLE_STRONG, " %u of %u", trial->tried - missed, trial->tried);
        Line_printf(&line, ROLE_TEXT, " pages match; %u none; %u several", missed, several);
    }
    Sheet_line(sheet, "Sample", &line);
}

static void draw_editor(const Playground *playground, Rect area) {
    const Closeup *closeup = &playground->trial.closeup;
    bool typing = !playground->view.board->prompt;
    Line title = {0}, note = {0}, none = {0}, matches = {0};
    Line_add(&title, ROLE_FOCUS, "Playground");
    Line_add(&note, ROLE_DIM, "stored pages only, no requests");
    area = Canvas_frame(area, &title, &note);
    add_matches(&matches, closeup);
    draw_input(Rect_take_top(&area, 1), "Field", &playground->name,
               (InputLook){"name, name:number, name:url or name[]",
                           .focused = typing && playground->on_name},
               &none);
    draw_input(Rect_take_top(&area, 1), closeup->language ? closeup->language : "Select",
               &playground->selector,
               (InputLook){"CSS, XPath, $.json.path or re:pattern",
                           .focused = typing && !playground->on_name},
               &matches);

    Sheet coverage = {Rect_take_bottom(&area, 1), LABEL_WIDTH, .one_line = true};
    write_coverage(&coverage, &playground->trial);
    Sheet sheet = {area, LABEL_WIDTH, .one_line = closeup->fault == NULL};
    Sheet_text(&sheet, "Fault", ROLE_BAD, closeup->fault);
    Sheet_text(&sheet, "Hint", ROLE_WARNING, closeup->result.matches ? NULL : closeup->hint);
    Sheet_text(&sheet, "XPath", ROLE_DIM, closeup->xpath);
    Sheet_text(&sheet, "Take", ROLE_TEXT, closeup->take);
}

// Tags are fainter than the text between them.
static void add_markup(Line *line, const PreviewLine *markup) {
    Line_add(line, ROLE_KEY, markup->marked ? "*" : " ");
    Line_pad(line, 2 + (int)markup->indent % DEEPEST_INDENT * 2);
    for (const char *at = markup->text; *at && !line->cut;) {
        bool in_tag = *at == '<';
        size_t length = strcspn(at, in_tag ? ">" : "<");
        length += in_tag && at[length];
        Line_add_bytes(line,
                       markup->marked ? ROLE_MATCH
                       : in_tag       ? ROLE_HOST
                                      : ROLE_TEXT,
                       at, length);
        at += length;
    }
}

static void draw_markup(Playground *playground, Rect area) {
    const Item *item = Table_selected(&playground->pages);
    const PreviewResult *result = &playground->trial.closeup.result;
    Line title = {0};
    if (item)
        add_page(&title, playground, item);
    area = Canvas_frame(area, &title, NULL);
    int last_top = MAX((int)result->line_count - area.height, 0);
    int home = CLAMP((int)result->first_marked - area.height / 2, 0, last_top);
    int top = CLAMP(home + playground->scrolled, 0, last_top);
    playground->scrolled = top - home;
    playground->excerpt_rows = area.height;
    for (size_t i = (size_t)top; i < result->line_count && area.height > 0; i++) {
        Line line = {0};
        add_markup(&line, &result->lines[i]);
        Canvas_row(Rect_take_top(&area, 1), &line, NULL, ROLE_TEXT);
    }
}

static void draw_misses(const Playground *playground, Rect area) {
    const Trial *trial = &playground->trial;
    guint left = count_misses(trial);
    g_autofree char *title = g_strdup_printf("No match on %u", left);
    area = Canvas_titled(area, title, NULL);
    for (guint i = 0; i < trial->tried && area.height > 0; i++) {
        if (!trial->tallies[i].missed)
            continue;
        Line line = {0};
        if (area.height == 1 && left > 1)
            Line_printf(&line, ROLE_DIM, "%u more below", left);
        else
            add_page(&line, playground, trial->pages->pdata[i]);
        Canvas_put(Rect_inset(Rect_take_top(&area, 1)), &line, ALIGN_PATH, ROLE_TEXT);
        left--;
    }
}

void Playground_draw(View *view, Rect area) {
    Playground *playground = (Playground *)view;
    int spare = area.height - EDITOR_ROWS;
    draw_pages(playground, Rect_take_top(&area, spare >= 10 ? spare * 2 / 5 : 0));
    draw_editor(playground, Rect_take_top(&area, EDITOR_ROWS));
    if (count_misses(&playground->trial) == 0) {
        draw_markup(playground, area);
        return;
    }
    draw_markup(playground, Canvas_divide(&area, area.width * 2 / 3));
    draw_misses(playground, area);
}
