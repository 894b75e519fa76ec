#include "ui/screen/palette.h"

#include <curses.h>

static Style styles[ROLE_COUNT];
static bool only_ascii;

static void fit_colours(void) {
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Style *style = &styles[role];
        int foreground = Colour_for_terminal(style->foreground, COLORS);
        if (foreground == COLOUR_DEFAULT && style->foreground != COLOUR_DEFAULT)
            style->attributes |= STYLE_DIM; // a grey that the terminal lacks
        style->foreground = foreground;
        style->background = Colour_for_terminal(style->background, COLORS);
    }
    // Sixteen colours hold no background faint enough for coloured text.
    if (COLORS < 256) {
        styles[ROLE_SELECTED] = (Style){COLOUR_DEFAULT, COLOUR_DEFAULT, STYLE_REVERSE};
        styles[ROLE_BAR] = styles[ROLE_TEXT];
    }
}

void Palette_use(const Theme *theme, bool ascii) {
    Theme chosen = has_colors() ? *theme : Theme_mono();
    memcpy(styles, chosen.styles, sizeof styles);
    only_ascii = ascii;
    fit_colours();
}

static attr_t curses_attributes(unsigned attributes) {
    static const attr_t BY_BIT[] = {A_BOLD, A_DIM, A_ITALIC, A_UNDERLINE, A_REVERSE};
    attr_t result = A_NORMAL;
    for (unsigned bit = 0; bit < G_N_ELEMENTS(BY_BIT); bit++)
        if (attributes >> bit & 1)
            result |= BY_BIT[bit];
    return result;
}

static Style laid_over(Style top, Style under) {
    if (under.attributes & STYLE_REVERSE)
        top = (Style){COLOUR_DEFAULT, COLOUR_DEFAULT, top.attributes & ~(unsigned)STYLE_DIM};
    return (Style){top.foreground == COLOUR_DEFAULT ? under.foreground : top.foreground,
                   top.background == COLOUR_DEFAULT ? under.background : top.background,
                   top.attributes | under.attributes};
}

void Palette_apply(Role role, Role ground) {
    Style style = laid_over(styles[ground], styles[ROLE_TEXT]);
    // What is faint on the screen's background would be lost on a selection's.
    if (role != ROLE_TEXT && (role != ROLE_DIM || ground != ROLE_SELECTED))
        style = laid_over(styles[role], style);
    bool coloured = style.foreground != COLOUR_DEFAULT || style.background != COLOUR_DEFAULT;
    int pair = coloured ? alloc_pair(style.foreground, style.background) : 0;
    wattr_set(stdscr, curses_attributes(style.attributes), (short)MAX(pair, 0), NULL);
}

bool Palette_is_ascii(void) {
    return only_ascii;
}

bool Palette_is_rich(void) {
    return !only_ascii && styles[ROLE_WAIT].foreground != styles[ROLE_DOWNLOAD].foreground;
}
