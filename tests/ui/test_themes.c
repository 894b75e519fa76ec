// Themes, and what becomes of them on poorer terminals.
#include "screen.h"

#include "ui/screen/theme.h"

#include <glib/gstdio.h>

static const char *fault_in(const char *text) {
    Theme theme;
    g_autoptr(GError) error = NULL;
    g_remove("my.theme");
    assert_false(Theme_load(&theme, Lab_write("my.theme", text), &error));
    return Lab_text("%s", error->message);
}

TEST(a_theme_inherits_and_may_come_from_notepad) {
    Theme theme;
    assert_true(Theme_load(
        &theme,
        Lab_write(
            "my.theme",
            "\xEF\xBB\xBF# Mine\r\n\r\n  Good\t=\tBright-Blue #FF0000  bold italic\r\nbad=underline"),
        NULL));
    const Style expected[] = {{12, 196, STYLE_BOLD | STYLE_ITALIC},
                              {214, COLOUR_DEFAULT, 0},
                              {COLOUR_DEFAULT, COLOUR_DEFAULT, STYLE_UNDERLINE}};
    assert_memory_equal(&theme.styles[ROLE_GOOD], expected, sizeof expected);
}

TEST(faults_give_file_and_line) {
    assert_string_equal(fault_in("\n\ngood = mauve"),
                        "my.theme:3: \"mauve\" is no colour or attribute");
    assert_string_equal(fault_in("good = 256"), "my.theme:1: \"256\" is no colour or attribute");
    assert_string_equal(fault_in("good = 1 2 3"), "my.theme:1: \"3\" is a third colour");
    assert_string_equal(fault_in("fine = red"), "my.theme:1: there is no role \"fine\"");
    assert_contains(fault_in("good red"), "my.theme:1: expected ROLE =");
    Theme theme;
    g_autoptr(GError) error = NULL;
    assert_false(Theme_load(&theme, Lab_write_bytes("wide.theme", "\xFF\xFEg\0o\0", 6), &error));
    assert_contains(error->message, "UTF-8");
}

TEST(fewer_colours_keep_the_hue) {
    assert_int_equal(Colour_for_terminal(203, 256), 203);
    assert_int_equal(Colour_for_terminal(203, 16), 9);
    assert_int_equal(Colour_for_terminal(203, 8), 1);
    assert_int_equal(Colour_for_terminal(203, 1 << 24), 0xFF5F5F);
    assert_int_equal(Colour_for_terminal(78, 8), 2);
    assert_int_equal(Colour_for_terminal(244, 16), 8);
    assert_int_equal(Colour_for_terminal(244, 8), COLOUR_DEFAULT);
}

TEST(t_goes_through_the_shipped_themes_and_the_users) {
    static const char *const TURNS[][3] = {
        {"Theme: dracula", "4,725", "84 236"},
        {"Theme: gruvbox", "4,725", "142 235"},
        {"Theme: light", "4,725", "28 231"},
        {"Theme: mine", "4,725", "5 -"},
        {"Theme: mono", "RUNNING", "- - bold reverse"},
        {"odd.theme:1:", "4,725", "- -"},
        {"Theme: colour-blind", "4,725", "74 -"},
        {"Theme: default", "4,725", "78 -"},
    };
    assert_int_equal(g_mkdir_with_parents("config/crawltop/themes", 0700), 0);
    Lab_write("config/crawltop/themes/mine.theme", "good = magenta\n");
    Lab_write("config/crawltop/themes/odd.theme", "good = odd\n");
    Screen *screen = STAGE(({130, 36, WORDS("XDG_CONFIG_HOME=config")}), "shop");
    for (size_t i = 0; i < G_N_ELEMENTS(TURNS); i++) {
        Screen_type(screen, "t");
        assert_shows(screen, TURNS[i][0]);
        assert_look(screen, TURNS[i][1], TURNS[i][2]);
    }
}

static void assert_no_colour(Screen *screen) {
    assert_shows(screen, "\\[dctww==·{9}\\]", "download 640ms dctw+= ");
    assert_look(screen, "RUNNING", "- - bold reverse");
    assert_look(screen, "wait 8.2s", "- - reverse");
    assert_false(g_regex_match_simple("\\x1b\\[([0-9;]*;)?([349][0-8]|10[0-7])[;m]",
                                      Screen_output(screen), 0, 0));
}

TEST(no_color_leaves_attributes_and_letters) {
    assert_no_colour(STAGE(({.environment = WORDS("NO_COLOR=1")}), "shop"));
}

TEST(a_monochrome_terminal_does_too) {
    assert_no_colour(STAGE(({.environment = WORDS("TERM=xterm-mono")}), "shop", "theme=dracula"));
}

TEST(eight_colours) {
    Screen *screen = STAGE(({.environment = WORDS("TERM=screen")}), "shop");
    assert_look(screen, "RUNNING", "0 2 bold");
    assert_look(screen, "15 failed", "1 -");
    assert_look(screen, "wait 8.2s", "- - reverse");
}

static void assert_only_ascii(Screen *screen) {
    assert_shows(screen, "^\\[1 Live\\] 2 Hosts", "\\[dctww==\\.{9}\\]", "^>wait 8.2s! .* w+ -",
                 "Hosts 5 -+\\+- Errors");
    Screen_type(screen, "2");
    assert_shows(screen, "Requests a second");
    Screen_type(screen, "4nh1");
    assert_shows(screen, "40 of 40");
    assert_true(g_str_is_ascii(Screen_output(screen)));
}

TEST(ascii_when_the_locale_is_not_utf8) {
    assert_only_ascii(STAGE(({130, 36, WORDS("LC_ALL=C")}), "shop"));
}

TEST(ascii_on_request) {
    assert_only_ascii(STAGE(WIDE, "shop", "ascii=yes"));
}
