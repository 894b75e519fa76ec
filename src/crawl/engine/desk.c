#include "crawl/engine/state.h"

#include "base/error.h"
#include "base/thread.h"

#define OPENING_PATIENCE (2 * SECOND)

typedef struct {
    const SnapshotQuery *query;
    const Command *command;
    const GError *failure; // with neither: stop
    Snapshot *snapshot;
    char **reply;
    GError **error;
    bool succeeded, answered;
} Call;

// Mail is posted under the desk's lock, so none can come after it has closed.
static bool ask(Desk *desk, Call *call) {
    pthread_mutex_lock(&desk->lock);
    if (!desk->closed)
        Mailbox_post(&desk->calls, call);
    while (!call->answered && !desk->closed)
        pthread_cond_wait(&desk->answered, &desk->lock);
    pthread_mutex_unlock(&desk->lock);
    return call->answered ? call->succeeded
                          : Error_set(call->error, ERROR_AWAY, "the crawl has ended");
}

// Most crawls begin at once, but a long list or a slow pipe is read first.
static bool await_opening(Desk *desk, GError **error) {
    Micros deadline = g_get_monotonic_time() + OPENING_PATIENCE;
    pthread_mutex_lock(&desk->lock);
    while (!desk->opened && !desk->closed && g_get_monotonic_time() < deadline)
        Thread_wait_until(&desk->answered, &desk->lock, deadline);
    bool waited_enough = desk->opened || desk->closed;
    pthread_mutex_unlock(&desk->lock);
    return waited_enough || Error_set(error, ERROR_AWAY, "the crawler is still loading its URLs");
}

static Snapshot *remote_snapshot(Remote *remote, const SnapshotQuery *query, GError **error) {
    Call call = {.query = query, .error = error};
    if (await_opening((Desk *)remote, error))
        ask((Desk *)remote, &call);
    return call.snapshot;
}

static bool remote_send(Remote *remote, const Command *command, char **reply, GError **error) {
    g_autofree char *words = NULL;
    bool sent = await_opening((Desk *)remote, error) &&
                ask((Desk *)remote, &(Call){.command = command, .reply = &words, .error = error});
    if (reply)
        *reply = g_steal_pointer(&words);
    return sent;
}

static void remote_close(Remote *remote) {
    (void)remote;
}

void Engine_stop(Engine *engine, const GError *why) {
    ask(&engine->desk, &(Call){.failure = why});
}

void Desk_init(Desk *desk, Engine *engine) {
    *desk = (Desk){{remote_snapshot, remote_send, remote_close}, .engine = engine};
    Mailbox_init(&desk->calls, &engine->bell);
    pthread_mutex_init(&desk->lock, NULL);
    pthread_cond_init(&desk->answered, NULL);
}

static void answer(void *data, void *context) {
    Call *call = data;
    Desk *desk = context;
    Engine *engine = desk->engine;
    call->succeeded = true;
    if (call->query)
        call->snapshot = Portray_snapshot(engine, call->query);
    else if (call->command)
        call->succeeded = Engine_obey(engine, call->command, call->reply, call->error);
    else if (call->failure)
        Engine_fail(engine, g_error_copy(call->failure));
    else
        engine->stopping = true;
    pthread_mutex_lock(&desk->lock);
    call->answered = true;
    pthread_cond_broadcast(&desk->answered);
    pthread_mutex_unlock(&desk->lock);
}

void Desk_answer(Desk *desk) {
    Mailbox_deliver(&desk->calls, answer, desk);
}

static void announce(Desk *desk, bool *flag) {
    pthread_mutex_lock(&desk->lock);
    *flag = true;
    pthread_cond_broadcast(&desk->answered);
    pthread_mutex_unlock(&desk->lock);
}

void Desk_open(Desk *desk) {
    announce(desk, &desk->opened);
}

void Desk_close(Desk *desk) {
    announce(desk, &desk->closed);
}

void Desk_clear(Desk *desk) {
    Mailbox_clear(&desk->calls);
    pthread_cond_destroy(&desk->answered);
    pthread_mutex_destroy(&desk->lock);
}
