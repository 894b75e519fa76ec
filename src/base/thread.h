// Threads and timed waits, on pthreads so that ThreadSanitizer can follow them.
#pragma once

#include "base/clock.h"

#include <pthread.h>

// The thread takes no signals. Like running out of memory, failing to start one ends the process.
pthread_t Thread_start(const char *name, void *(*run)(void *data), void *data);

// Keeps the calling thread from pushing a running one off its core when it wakes.
void Thread_give_way(void);

// Waits for the condition, at most until the monotonic time `deadline`.
void Thread_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, Micros deadline);
