#include "ui/screen/key.h"

#include "base/text.h"

#include <curses.h>
#include <string.h>

enum { INTERRUPT = 3, ESCAPE = 27, RUBOUT = 127 };
enum { PASTE_BEGINS = 200, PASTE_ENDS = 201 };

static bool pasting;

typedef struct {
    wint_t code;
    const char *name;
} KeyName;

static const KeyName FUNCTION_KEYS[] = {
    {KEY_UP, "Up"},       {KEY_DOWN, "Down"},           {KEY_LEFT, "Left"},
    {KEY_RIGHT, "Right"}, {KEY_HOME, "Home"},           {KEY_END, "End"},
    {KEY_PPAGE, "PgUp"},  {KEY_NPAGE, "PgDn"},          {KEY_BTAB, "S-Tab"},
    {KEY_DC, "Del"},      {KEY_BACKSPACE, "Backspace"}, {KEY_ENTER, "Enter"},
    {KEY_F(1), "F1"},     {KEY_SUSPEND, "^Z"},          {0, NULL},
};
static const KeyName CHARACTER_KEYS[] = {
    {'\r', "Enter"},     {'\n', "Enter"},       {'\t', "Tab"},   {' ', "Space"},
    {'\b', "Backspace"}, {RUBOUT, "Backspace"}, {ESCAPE, "Esc"}, {0, NULL},
};
// By the last letter of an escape sequence.
static const KeyName SEQUENCE_KEYS[] = {
    {'A', "Up"},   {'B', "Down"}, {'C', "Right"}, {'D', "Left"},
    {'H', "Home"}, {'F', "End"},  {'Z', "S-Tab"}, {0, NULL},
};

static bool name_from(Key *key, wint_t code, const KeyName *names) {
    for (; names->name; names++)
        if (names->code == code)
            return g_strlcpy(key->name, names->name, sizeof key->name) > 0;
    return false;
}

// Takes a sequence that terminfo does not know as one key, lest its letters act as commands.
static bool read_sequence(Key *key) {
    int next = getch();
    if (next != '[' && next != 'O') {
        if (next != ERR)
            ungetch(next);
        return false;
    }
    int number = 0;
    for (next = getch(); next >= ' ' && next < '@'; next = getch())
        number = g_ascii_isdigit(next) ? number % 1000 * 10 + next - '0' : 0;
    if (next == '~' && (number == PASTE_BEGINS || number == PASTE_ENDS))
        pasting = number == PASTE_BEGINS;
    name_from(key, (wint_t)next, SEQUENCE_KEYS);
    return true;
}

bool Key_read(Key *key) {
    wint_t code;
    int kind = get_wch(&code);
    if (kind == ERR)
        return false;
    *key = (Key){0};
    if (kind == KEY_CODE_YES) {
        name_from(key, code, FUNCTION_KEYS);
        return true;
    }
    if (code == ESCAPE && read_sequence(key))
        return true;
    key->character = Text_is_printable(code) ? code : 0;
    pasting &= code != INTERRUPT; // a way out, should the end of a paste be lost
    if (pasting) {
        *key = (Key){.character = key->character ? code : ' '};
        return true;
    }
    if (name_from(key, code, CHARACTER_KEYS))
        return true;
    if (key->character)
        g_unichar_to_utf8(code, key->name);
    else if (code < ' ')
        g_snprintf(key->name, sizeof key->name, "^%c", (char)(code + '@'));
    return true;
}

bool Key_is(const Key *key, const char *names) {
    while (*names) {
        size_t length = strcspn(names, " ");
        if (length == strlen(key->name) && strncmp(names, key->name, length) == 0)
            return true;
        names += length + (names[length] == ' ');
    }
    return false;
}
