#include "crawl/engine/state.h"

#include "base/error.h"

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

static Snapshot *remote_snapshot(Remote *remote, const SnapshotQuery *query, GError **error) {
    Call call = {.query = query, .error = error};
    ask((Desk *)remote, &call);
    return call.snapshot;
}

static bool remote_send(Remote *remote, const Command *command, char **reply, GError **error) {
    g_autofree char *words = NULL;
    bool sent = ask((Desk *)remote, &(Call){.command = command, .reply = &words, .error = error});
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

void Desk_close(Desk *desk) {
    pthread_mutex_lock(&desk->lock);
    desk->closed = true;
    pthread_cond_broadcast(&desk->answered);
    pthread_mutex_unlock(&desk->lock);
}

void Desk_clear(Desk *desk) {
    Mailbox_clear(&desk->calls);
    pthread_cond_destroy(&desk->answered);
    pthread_mutex_destroy(&desk->lock);
}
