#include "export/outlet.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

enum { MOST_LINKS = 40, WAIT_MILLISECONDS = 100 };

static bool fail_with(int fault) {
    errno = fault;
    return false;
}

static char *in_real_folder(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real = realpath(folder, NULL);
    return g_build_filename(real ? real : folder, name, NULL);
}

// The descriptor that a path such as /dev/stdout has led to, or -1.
static int own_descriptor(const char *real_path) {
    g_autofree char *prefix = g_strdup_printf("/proc/%d/fd/", getpid());
    guint64 number;
    return g_str_has_prefix(real_path, prefix) &&
                   g_ascii_string_to_unsigned(real_path + strlen(prefix), 10, 0, INT_MAX, &number,
                                              NULL)
               ? (int)number
               : -1;
}

// Unlike realpath, it follows a link to a file that is yet to be made.
static char *resolve(const char *path) {
    char *real = in_real_folder(path);
    for (int links = 0; links < MOST_LINKS && own_descriptor(real) < 0; links++) {
        g_autofree char *target = g_file_read_link(real, NULL);
        if (!target)
            break;
        g_autofree char *folder = g_path_get_dirname(real);
        g_autofree char *next = g_build_filename(*target == '/' ? "/" : folder, target, NULL);
        g_free(real);
        real = in_real_folder(next);
    }
    return real;
}

static bool check_descriptor(Outlet *outlet) {
    struct stat status;
    if (fstat(outlet->descriptor, &status) != 0)
        return false;
    outlet->type = status.st_mode;
    return (fcntl(outlet->descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY || fail_with(EBADF);
}

static bool check_path(Outlet *outlet) {
    struct stat status = {.st_mode = S_IFREG};
    if (stat(outlet->path, &status) == 0 ? access(outlet->path, W_OK) != 0 : errno != ENOENT)
        return false;
    outlet->type = status.st_mode;
    if (S_ISDIR(outlet->type))
        return fail_with(EISDIR);
    outlet->replaces = S_ISREG(outlet->type);
    if (outlet->replaces)
        return Draft_is_possible(outlet->path);
    return S_ISFIFO(outlet->type) || S_ISCHR(outlet->type) || fail_with(ENOTSUP);
}

bool Outlet_init(Outlet *outlet, const char *path, const atomic_bool *abandoned) {
    *outlet = (Outlet){.descriptor = STDOUT_FILENO, .abandoned = abandoned};
    if (g_str_has_suffix(path, "/"))
        return fail_with(EISDIR);
    if (g_str_equal(path, "-"))
        return check_descriptor(outlet);
    g_autofree char *real = resolve(path);
    outlet->descriptor = own_descriptor(real);
    if (outlet->descriptor >= 0)
        return check_descriptor(outlet);
    outlet->path = g_steal_pointer(&real);
    return check_path(outlet);
}

void Outlet_clear(Outlet *outlet) {
    g_free(outlet->path);
}

bool Outlet_begin(Outlet *outlet) {
    if (!outlet->path)
        return true;
    if (outlet->replaces) {
        bool begun = Draft_begin(&outlet->draft, AT_FDCWD, outlet->path);
        outlet->descriptor = outlet->draft.descriptor;
        return begun;
    }
    while (!*outlet->abandoned) {
        outlet->descriptor = open(outlet->path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        if (outlet->descriptor >= 0 || errno != ENXIO || !S_ISFIFO(outlet->type))
            return outlet->descriptor >= 0;
        poll(NULL, 0, WAIT_MILLISECONDS);
    }
    return fail_with(ECANCELED);
}

bool Outlet_write(Outlet *outlet, const char *bytes, size_t length) {
    // Stdout's flags are shared with other processes, so it stays blocking; but a pipe that polls
    // writable takes PIPE_BUF bytes at once.
    size_t most = S_ISREG(outlet->type) ? length : PIPE_BUF;
    while (length > 0 && !*outlet->abandoned) {
        struct pollfd room = {.fd = outlet->descriptor, .events = POLLOUT};
        if (poll(&room, 1, WAIT_MILLISECONDS) <= 0)
            continue;
        ssize_t written = write(outlet->descriptor, bytes, MIN(length, most));
        if (written < 0 && errno != EAGAIN && errno != EINTR)
            return false;
        bytes += MAX(written, 0);
        length -= (size_t)MAX(written, 0);
    }
    return length == 0 || fail_with(ECANCELED);
}

bool Outlet_end(Outlet *outlet, bool whole) {
    if (!outlet->replaces)
        return !outlet->path || close(outlet->descriptor) == 0;
    if (whole)
        return Draft_publish(&outlet->draft);
    Draft_discard(&outlet->draft);
    return true;
}

static bool look_at(const char *path, int standard, struct stat *status) {
    return (g_str_equal(path, "-") ? fstat(standard, status) : stat(path, status)) == 0;
}

bool Outlet_would_overwrite(const char *path, const char *other) {
    struct stat ours, theirs;
    if (look_at(other, STDIN_FILENO, &theirs))
        return S_ISREG(theirs.st_mode) && look_at(path, STDOUT_FILENO, &ours) &&
               ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
    g_autofree char *our_path = resolve(path), *their_path = resolve(other);
    return !g_str_equal(path, "-") && g_str_equal(our_path, their_path);
}
