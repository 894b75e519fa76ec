#include "ui/screen/terminal.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

// Last, because it defines a macro for each of several hundred common words.
#include <term.h>

enum { ESCAPE_WAIT_MS = 25 };

static const int JOB_SIGNALS[] = {SIGWINCH, SIGTSTP, SIGCONT};
static const int FATAL_SIGNALS[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGQUIT, SIGSEGV};

static struct {
    FILE *file;
    int descriptor;
    SCREEN *screen;
    bool ours;
    struct termios shell_modes;
    char farewell[128]; // gives the screen back without curses
    struct sigaction earlier[NSIG];
} terminal;

// Carries signals from whichever thread gets them. It stays open, as a handler may be under way.
static int signal_pipe[2] = {-1, -1};

static bool in_foreground(int descriptor) {
    return tcgetpgrp(descriptor) == getpgrp();
}

static const char *capability(const char *name) {
    const char *sequence = tigetstr(name);
    return sequence && sequence != (char *)-1 ? sequence : "";
}

bool Terminal_is_usable(void) {
    int descriptor = isatty(STDERR_FILENO) ? open("/dev/tty", O_RDWR | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    int fault;
    bool usable = in_foreground(descriptor) && setupterm(NULL, descriptor, &fault) == OK;
    if (usable) {
        usable = *capability("cup");
        del_curterm(cur_term);
    }
    close(descriptor);
    return usable;
}

static void write_quietly(int descriptor, const char *bytes, size_t length) {
    int saved = errno;
    if (write(descriptor, bytes, length) < 0)
        errno = saved;
}

static void pass_signal_on(int number) {
    char byte = (char)number;
    write_quietly(signal_pipe[1], &byte, 1);
}

static void restore_and_die(int number) {
    if (in_foreground(terminal.descriptor)) {
        write_quietly(terminal.descriptor, terminal.farewell, strlen(terminal.farewell));
        tcsetattr(terminal.descriptor, TCSANOW, &terminal.shell_modes);
    }
    raise(number);
}

// Curses leaves alone the signals that have a handler. Its own are not safe among threads.
static void take_signals(void) {
    struct sigaction pass = {.sa_handler = pass_signal_on, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(JOB_SIGNALS); i++)
        sigaction(JOB_SIGNALS[i], &pass, &terminal.earlier[JOB_SIGNALS[i]]);

    struct sigaction die = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < G_N_ELEMENTS(FATAL_SIGNALS); i++) {
        struct sigaction *earlier = &terminal.earlier[FATAL_SIGNALS[i]];
        sigaction(FATAL_SIGNALS[i], NULL, earlier);
        if (earlier->sa_handler == SIG_DFL)
            sigaction(FATAL_SIGNALS[i], &die, NULL);
    }
}

static void give_back(const int *signals, size_t count) {
    for (size_t i = 0; i < count; i++)
        sigaction(signals[i], &terminal.earlier[signals[i]], NULL);
}

static bool open_signal_pipe(void) {
    return signal_pipe[0] >= 0 || (g_unix_open_pipe(signal_pipe, FD_CLOEXEC, NULL) &&
                                   g_unix_set_fd_nonblocking(signal_pipe[0], TRUE, NULL) &&
                                   g_unix_set_fd_nonblocking(signal_pipe[1], TRUE, NULL));
}

static void send_capability(const char *name) {
    write_quietly(terminal.descriptor, capability(name), strlen(capability(name)));
}

static void follow_size(void) {
    struct winsize size;
    if (ioctl(terminal.descriptor, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
        resize_term(size.ws_row, size.ws_col);
    Terminal_repaint();
}

bool Terminal_open(void) {
    terminal.file = open_signal_pipe() ? fopen("/dev/tty", "r+e") : NULL;
    if (!terminal.file)
        return false;
    terminal.descriptor = fileno(terminal.file);
    tcgetattr(terminal.descriptor, &terminal.shell_modes);
    take_signals();
    terminal.screen = newterm(NULL, terminal.file, terminal.file);
    if (!terminal.screen) {
        Terminal_close();
        return false;
    }
    g_snprintf(terminal.farewell, sizeof terminal.farewell, "%s%s%s%s%s", capability("BD"),
               capability("sgr0"), capability("cnorm"), capability("rmkx"), capability("rmcup"));
    terminal.ours = true;
    raw(); // ^C must not reach the program that reads our records
    noecho();
    nonl();
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    typeahead(-1);
    set_escdelay(ESCAPE_WAIT_MS);
    start_color();
    use_default_colors();
    send_capability("BE"); // has pasted text marked as such
    follow_size();
    return true;
}

static void leave_screen(void) {
    if (terminal.ours) {
        send_capability("BD");
        endwin();
    }
    terminal.ours = false;
}

void Terminal_close(void) {
    leave_screen();
    if (terminal.screen)
        delscreen(terminal.screen);
    give_back(JOB_SIGNALS, G_N_ELEMENTS(JOB_SIGNALS));
    give_back(FATAL_SIGNALS, G_N_ELEMENTS(FATAL_SIGNALS));
    fclose(terminal.file);
}

static void stop_until_continued(void) {
    struct sigaction stop = {.sa_handler = SIG_DFL}, pass;
    leave_screen();
    sigaction(SIGTSTP, &stop, &pass);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &pass, NULL);
}

static bool obey_signals(void) {
    bool any = false;
    for (char number; read(signal_pipe[0], &number, 1) == 1; any = true)
        if (number == SIGTSTP)
            stop_until_continued();
    return any;
}

TerminalNews Terminal_wait(int wake, bool for_keys, Micros timeout) {
    struct pollfd watched[] = {
        {.fd = terminal.descriptor, .events = for_keys && terminal.ours ? POLLIN : 0},
        {.fd = signal_pipe[0], .events = POLLIN},
        {.fd = wake, .events = POLLIN},
    };
    poll(watched, G_N_ELEMENTS(watched), (int)((MAX(timeout, 0) + MILLISECOND - 1) / MILLISECOND));
    if (watched[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        return TERMINAL_LOST;
    if (!obey_signals() && terminal.ours)
        return TERMINAL_READY;

    // `fg` sends no signal to a job that is already running, so this is asked on every turn.
    terminal.ours = in_foreground(terminal.descriptor);
    if (!terminal.ours)
        return TERMINAL_READY;
    reset_prog_mode();
    send_capability("BE");
    follow_size();
    return TERMINAL_CHANGED;
}

bool Terminal_is_ours(void) {
    return terminal.ours;
}

void Terminal_suspend(void) {
    leave_screen(); // before the shell sees any process of the job stop
    kill(0, SIGTSTP);
}

void Terminal_repaint(void) {
    clearok(curscr, TRUE);
}
