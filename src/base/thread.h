// Threads and timed waits, on pthreads so that ThreadSanitizer can follow them.
#pragma once

#include "base/clock.h"

#include <pthread.h>
#include <signal.h>

// The thread takes no signals. Like running out of memory, failing to start one ends the process.
pthread_t Thread_start(const char *name, void *(*run)(void *data), void *data);
// For a thread that the process can do without. Returns 0, or an errno value.
int Thread_try_start(pthread_t *thread, const char *name, void *(*run)(void *data), void *data);
// So that the threads a library starts take no signals either. Returns the mask to restore.
sigset_t Thread_block_signals(void);

// Keeps the calling thread from pushing a running one off its core when it wakes.
void Thread_give_way(void);

// Waits for the condition, at most until the monotonic time `deadline`.
void Thread_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, Micros deadline);
