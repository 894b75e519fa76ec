#include "cli/signals.h"

#include "base/thread.h"
#include "cli/commands.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static sigset_t awaited;
static atomic_int first;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void (*handler)(void *context);
static void *handler_context;

static void *await_signals(void *unused) {
    (void)unused;
    for (int number; sigwait(&awaited, &number) == 0;) {
        int earlier = 0;
        bool is_first = atomic_compare_exchange_strong(&first, &earlier, number);
        pthread_mutex_lock(&lock);
        // A closing terminal may hang up more than once, and nobody there is in a hurry.
        if (!handler || (!is_first && number != SIGHUP))
            _exit(EXIT_SIGNALLED + number);
        handler(handler_context);
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

void Signals_start(void) {
    // Both show as a failed write, which can be explained.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGTERM);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) // as under nohup
        sigaddset(&awaited, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &awaited, NULL);
    pthread_detach(Thread_start("signals", await_signals, NULL));
}

void Signals_handle(void (*stop)(void *context), void *context) {
    pthread_mutex_lock(&lock);
    handler = stop;
    handler_context = context;
    pthread_mutex_unlock(&lock);
}

void Signals_note(int number) {
    int none = 0;
    atomic_compare_exchange_strong(&first, &none, number);
}

int Signals_first(void) {
    return first;
}
