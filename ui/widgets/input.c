#include "ui/widgets/input.h"

void Input_init(Input *input, const char *text) {
    input->text = g_string_new(NULL);
    Input_set(input, text);
}

void Input_clear(Input *input) {
    g_string_free(input->text, TRUE);
}

void Input_set(Input *input, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    input->cursor = g_string_assign(input->text, valid)->len;
}

static size_t before(const Input *input, size_t at) {
    const char *text = input->text->str;
    return at ? (size_t)(g_utf8_prev_char(text + at) - text) : 0;
}

static size_t after(const Input *input, size_t at) {
    const char *text = input->text->str;
    return text[at] ? (size_t)(g_utf8_next_char(text + at) - text) : at;
}

static size_t word_start(const Input *input) {
    size_t at = input->cursor;
    while (at > 0 && input->text->str[at - 1] == ' ')
        at--;
    while (at > 0 && input->text->str[at - 1] != ' ')
        at--;
    return at;
}

static void erase(Input *input, size_t from, size_t to) {
    g_string_erase(input->text, (gssize)from, (gssize)(to - from));
    input->cursor = from;
}

bool Input_type(Input *input, const Key *key) {
    size_t at = input->cursor;
    if (key->character) {
        g_string_insert_unichar(input->text, (gssize)at, key->character);
        input->cursor = after(input, at);
    } else if (Key_is(key, "Left ^B")) {
        input->cursor = before(input, at);
    } else if (Key_is(key, "Right ^F")) {
        input->cursor = after(input, at);
    } else if (Key_is(key, "Home ^A")) {
        input->cursor = 0;
    } else if (Key_is(key, "End ^E")) {
        input->cursor = input->text->len;
    } else if (Key_is(key, "Backspace")) {
        erase(input, before(input, at), at);
    } else if (Key_is(key, "Del ^D")) {
        erase(input, at, after(input, at));
    } else if (Key_is(key, "^W")) {
        erase(input, word_start(input), at);
    } else if (Key_is(key, "^U")) {
        erase(input, 0, at);
    } else if (Key_is(key, "^K")) {
        erase(input, at, input->text->len);
    } else {
        return false;
    }
    return true;
}

static void add_range(const Input *input, const InputLook *look, size_t from, size_t to,
                      Line *line) {
    const char *text = input->text->str;
    size_t masked = look->secret ? CLAMP(look->plain, from, to) : to;
    Line_add_bytes(line, ROLE_STRONG, text + from, masked - from);
    Line_repeat(line, ROLE_STRONG, (Symbol){L'•', '*'},
                (int)g_utf8_strlen(text + masked, (gssize)(to - masked)));
}

void Input_draw(const Input *input, Rect area, const InputLook *look) {
    size_t first = input->cursor;
    for (int i = 0; i < area.width; i++)
        first = before(input, first);
    Line line = {0};
    add_range(input, look, first, input->cursor, &line);
    while (line.count > 0 && line.width >= area.width - 1)
        line = Line_part(&line, 1, line.count - 1);

    if (look->focused && area.height > 0)
        Canvas_cursor(area.x + line.width, area.y);
    add_range(input, look, input->cursor, input->text->len, &line);
    if (input->text->len == 0)
        Line_add(&line, ROLE_DIM, look->hint);
    Canvas_put(area, &line, ALIGN_LEFT, look->ground);
}
