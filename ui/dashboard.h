// The terminal dashboard. It runs on the calling thread, on /dev/tty, and handles SIGWINCH and
// Ctrl-Z itself; SIGINT, SIGTERM and SIGHUP are the caller's.
#pragma once

#include "monitor/remote.h"
#include "settings/settings.h"

typedef struct Dashboard Dashboard;

typedef struct {
    Remote *crawl;
    StorePlace place;
    bool visiting; // `open`: leaving does not stop the crawl
} DashboardTarget;

typedef enum { DASHBOARD_LEFT, DASHBOARD_DISMISSED, DASHBOARD_TERMINAL_LOST } DashboardEnd;

// Whether there is a terminal that can show it.
bool Dashboard_is_possible(void);

// Loads the theme, leaving the terminal alone. A bad one is ERROR_USAGE.
Dashboard *Dashboard_new(const Settings *settings, GError **error);
void Dashboard_free(Dashboard *dashboard);

// Shows it until the user leaves or it is dismissed, and restores the terminal.
DashboardEnd Dashboard_run(Dashboard *dashboard, const DashboardTarget *target);
// Makes Dashboard_run return, even if it has not begun. Any thread.
void Dashboard_dismiss(Dashboard *dashboard);
