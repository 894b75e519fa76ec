#include "ui/widgets/sheet.h"

#include <string.h>

static Rect next_row(Sheet *sheet) {
    return Rect_take_top(&sheet->area, sheet->rows++ >= sheet->skip);
}

static int value_width(const Sheet *sheet) {
    return MAX(Rect_inset(sheet->area).width - sheet->label_width, 2);
}

static void put_row(Sheet *sheet, const char *label, const Line *value) {
    Rect row = Rect_inset(next_row(sheet));
    Line name = {0};
    Line_add(&name, ROLE_HEADING, label);
    Canvas_put(Rect_take_left(&row, sheet->label_width), &name, ALIGN_LEFT, ROLE_TEXT);
    Canvas_put(row, value, ALIGN_LEFT, ROLE_TEXT);
}

// Writes one row of `value`, broken after a word if one ends near the edge. Returns the rest.
static Line put_first_row(Sheet *sheet, const char *label, const Line *value) {
    int count = Line_fitting(value, 0, value_width(sheet));
    for (int end = count; count < value->count && end > count / 2; end--) {
        if (value->glyphs[end - 1].character == ' ') {
            count = end;
            break;
        }
    }
    Line part = Line_part(value, 0, count);
    put_row(sheet, label, &part);
    return Line_part(value, count, value->count - count);
}

void Sheet_line(Sheet *sheet, const char *label, const Line *value) {
    if (sheet->one_line) {
        put_row(sheet, label, value);
        return;
    }
    for (Line rest = put_first_row(sheet, label, value); rest.count > 0;)
        rest = put_first_row(sheet, NULL, &rest);
}

static void put_paragraph(Sheet *sheet, const char *label, Role role, const char *text,
                          size_t length) {
    Line line = {0};
    size_t taken = Line_add_bytes(&line, role, text, length);
    for (; taken < length && !sheet->one_line; label = NULL) {
        line = put_first_row(sheet, label, &line);
        taken += Line_add_bytes(&line, role, text + taken, length - taken);
    }
    Sheet_line(sheet, label, &line);
}

void Sheet_text(Sheet *sheet, const char *label, Role role, const char *text) {
    for (; text && (*text || label); label = NULL) {
        size_t length = strcspn(text, "\n");
        put_paragraph(sheet, label, role, text, length - (length && text[length - 1] == '\r'));
        text += length + (text[length] == '\n');
    }
}

void Sheet_section(Sheet *sheet, const char *title) {
    Canvas_titled(next_row(sheet), title, NULL);
}
