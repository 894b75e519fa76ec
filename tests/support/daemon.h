// A database server that a test runs: a child process with a temporary folder and a free loopback
// port. If the test dies, the child is killed and the folder removed. Call it from the main thread.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    char *folder; // the children's working directory
    int port;
    pid_t pid; // 0 while stopped

    uid_t user;
    gid_t group;
    int port_holder, lifeline;
    pid_t sweeper;
} Daemon;

// Prints why, and exits with EXIT_SKIPPED.
G_NORETURN void Daemon_skip(const char *what, const char *command_that_gets_it);

// Under root, children run as `user` if that is not NULL.
void Daemon_init(Daemon *daemon, const char *user);
void Daemon_clear(Daemon *daemon);

// Runs a program to its end, and returns its output, or NULL if it failed.
char *Daemon_run(const Daemon *daemon, const char *const *arguments);
// Starts the server, and waits until its output holds `ready`.
void Daemon_start(Daemon *daemon, const char *const *arguments, const char *ready);
void Daemon_stop(Daemon *daemon, int signal_number);
