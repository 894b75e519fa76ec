#include "ui/actions/display.h"
#include "ui/actions/navigate.h"
#include "ui/actions/save.h"
#include "ui/actions/steer.h"
#include "ui/keys.h"
#include "ui/panes/panes.h"
#include "ui/views/views.h"

enum { STEERS = BINDING_STEERS, IN_PROMPT = BINDING_IN_PROMPT, LAST = BINDING_LAST };

#define WITH(action, value) .act_with = (action), .argument = (value)
#define BAR(text, priority) .bar = (text), .rank = (priority)

// clang-format off
const Binding BINDINGS[] = {
    {KEYS_ANYWHERE, "1", "Live view", WITH(Navigate_tab, TAB_LIVE)},
    {KEYS_ANYWHERE, "2", "Hosts view", WITH(Navigate_tab, TAB_HOSTS)},
    {KEYS_ANYWHERE, "3", "Errors view", WITH(Navigate_tab, TAB_ERRORS)},
    {KEYS_ANYWHERE, "4", "Results view", WITH(Navigate_tab, TAB_RESULTS)},
    {KEYS_ANYWHERE, "5", "Log view", WITH(Navigate_tab, TAB_LOG)},
    {KEYS_ANYWHERE, "Tab", "next pane", WITH(Navigate_pane, 1), BAR("Tab pane", 6),
     .is_available = Navigate_has_panes},
    {KEYS_ANYWHERE, "S-Tab", "previous pane", WITH(Navigate_pane, -1)},
    {KEYS_ANYWHERE, "Esc", "back, or clear the filter", .act = Navigate_back, BAR("Esc back", 1),
     .is_available = Navigate_can_go_back},
    {KEYS_ANYWHERE, "? h F1", "help", .act = KeyHelp_open, BAR("? help", 0), .traits = LAST},
    {KEYS_ANYWHERE, "q ^C", "save and quit", .act = Navigate_quit, BAR("q quit", 0),
     .traits = LAST | IN_PROMPT, .is_on = Navigate_is_visiting, .bar_when_on = "q leave"},
    {KEYS_ANYWHERE, "^L", "redraw", .act = Display_repaint, .traits = IN_PROMPT},
    {KEYS_ANYWHERE, "^Z", "suspend", .act = Display_suspend, .traits = IN_PROMPT},

    {KEYS_CRAWL, "p", "pause or resume", .act = Steer_pause, BAR("p pause", 2), .traits = STEERS,
     .is_on = Steer_is_paused, .bar_when_on = "p resume"},
    {KEYS_CRAWL, "+ =", "one slot more", WITH(Steer_slots, 1), BAR("+/- slots", 2),
     .traits = STEERS},
    {KEYS_CRAWL, "-", "one slot fewer", WITH(Steer_slots, -1)},
    {KEYS_CRAWL, "c", "type the number of slots", .act = Steer_ask_slots},
    {KEYS_CRAWL, "<", "lower the rate", WITH(Steer_rate, -1), BAR("< > rate", 8), .traits = STEERS},
    {KEYS_CRAWL, ">", "raise the rate", WITH(Steer_rate, 1)},
    {KEYS_CRAWL, "a", "add a URL", .act = Steer_ask_url, BAR("a add", 5), .traits = STEERS},
    {KEYS_CRAWL, "R", "retry every failure", .act = Steer_retry_all},
    {KEYS_CRAWL, "e", "export what is shown", .act = Save_ask_export, BAR("e export", 3)},
    {KEYS_CRAWL, "o", "options", .act = Options_open, BAR("o options", 7)},
    {KEYS_CRAWL, "w", "write settings as a job file", .act = Save_ask_job},

    {KEYS_DISPLAY, "f", "freeze; the crawl goes on", .act = Display_freeze, BAR("f freeze", 7),
     .is_on = Display_is_frozen, .bar_when_on = "f thaw"},
    {KEYS_DISPLAY, "z", "zoom the pane", .act = Display_zoom},
    {KEYS_DISPLAY, "t", "next theme", .act = Display_next_theme},

    {KEYS_LISTS, "k Up", "up", WITH(Navigate_move, MOVE_UP), .traits = IN_PROMPT},
    {KEYS_LISTS, "j Down", "down", WITH(Navigate_move, MOVE_DOWN), .traits = IN_PROMPT},
    {KEYS_LISTS, "PgUp", "page up", WITH(Navigate_move, MOVE_PAGE_UP)},
    {KEYS_LISTS, "PgDn", "page down", WITH(Navigate_move, MOVE_PAGE_DOWN)},
    {KEYS_LISTS, "g Home", "first", WITH(Navigate_move, MOVE_FIRST)},
    {KEYS_LISTS, "G End", "last", WITH(Navigate_move, MOVE_LAST)},
    {KEYS_LISTS, "Enter", "detail", .act = Navigate_open, BAR("Enter detail", 4),
     .is_available = Navigate_can_open},
    {KEYS_LISTS, "/", "filter as you type", .act = Navigate_filter, BAR("/ filter", 4),
     .is_available = Navigate_has_list},
    {KEYS_LISTS, "s", "sort by the next column", .act = Navigate_sort, BAR("s sort", 6),
     .is_available = Navigate_has_list},
    {KEYS_LISTS, "S", "reverse the order", .act = Navigate_reverse,
     .is_available = Navigate_has_list},

    {KEYS_REQUESTS, "x", "cancel the request", .act = Requests_cancel, BAR("x cancel", 5),
     .traits = STEERS},
    {KEYS_REQUESTS, "r", "retry every failure", .act = Steer_retry_all},

    {KEYS_HOSTS, "Space", "hold or release the host", .act = Hosts_hold, BAR("Space hold", 1),
     .traits = STEERS, .is_on = Hosts_is_held, .bar_when_on = "Space release"},
    {KEYS_HOSTS, "[", "lower its cap", WITH(Hosts_cap, -1), BAR("[ ] cap", 1), .traits = STEERS},
    {KEYS_HOSTS, "]", "raise its cap", WITH(Hosts_cap, 1)},
    {KEYS_HOSTS, "<", "lower its rate", WITH(Hosts_rate, -1), BAR("< > rate", 1), .traits = STEERS},
    {KEYS_HOSTS, ">", "raise its rate", WITH(Hosts_rate, 1)},
    {KEYS_HOSTS, "x", "drop its queued URLs", .act = Hosts_drop, BAR("x drop", 1),
     .traits = STEERS},

    {KEYS_ERRORS, "r", "retry the group or URL", .act = Errors_retry, BAR("r retry", 1),
     .traits = STEERS},
    {KEYS_ERRORS, "x", "exclude URLs like these", .act = Errors_exclude, BAR("x exclude", 1),
     .traits = STEERS},

    {KEYS_RESULTS, "Left", "previous field", WITH(Results_choose_field, -1)},
    {KEYS_RESULTS, "Right", "next field", WITH(Results_choose_field, 1)},
    {KEYS_RESULTS, "n", "new field", .act = Playground_new_field, BAR("n new field", 1)},
    {KEYS_RESULTS, "c", "change the field", .act = Playground_change_field, BAR("c change", 1),
     .is_available = Results_has_field},
    {KEYS_RESULTS, "x", "remove the field", .act = Results_remove_field, BAR("x remove", 5),
     .traits = STEERS, .is_available = Results_has_field},

    {KEYS_PLAYGROUND, "Enter", "keep the field", .act = Playground_keep, BAR("Enter keep", 1)},
    {KEYS_PLAYGROUND, "Tab S-Tab", "name or selector", .act = Playground_switch,
     BAR("Tab name", 2)},
    {KEYS_PLAYGROUND, "^N", "next page without a match", .act = Playground_next_miss,
     BAR("^N next miss", 2)},
    {KEYS_PLAYGROUND, "^T", "CSS to XPath, and back", .act = Playground_translate,
     BAR("^T XPath", 3)},
    {KEYS_PLAYGROUND, "PgUp", "scroll the markup up", WITH(Playground_scroll, MOVE_PAGE_UP)},
    {KEYS_PLAYGROUND, "PgDn", "scroll the markup down", WITH(Playground_scroll, MOVE_PAGE_DOWN)},

    {KEYS_OPTIONS, "Enter", "change the option", .act = Options_change, BAR("Enter change", 1)},
    {KEYS_OPTIONS, "x", "restore its default", .act = Options_reset, BAR("x default", 1),
     .traits = STEERS},
    {KEYS_OPTIONS, "w", "write a job file", .act = Save_ask_job, BAR("w write job file", 1)},

    {KEYS_HELP, "/", "search", .act = KeyHelp_search, BAR("/ search", 1)},
    {KEYS_HELP, "Enter", "run the action", .act = KeyHelp_run, BAR("Enter run", 1)},
    {KEYS_HELP, "q ? h F1", "close", .act = Navigate_back},

    {KEYS_PROMPT, "Enter", "accept", .act = Navigate_accept, BAR("Enter ok", 1)},
    {KEYS_PROMPT, "Esc", "cancel", .act = Navigate_cancel, BAR("Esc cancel", 1)},
    {KEYS_QUESTION, "y Y", "yes", .act = Navigate_accept, BAR("y yes", 0)},
    {KEYS_QUESTION, "n N Esc", "no", .act = Navigate_cancel, BAR("n no", 0)},
};
// clang-format on

const int BINDING_COUNT = G_N_ELEMENTS(BINDINGS);

const char *KeyScope_title(KeyScope scope) {
    static const char *const TITLES[KEYS_COUNT] = {
        NULL,     "Anywhere", "Crawl",      "Display", "Lists", "Requests", "Hosts",
        "Errors", "Results",  "Playground", "Options", "Help",  "Prompts",  "Questions",
    };
    return TITLES[scope];
}
