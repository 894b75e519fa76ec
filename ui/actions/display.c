#include "ui/actions/display.h"

#include "ui/screen/palette.h"
#include "ui/screen/terminal.h"

bool Display_is_frozen(const Board *board) {
    return board->watch.frozen != NULL;
}

void Display_freeze(Board *board) {
    Watch_freeze(&board->watch, !Display_is_frozen(board));
}

void Display_zoom(Board *board) {
    board->zoomed = !board->zoomed;
}

void Display_next_theme(Board *board) {
    g_autoptr(GPtrArray) names = Theme_names();
    guint place = names->len - 1;
    g_ptr_array_find_with_equal_func(names, board->theme.name, g_str_equal, &place);
    const char *name = names->pdata[(place + 1) % names->len];

    // A faulty theme still takes its turn, or the next key would meet it again.
    g_autoptr(GError) error = NULL;
    if (!Theme_load(&board->theme, name, &error)) {
        Board_say(board, ROLE_BAD, "%s", error->message);
        return;
    }
    Board_say(board, ROLE_TEXT, "Theme: %s", name);
    Palette_use(&board->theme, board->ascii);
}

void Display_repaint(G_GNUC_UNUSED Board *board) {
    Terminal_repaint();
}

void Display_suspend(G_GNUC_UNUSED Board *board) {
    Terminal_suspend();
}
