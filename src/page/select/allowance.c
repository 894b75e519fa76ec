#include "page/select/allowance.h"

#include <glib.h>
#include <time.h>

#define FOR_ANY_PAGE (2 * SECOND)
#define FOR_A_MEBIBYTE (500 * MILLISECOND)
#define UNMETERED (10 * MILLISECOND)

Allowance Allowance_for_page(size_t length) {
    return (Allowance){.began = g_get_monotonic_time(),
                       .span = FOR_ANY_PAGE + FOR_A_MEBIBYTE * (Micros)(length >> 20)};
}

static Micros cpu_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

// A busy machine must not fail a page, so CPU time decides. That clock costs a system call, and is
// read only when the other one gives cause.
bool Allowance_is_spent(Allowance *allowance) {
    Micros elapsed = g_get_monotonic_time() - allowance->began;
    if (elapsed > UNMETERED && !allowance->cpu_deadline)
        allowance->cpu_deadline = cpu_time() + allowance->span;
    return elapsed > allowance->span && cpu_time() > allowance->cpu_deadline;
}
