#include "crawl/engine/state.h"

#include "net/decompress.h"

typedef struct {
    Engine *engine;
    const SnapshotQuery *query;
    Snapshot *snapshot;
    Micros now;
} Viewing;

static void add_header_line(GString *text, const char *line) {
    size_t name = strcspn(line, ":");
    if (Settings_header_is_plain(line, name))
        g_string_append_printf(text, "%s\n", line);
    else
        g_string_append_printf(text, "%.*s: (hidden)\n", (int)name, line);
}

static const char *request_headers(const Viewing *viewing, const Attempt *attempt) {
    const Rules *rules = viewing->engine->rules;
    const Settings *settings = rules->settings;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s\nUser-Agent: %s\nAccept-Encoding: %s\n",
                    attempt->submits ? rules->method : "GET", attempt->url, Rules_agent(rules),
                    DECOMPRESS_ACCEPTED);
    bool secrets = Fetch_sends_secrets(viewing->engine, attempt->url);
    for (guint i = 0; secrets && i < settings->headers->len; i++)
        add_header_line(text, settings->headers->pdata[i]);
    if ((secrets && settings->user) || Scope_login(viewing->engine->scope, attempt->url))
        add_header_line(text, "Authorization");
    if (secrets && settings->cookie)
        add_header_line(text, "Cookie");
    return Snapshot_keep(viewing->snapshot, text->str);
}

static const char *response_headers(const Viewing *viewing, const Response *response) {
    if (!response->headers)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    const char *end = response->headers->str + response->headers->len;
    for (const char *line = response->headers->str; line < end; line += strlen(line) + 1)
        add_header_line(text, line);
    return Snapshot_keep(viewing->snapshot, text->str);
}

static RequestView view_of(const Viewing *viewing, const Attempt *attempt, const Task *task) {
    Snapshot *snapshot = viewing->snapshot;
    const Response *response = &attempt->response;
    RequestView view = {
        .number = attempt->number,
        .id = attempt->id,
        .url = Snapshot_keep(snapshot, attempt->url),
        .depth = attempt->depth,
        .attempt = attempt->ordinal,
        .most_attempts = viewing->engine->judge.retries + 1,
        .phase = response->phase,
        .age = (response->ended ? response->ended : viewing->now) - response->started,
        .bytes = attempt->bytes > 0 ? attempt->bytes : (int64_t)response->received,
        .status = response->status,
        .reason = attempt->verdict.reason,
        .cause = Snapshot_keep(snapshot, attempt->verdict.cause),
        .message = Snapshot_keep(snapshot, attempt->verdict.message),
        .location = Snapshot_keep(snapshot, attempt->location),
        .title = Snapshot_keep(snapshot, attempt->title),
        .data = Snapshot_keep(snapshot, attempt->preview),
        .links = attempt->link_count,
        .ago = response->ended ? viewing->now - response->ended : 0,
        .retry_in = task && task->state == TASK_WAITING ? MAX(task->due - viewing->now, 0) : -1,
    };
    Response_phase_spans(response, viewing->now, view.phases);
    if (attempt->number == viewing->query->request) {
        view.redirects =
            task && task->redirects ? Snapshot_keep(snapshot, task->redirects->str) : NULL;
        view.request_headers = request_headers(viewing, attempt);
        view.response_headers = response_headers(viewing, response);
    }
    return view;
}

static void add_row(const Viewing *viewing, GArray *rows, const Attempt *attempt,
                    const Task *task) {
    if (!(viewing->query->parts & WITH_REQUESTS) || rows->len >= SNAPSHOT_MOST_ROWS)
        return;
    RequestView view = view_of(viewing, attempt, task);
    g_array_append_val(rows, view);
}

static void add_retrying(void *data, void *context) {
    const Task *task = data;
    const Viewing *viewing = context;
    if (task->kind == TASK_PROBE || !task->attempt->verdict.reason)
        return;
    viewing->snapshot->retrying_count++;
    add_row(viewing, viewing->snapshot->retrying, task->attempt, task);
}

void Portray_requests(Engine *engine, const SnapshotQuery *query, Snapshot *snapshot, Micros now) {
    Viewing viewing = {engine, query, snapshot, now};
    for (const GList *link = engine->scheduler.in_state[TASK_ACTIVE].head; link;
         link = link->next) {
        const Task *task = link->data;
        snapshot->in_phase[task->attempt->response.phase]++;
        add_row(&viewing, snapshot->requests, task->attempt, task);
    }
    g_sequence_foreach(engine->scheduler.waiting, add_retrying, &viewing);
    const Stats *stats = &engine->stats;
    for (uint64_t age = 1; age <= MIN(stats->recent_count, RECENT_ATTEMPTS); age++)
        add_row(&viewing, snapshot->finished,
                stats->recent[(stats->recent_count - age) % RECENT_ATTEMPTS], NULL);
}
