#include "base/text.h"

bool Text_is_printable(gunichar character) {
    bool separates_or_overrides = character >= 0x2028 && character <= 0x202E;
    bool isolates = character >= 0x2066 && character <= 0x2069;
    bool marks_direction = character == 0x200E || character == 0x200F || character == 0x061C;
    return !g_unichar_iscntrl(character) && !separates_or_overrides && !isolates &&
           !marks_direction;
}

char *Text_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(shown, Text_is_printable(character) ? character : 0xFFFD);
    }
    return g_string_free(shown, FALSE);
}
