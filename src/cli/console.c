#include "cli/console.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define LOGGED_PROGRESS_GAP (5 * SECOND)

static bool line_is_open, shares_terminal;
static Micros progress_logged_at;

static char *printable(const char *format, va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return Text_printable(text);
}

void Console_end_progress(void) {
    if (line_is_open)
        fputs("\r\033[K", stderr);
    line_is_open = false;
}

void Console_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = printable(format, arguments);
    va_end(arguments);
    Console_end_progress();
    fprintf(stderr, "%s\n", line);
}

void Console_warn(const char *message, void *unused) {
    (void)unused;
    Console_say("warning: %s", message);
}

static int width_to_redraw(void) {
    struct winsize size;
    if (g_strcmp0(g_getenv("TERM"), "dumb") == 0 || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col;
}

void Console_progress(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = printable(format, arguments);
    va_end(arguments);
    int width = shares_terminal ? 0 : width_to_redraw();
    Micros now = g_get_monotonic_time();
    if (width > 1) {
        g_autofree char *fitted =
            g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), width - 1));
        fprintf(stderr, "\r%s\033[K", fitted);
        line_is_open = true;
    } else if (!progress_logged_at || now - progress_logged_at >= LOGGED_PROGRESS_GAP) {
        fprintf(stderr, "%s\n", line);
        progress_logged_at = now;
    }
}

void Console_share_terminal(void) {
    shares_terminal = true;
}

int Command_fail(const GError *error) {
    Console_say("crawltop: %s", error->message);
    return g_error_matches(error, CRAWLTOP_ERROR, ERROR_USAGE) ? EXIT_USAGE : EXIT_CANNOT_GO_ON;
}
