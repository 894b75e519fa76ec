#include "ui/screen/canvas.h"

#include "ui/screen/palette.h"

#include <curses.h>

#define RULE ((Symbol){L'─', '-'})
#define DIVIDER ((Symbol){L'│', '|'})
#define JOIN_BELOW ((Symbol){L'┬', '+'})
#define JOIN_ABOVE ((Symbol){L'┴', '+'})
#define JOIN_BOTH ((Symbol){L'┼', '+'})

static Rect cursor;  // empty while hidden
static Rect divider; // the last one drawn, which the rule below it joins

Rect Rect_take_top(Rect *area, int height) {
    Rect piece = *area;
    piece.height = CLAMP(height, 0, area->height);
    area->y += piece.height;
    area->height -= piece.height;
    return piece;
}

Rect Rect_take_bottom(Rect *area, int height) {
    Rect piece = *area;
    *area = Rect_take_top(&piece, piece.height - height);
    return piece;
}

Rect Rect_take_left(Rect *area, int width) {
    Rect piece = *area;
    piece.width = CLAMP(width, 0, area->width);
    area->x += piece.width;
    area->width -= piece.width;
    return piece;
}

Rect Rect_inset(Rect area) {
    Rect_take_left(&area, 1);
    return Rect_take_left(&area, area.width - 1);
}

Rect Canvas_begin(void) {
    Rect screen = {0, 0, COLS, LINES};
    cursor = divider = (Rect){0};
    Canvas_fill(screen, ROLE_TEXT);
    return screen;
}

void Canvas_cursor(int x, int y) {
    cursor = (Rect){x, y, 1, 1};
}

void Canvas_show(void) {
    move(cursor.y, cursor.x);
    refresh();
    curs_set(cursor.width);
}

void Canvas_fill(Rect area, Role ground) {
    Palette_apply(ROLE_TEXT, ground);
    attr_t attributes;
    short pair;
    cchar_t blank;
    (wattr_get)(stdscr, &attributes, &pair, NULL);
    setcchar(&blank, L" ", attributes, pair, NULL);
    for (int row = 0; row < area.height; row++)
        mvhline_set(area.y + row, area.x, &blank, area.width);
}

static void write_glyphs(int x, int y, const Line *line, Role ground) {
    if (move(y, x) == ERR)
        return;
    for (int i = 0; i < line->count; i++) {
        const Glyph *glyph = &line->glyphs[i];
        if (i == 0 || glyph->role != glyph[-1].role)
            Palette_apply(glyph->role, ground);
        addnwstr(&glyph->character, 1);
    }
}

static Line shortened(const Line *line, int width, bool keep_end) {
    int end = line->count, end_width = 0;
    while (keep_end && end_width + line->glyphs[end - 1].width < width * 3 / 5)
        end_width += line->glyphs[--end].width;
    Line result = Line_part(line, 0, Line_fitting(line, 0, width - 1 - end_width));
    Line tail = Line_part(line, end, line->count - end);
    Line_repeat(&result, ROLE_DIM, SYMBOL_ELLIPSIS, 1);
    Line_append(&result, &tail);
    return result;
}

void Canvas_put(Rect area, const Line *line, Align align, Role ground) {
    if (area.width <= 0 || area.height <= 0)
        return;
    if (line->width > area.width) {
        Line fitted = shortened(line, area.width, align == ALIGN_PATH && !line->cut);
        write_glyphs(area.x, area.y, &fitted, ground);
        return;
    }
    int indent = align == ALIGN_RIGHT ? area.width - line->width : 0;
    write_glyphs(area.x + indent, area.y, line, ground);
}

void Canvas_row(Rect area, const Line *left, const Line *right, Role ground) {
    area = Rect_inset(area);
    Canvas_put(area, left, ALIGN_LEFT, ground);
    if (right && left->width + 1 + right->width <= area.width)
        Canvas_put(area, right, ALIGN_RIGHT, ground);
}

void Canvas_text(Rect area, Role role, const char *text) {
    Line line = {0};
    Line_add(&line, role, text);
    Canvas_row(area, &line, NULL, ROLE_TEXT);
}

static void put_symbol(int x, int y, Symbol symbol, int count) {
    Line line = {0};
    Line_repeat(&line, ROLE_RULE, symbol, count);
    write_glyphs(x, y, &line, ROLE_TEXT);
}

static bool divider_ends_above(int y) {
    return divider.height > 0 && divider.y + divider.height == y;
}

static Line spaced(const Line *text) {
    Line line = {0};
    if (text && text->count > 0) {
        Line_add(&line, ROLE_TEXT, " ");
        Line_append(&line, text);
        Line_add(&line, ROLE_TEXT, " ");
    }
    return line;
}

Rect Canvas_frame(Rect area, const Line *title, const Line *note) {
    Rect rule = Rect_take_top(&area, 1);
    if (rule.height == 0)
        return area;
    put_symbol(rule.x, rule.y, RULE, rule.width);
    if (divider_ends_above(rule.y) && divider.x >= rule.x && divider.x < rule.x + rule.width)
        put_symbol(divider.x, rule.y, JOIN_ABOVE, 1);
    Line left = spaced(title), right = spaced(note);
    Canvas_row(rule, &left, &right, ROLE_TEXT);
    return area;
}

Rect Canvas_titled(Rect area, const char *title, const char *note) {
    Line left = {0}, right = {0};
    Line_add(&left, ROLE_TITLE, title);
    Line_add(&right, ROLE_DIM, note);
    return Canvas_frame(area, &left, &right);
}

Rect Canvas_divide(Rect *area, int width) {
    Rect left = Rect_take_left(area, width);
    Rect column = Rect_take_left(area, 1);
    Symbol top = divider_ends_above(column.y) && divider.x == column.x ? JOIN_BOTH : JOIN_BELOW;
    for (int row = 0; row < column.height; row++)
        put_symbol(column.x, column.y + row, row ? DIVIDER : top, column.width);
    divider = column;
    return left;
}
