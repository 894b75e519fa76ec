#include "net/descriptors.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_DESCRIPTORS = 1 << 20, READY_DESCRIPTORS = 1 << 14 };

uint32_t Descriptors_limit(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return (uint32_t)MIN(limit.rlim_cur, MOST_DESCRIPTORS);
}

void Descriptors_make_room(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = MAX(limit.rlim_cur, MIN(limit.rlim_max, MOST_DESCRIPTORS));
    setrlimit(RLIMIT_NOFILE, &limit);
    int last = fcntl(STDERR_FILENO, F_DUPFD, (int)MIN(Descriptors_limit(), READY_DESCRIPTORS) - 1);
    if (last >= 0)
        close(last);
}
