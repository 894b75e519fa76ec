#include "net/descriptors.h"

#include <fcntl.h>
#include <glib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_DESCRIPTORS = 1 << 20, READY_DESCRIPTORS = 1 << 14 };

uint32_t Descriptors_raise_limit(void) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {MIN(limit.rlim_max, MOST_DESCRIPTORS), limit.rlim_max};
    if (raised.rlim_cur > limit.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0)
        limit = raised;
    return (uint32_t)MIN(limit.rlim_cur, MOST_DESCRIPTORS);
}

void Descriptors_make_room(void) {
    uint32_t limit = Descriptors_raise_limit();
    int last = fcntl(STDERR_FILENO, F_DUPFD, (int)MIN(limit, READY_DESCRIPTORS) - 1);
    if (last >= 0)
        close(last);
}
