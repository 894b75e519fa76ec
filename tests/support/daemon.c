#include "support/daemon.h"

#include "base/clock.h"
#include "support/testing.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

void Daemon_skip(const char *what, const char *command_that_gets_it) {
    printf("Skipped for want of %s. To get it: %s\n", what, command_that_gets_it);
    exit(EXIT_SKIPPED);
}

// A bound socket that never listens keeps others off the port, also while the server is stopped.
static void hold_port(Daemon *daemon) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    daemon->port_holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    g_assert_no_errno(
        setsockopt(daemon->port_holder, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)));
    g_assert_no_errno(bind(daemon->port_holder, (struct sockaddr *)&address, size));
    g_assert_no_errno(getsockname(daemon->port_holder, (struct sockaddr *)&address, &size));
    daemon->port = ntohs(address.sin_port);
}

// The sweeper removes the folder when its input ends, which is at the latest when the test does.
static void start_sweeper(Daemon *daemon) {
    const char *const arguments[] = {
        "sh", "-c", "trap '' INT TERM; read -r _; rm -rf \"$0\" || { sleep 2; rm -rf \"$0\"; }",
        daemon->folder, NULL};
    g_autoptr(GError) error = NULL;
    g_spawn_async_with_pipes(NULL, (char **)arguments, NULL,
                             G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                 G_SPAWN_CLOEXEC_PIPES | G_SPAWN_STDERR_TO_DEV_NULL,
                             NULL, NULL, &daemon->sweeper, &daemon->lifeline, NULL, NULL, &error);
    g_assert_no_error(error);
}

void Daemon_init(Daemon *daemon, const char *user) {
    *daemon = (Daemon){.user = geteuid(), .group = getegid()};
    const struct passwd *account = user && geteuid() == 0 ? getpwnam(user) : NULL;
    if (account) {
        daemon->user = account->pw_uid;
        daemon->group = account->pw_gid;
    }
    // Not under TMPDIR, which that user may be unable to enter.
    daemon->folder = g_mkdtemp(g_strdup("/tmp/crawltop-server-XXXXXX"));
    g_assert_nonnull(daemon->folder);
    g_assert_no_errno(chown(daemon->folder, daemon->user, daemon->group));
    start_sweeper(daemon);
    hold_port(daemon);
}

void Daemon_clear(Daemon *daemon) {
    close(daemon->port_holder);
    close(daemon->lifeline);
    waitpid(daemon->sweeper, NULL, 0);
    g_free(daemon->folder);
}

static void prepare_child(void *context) {
    const Daemon *daemon = context;
    if (daemon->user != geteuid() &&
        (setgroups(0, NULL) != 0 || setgid(daemon->group) != 0 || setuid(daemon->user) != 0))
        _exit(EXIT_FAILURE);
    prctl(PR_SET_PDEATHSIG, SIGKILL); // after setuid, which clears it
}

char *Daemon_run(const Daemon *daemon, const char *const *arguments) {
    g_autofree char *output = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    g_spawn_sync(daemon->folder, (char **)arguments, NULL, G_SPAWN_DEFAULT, prepare_child,
                 (void *)daemon, &output, NULL, &status, &error);
    g_assert_no_error(error);
    return status == 0 ? g_strchomp(g_steal_pointer(&output)) : NULL;
}

void Daemon_start(Daemon *daemon, const char *const *arguments, const char *ready) {
    g_autofree char *log_path = g_build_filename(daemon->folder, "server.log", NULL);
    int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    g_autoptr(GError) error = NULL;
    g_spawn_async_with_fds(daemon->folder, (char **)arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD,
                           prepare_child, daemon, &daemon->pid, -1, log, log, &error);
    g_assert_no_error(error);
    close(log);

    Micros deadline = g_get_monotonic_time() + 2 * MINUTE;
    for (;; g_usleep(20 * MILLISECOND)) {
        g_autofree char *said = NULL;
        if (g_file_get_contents(log_path, &said, NULL, NULL) && strstr(said, ready))
            return;
        if (waitpid(daemon->pid, NULL, WNOHANG) != 0 || g_get_monotonic_time() > deadline)
            g_error("%s did not start:\n%s", arguments[0], said);
    }
}

void Daemon_stop(Daemon *daemon, int signal_number) {
    if (!daemon->pid)
        return;
    kill(daemon->pid, signal_number);
    waitpid(daemon->pid, NULL, 0);
    daemon->pid = 0;
}
