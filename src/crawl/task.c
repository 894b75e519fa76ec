#include "crawl/task.h"

static void aim_at_claim(Task *task) {
    task->hops = 0;
    task->method = task->first_method;
    task->trusted = task->claim->traits & TRAIT_TRUSTED;
    task->cleared = task->continues = false;
    g_clear_pointer(&task->hop, g_free);
    if (task->redirects)
        g_string_free(g_steal_pointer(&task->redirects), TRUE);
}

// Another worker followed the first hops, and only it saw whether they were private.
static void take_over(Task *task, const char *redirects) {
    task->redirects = g_string_new(redirects);
    for (const char *line = redirects; *line; task->hops++) {
        size_t length = strcspn(line, "\n");
        size_t status = MIN(strcspn(line, " ") + 1, length);
        g_free(task->hop);
        task->hop = g_strndup(line + status, length - status);
        line += length + (line[length] != '\0');
    }
    task->method = METHOD_GET;
}

Task *Task_for_claim(Claim *claim, Host *host, Method method) {
    Task *task = g_new(Task, 1);
    *task = (Task){
        .kind = claim->traits & TRAIT_SITEMAP ? TASK_SITEMAP : TASK_PAGE,
        .link.data = task,
        .suspicion.link.data = task,
        .claim = claim,
        .home = host,
        .host = host,
        .first_method = method,
    };
    aim_at_claim(task);
    if (claim->redirects)
        take_over(task, claim->redirects);
    return task;
}

Task *Task_for_chore(TaskKind kind, const char *url, Host *host, unsigned traits) {
    size_t size = strlen(url) + 1;
    Claim *claim = g_malloc(sizeof *claim + size);
    *claim = (Claim){.traits = traits, .url = memcpy(claim + 1, url, size)};
    Task *task = Task_for_claim(claim, host, METHOD_GET);
    task->kind = kind;
    return task;
}

void Task_free(Task *task) {
    aim_at_claim(task);
    Harvest_clear(&task->harvest);
    g_clear_pointer(&task->attempt, Attempt_unref);
    g_free(task->must_end_at);
    if (task->sent_url)
        g_string_free(task->sent_url, TRUE);
    g_free(task->claim);
    g_free(task);
}

const char *Task_url(const Task *task) {
    return task->hop ? task->hop : task->claim->url;
}

bool Claim_is_users(const Claim *claim) {
    return (claim->traits & (TRAIT_GIVEN | TRAIT_LISTED)) == TRAIT_GIVEN;
}

unsigned Task_hop_traits(const Task *task) {
    return (task->trusted ? TRAIT_TRUSTED : 0) |
           (task->hops == 0 && Claim_is_users(task->claim) ? TRAIT_GIVEN : 0);
}

bool Task_is_chore(const Task *task) {
    return task->kind == TASK_ROBOTS || task->kind == TASK_PROBE;
}

Attempt *Task_new_attempt(Task *task) {
    Harvest_clear(&task->harvest);
    g_clear_pointer(&task->attempt, Attempt_unref);
    task->attempt = Attempt_new(Task_url(task));
    task->attempt->id = task->claim->id;
    task->attempt->depth = task->claim->depth;
    task->attempt->ordinal = task->attempts;
    task->attempt->fetched_at = g_get_real_time();
    return task->attempt;
}

bool Task_is_repeatable(const Task *task) {
    const Response *response = &task->attempt->response;
    return task->method != METHOD_UNSAFE || !response->sent || response->status == 429 ||
           response->status == 503;
}

void Task_follow(Task *task) {
    const Attempt *attempt = task->attempt;
    int status = attempt->response.status;
    if (!task->redirects)
        task->redirects = g_string_new(NULL);
    g_string_append_printf(task->redirects, "%d %s\n", status, attempt->location);
    g_free(task->hop);
    task->hop = g_strdup(attempt->location);
    task->hops++;
    task->trusted = attempt->response.peer_private;
    if (task->method == METHOD_UNSAFE && status != 307 && status != 308)
        task->method = METHOD_GET;
    task->cleared = false;
    task->continues = true;
}

void Task_rewind(Task *task) {
    aim_at_claim(task);
}
