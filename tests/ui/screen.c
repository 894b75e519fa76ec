#include "screen.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

struct Screen {
    int master, slave;
    Process *process;
    VTerm *terminal;
    VTermScreen *cells;
    GString *output, *text;
    GArray *places; // VTermPos, for each byte of `text`
    bool on_other_screen, cursor_hidden;
};

static int note_property(VTermProp property, VTermValue *value, void *context) {
    Screen *screen = context;
    if (property == VTERM_PROP_ALTSCREEN)
        screen->on_other_screen = value->boolean;
    if (property == VTERM_PROP_CURSORVISIBLE)
        screen->cursor_hidden = !value->boolean;
    return 1;
}

static void free_screen(void *pointer) {
    Screen *screen = pointer;
    Process_close(&screen->master);
    Process_close(&screen->slave);
    vterm_free(screen->terminal);
    g_string_free(screen->output, TRUE);
    g_string_free(screen->text, TRUE);
    g_array_unref(screen->places);
    g_free(screen);
}

static void take_terminal(void *context) {
    const Screen *screen = context;
    ioctl(screen->slave, TIOCSCTTY, 0);
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        dup2(screen->slave, descriptor);
}

static void open_terminal(Screen *screen) {
    static const VTermScreenCallbacks CALLBACKS = {.settermprop = note_property};
    screen->master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    assert_true(screen->master >= 0 && grantpt(screen->master) == 0 &&
                unlockpt(screen->master) == 0);
    screen->slave = open(ptsname(screen->master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_true(screen->slave >= 0);
    screen->terminal = vterm_new(24, 80);
    vterm_set_utf8(screen->terminal, 1);
    screen->cells = vterm_obtain_screen(screen->terminal);
    vterm_screen_enable_altscreen(screen->cells, 1);
    vterm_screen_set_callbacks(screen->cells, &CALLBACKS, screen);
    vterm_screen_reset(screen->cells, 1);
}

Screen *Screen_start(const ScreenOptions *options, const char *const *arguments) {
    Screen *screen = g_new0(Screen, 1);
    screen->output = g_string_new(NULL);
    screen->text = g_string_new(NULL);
    screen->places = g_array_new(FALSE, FALSE, sizeof(VTermPos));
    open_terminal(screen);
    Lab_keep(screen, free_screen);
    Screen_resize(screen, options->columns ? options->columns : 80,
                  options->rows ? options->rows : 24);

    g_autoptr(GPtrArray) environment = g_ptr_array_new();
    for (const char *const *each =
             WORDS("TERM=tmux-256color", "NO_COLOR=", "XDG_CONFIG_HOME=", "TZ=UTC");
         *each; each++)
        g_ptr_array_add(environment, (void *)*each);
    for (const char *const *each = options->environment; each && *each; each++)
        g_ptr_array_add(environment, (void *)*each);
    g_ptr_array_add(environment, NULL);
    screen->process =
        Process_start(&(ProcessOptions){.environment = (const char *const *)environment->pdata,
                                        .prepare = take_terminal,
                                        .context = screen,
                                        .program = options->program},
                      arguments);
    return screen;
}

Screen *Screen_stage(const ScreenOptions *options, const char *const *arguments) {
    ScreenOptions staged = *options;
    staged.program = STAGE_PATH;
    Screen *screen = Screen_start(&staged, arguments);
    assert_shows(screen, "RUNNING");
    return screen;
}

Process *Screen_process(const Screen *screen) {
    return screen->process;
}

static void read_terminal(Screen *screen) {
    char bytes[1 << 14];
    for (ssize_t got; (got = read(screen->master, bytes, sizeof bytes)) > 0;) {
        g_string_append_len(screen->output, bytes, got);
        vterm_input_write(screen->terminal, bytes, (size_t)got);
    }
}

void Screen_type(Screen *screen, const char *keys) {
    assert_int_equal(write(screen->master, keys, strlen(keys)), strlen(keys));
}

void Screen_resize(Screen *screen, int columns, int rows) {
    read_terminal(screen);
    vterm_set_size(screen->terminal, rows, MAX(columns, 2)); // it needs room for a wide character
    struct winsize size = {.ws_row = (unsigned short)rows, .ws_col = (unsigned short)columns};
    assert_int_equal(ioctl(screen->master, TIOCSWINSZ, &size), 0);
}

void Screen_hang_up(Screen *screen) {
    Process_close(&screen->master);
}

static void pause_or_fail(Screen *screen, Micros began, const char *what, const char *file,
                          int line) {
    if (g_get_monotonic_time() > began + PATIENCE)
        Lab_fail(file, line, "waited for %s, but the screen is:\n%s", what, screen->text->str);
    poll(&(struct pollfd){screen->master, POLLIN, 0}, 1, 20);
}

int Screen_wait_for_end(Screen *screen) {
    for (Micros began = g_get_monotonic_time(); !Process_has_ended(screen->process);
         Screen_text(screen))
        pause_or_fail(screen, began, "the end", __FILE__, __LINE__);
    const char *output = Screen_output(screen), *report = strstr(output, "Sanitizer");
    if (report)
        fail_msg("%s", report);
    return screen->process->status;
}

static void add_character(Screen *screen, gunichar character, VTermPos place) {
    g_string_append_unichar(screen->text, character);
    while (screen->places->len < screen->text->len)
        g_array_append_val(screen->places, place);
}

const char *Screen_text(Screen *screen) {
    read_terminal(screen);
    g_string_truncate(screen->text, 0);
    g_array_set_size(screen->places, 0);
    int rows, columns;
    vterm_get_size(screen->terminal, &rows, &columns);
    for (VTermPos place = {0}; place.row < rows; place.row++) {
        VTermScreenCell cell;
        for (place.col = 0; place.col < columns; place.col += MAX(cell.width, 1)) {
            vterm_screen_get_cell(screen->cells, place, &cell);
            add_character(screen, cell.chars[0] ? cell.chars[0] : ' ', place);
            for (int i = 1; cell.chars[0] && i < VTERM_MAX_CHARS_PER_CELL && cell.chars[i]; i++)
                add_character(screen, cell.chars[i], place);
        }
        add_character(screen, '\n', place);
    }
    return screen->text->str;
}

const char *Screen_output(Screen *screen) {
    read_terminal(screen);
    return screen->output->str;
}

bool Screen_is_restored(Screen *screen) {
    const tcflag_t cooked = ICANON | ECHO | ISIG;
    struct termios modes;
    read_terminal(screen);
    return tcgetattr(screen->master, &modes) == 0 && (modes.c_lflag & cooked) == cooked &&
           !screen->on_other_screen && !screen->cursor_hidden;
}

// The offset of the first match in the screen's text, or -1.
static int find(const Screen *screen, const char *pattern) {
    g_autoptr(GString) loose = g_string_new(pattern);
    g_string_replace(loose, " ", "[ ]+", 0);
    g_autoptr(GRegex) regex = g_regex_new(loose->str, G_REGEX_MULTILINE, 0, NULL);
    assert_non_null(regex);
    g_autoptr(GMatchInfo) match = NULL;
    int start = -1;
    if (g_regex_match(regex, screen->text->str, 0, &match))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    return start;
}

void Screen_await(Screen *screen, const char *const *patterns, bool shown, const char *file,
                  int line) {
    for (Micros began = g_get_monotonic_time();;) {
        Screen_text(screen);
        const char *const *pattern = patterns;
        while (*pattern && (find(screen, *pattern) >= 0) == shown)
            pattern++;
        if (!*pattern)
            return;
        pause_or_fail(screen, began, Lab_text("%s\"%s\"", shown ? "" : "the end of ", *pattern),
                      file, line);
    }
}

static const char *colour_name(const VTermColor *colour) {
    bool is_default = VTERM_COLOR_IS_DEFAULT_FG(colour) || VTERM_COLOR_IS_DEFAULT_BG(colour);
    return is_default                       ? "-"
           : VTERM_COLOR_IS_INDEXED(colour) ? Lab_text("%d", colour->indexed.idx)
                                            : "rgb";
}

static const char *look_of(Screen *screen, const char *pattern) {
    Screen_text(screen);
    int start = find(screen, pattern);
    if (start < 0)
        return "nowhere";
    VTermScreenCell cell;
    vterm_screen_get_cell(screen->cells, g_array_index(screen->places, VTermPos, start), &cell);
    return Lab_text("%s %s%s%s", colour_name(&cell.fg), colour_name(&cell.bg),
                    cell.attrs.bold ? " bold" : "", cell.attrs.reverse ? " reverse" : "");
}

void Screen_await_look(Screen *screen, const char *pattern, const char *look, const char *file,
                       int line) {
    Micros began = g_get_monotonic_time();
    for (const char *seen; strcmp(seen = look_of(screen, pattern), look) != 0;)
        pause_or_fail(screen, began, Lab_text("\"%s\" in %s, not %s", pattern, look, seen), file,
                      line);
}
