#include "ui/dashboard.h"

#include "base/error.h"
#include "ui/board.h"
#include "ui/keys.h"
#include "ui/screen/terminal.h"
#include "ui/views/frame.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <locale.h>
#include <unistd.h>

// What a key sets off is awaited: briefly before its frame is drawn, so that the frame is whole,
// and longer before the next key is obeyed, so that keys typed ahead mean what they would have.
#define FRAME_WAITS (20 * MILLISECOND)
#define KEY_WAITS SECOND

struct Dashboard {
    Theme theme;
    bool ascii;
    int wake[2];
    atomic_bool dismissed;
};

bool Dashboard_is_possible(void) {
    return Terminal_is_usable();
}

static const char *theme_name(const Settings *settings) {
    const char *no_colour = g_getenv("NO_COLOR");
    if (no_colour && *no_colour && !Settings_is_given(settings, "theme"))
        return "mono";
    return settings->theme ? settings->theme : "default";
}

Dashboard *Dashboard_new(const Settings *settings, GError **error) {
    g_autofree Dashboard *dashboard = g_new0(Dashboard, 1);
    if (!Theme_load(&dashboard->theme, theme_name(settings), error) ||
        !g_unix_open_pipe(dashboard->wake, FD_CLOEXEC, error))
        return NULL;
    g_unix_set_fd_nonblocking(dashboard->wake[0], TRUE, NULL);
    g_unix_set_fd_nonblocking(dashboard->wake[1], TRUE, NULL);
    setlocale(LC_CTYPE, "");
    dashboard->ascii = settings->ascii || !g_get_charset(NULL);
    return g_steal_pointer(&dashboard);
}

void Dashboard_free(Dashboard *dashboard) {
    if (!dashboard)
        return;
    close(dashboard->wake[0]);
    close(dashboard->wake[1]);
    g_free(dashboard);
}

void Dashboard_dismiss(Dashboard *dashboard) {
    dashboard->dismissed = true;
    Crew_ring(dashboard->wake[1]);
}

// How much longer to hold something back for awaited errands; 0 or less to go ahead.
static Micros wait_left(const Board *board, Micros longest) {
    Micros since = Crew_awaited_since(board->crew);
    return since ? since + longest - g_get_monotonic_time() : 0;
}

static Micros keys_wait_left(const Board *board) {
    return Keys_are_text(board) && board->orders == 0 ? 0 : wait_left(board, KEY_WAITS);
}

// Takes a run of text, or one command: the next may depend on the layout that this one leads to.
static bool obey_keys(Board *board) {
    bool any = false;
    Key key;
    while ((!any || Keys_are_text(board)) && Terminal_is_ours() && keys_wait_left(board) <= 0 &&
           Key_read(&key)) {
        Keys_obey(board, &key);
        Board_update(board);
        any = true;
    }
    return any;
}

static bool collect(Dashboard *dashboard, Board *board) {
    char bytes[256];
    while (read(dashboard->wake[0], bytes, sizeof bytes) == sizeof bytes)
        continue;
    bool any_awaited = Crew_collect(board->crew);
    Board_update(board);
    return any_awaited;
}

static Micros time_to_sleep(const Board *board, bool dirty) {
    Micros tick = Watch_next_tick(&board->watch) - g_get_monotonic_time();
    if (!Terminal_is_ours())
        return tick;
    Micros held = dirty ? wait_left(board, FRAME_WAITS) : keys_wait_left(board);
    return dirty || held > 0 ? MIN(tick, held) : tick;
}

static DashboardEnd run(Dashboard *dashboard, Board *board) {
    for (bool dirty = false;;) {
        dirty |= collect(dashboard, board);
        dirty |= board->watch.is_new;
        board->watch.is_new = false;
        if (dirty && wait_left(board, FRAME_WAITS) <= 0 && Terminal_is_ours()) {
            Frame_draw(board);
            dirty = false;
        }
        dirty |= obey_keys(board);
        if ((board->leaving || dashboard->dismissed) && !board->export)
            return board->leaving ? DASHBOARD_LEFT : DASHBOARD_DISMISSED;

        TerminalNews news = Terminal_wait(dashboard->wake[0], keys_wait_left(board) <= 0,
                                          time_to_sleep(board, dirty));
        if (news == TERMINAL_LOST)
            return DASHBOARD_TERMINAL_LOST;
        dirty |= news == TERMINAL_CHANGED;
    }
}

DashboardEnd Dashboard_run(Dashboard *dashboard, const DashboardTarget *target) {
    if (dashboard->dismissed)
        return DASHBOARD_DISMISSED;
    if (!Terminal_open())
        return DASHBOARD_TERMINAL_LOST;
    Board *board = Board_new(target, &dashboard->theme, dashboard->ascii, dashboard->wake[1]);
    DashboardEnd end = run(dashboard, board);
    Terminal_close();
    Board_free(board);
    return end;
}
