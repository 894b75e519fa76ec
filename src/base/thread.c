#include "base/thread.h"

#include <glib.h>

sigset_t Thread_block_signals(void) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    return before;
}

int Thread_try_start(pthread_t *thread, const char *name, void *(*run)(void *data), void *data) {
    sigset_t before = Thread_block_signals();
    int fault = pthread_create(thread, NULL, run, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!fault)
        pthread_setname_np(*thread, name);
    return fault;
}

pthread_t Thread_start(const char *name, void *(*run)(void *data), void *data) {
    pthread_t thread;
    int fault = Thread_try_start(&thread, name, run, data);
    if (fault)
        g_error("cannot start a thread: %s", g_strerror(fault));
    return thread;
}

void Thread_give_way(void) {
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
}

void Thread_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, Micros deadline) {
    struct timespec until = {(time_t)(deadline / SECOND), (long)(deadline % SECOND * 1000)};
    pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until);
}
