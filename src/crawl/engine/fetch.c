#include "crawl/engine/state.h"

#include "base/format.h"
#include "crawl/schedule/gate.h"
#include "page/url.h"

// With no request left to end and free a descriptor, only time can.
#define DESCRIPTOR_WAIT (SECOND / 10)

static BodyWish wish_for(const Task *task, const Settings *settings) {
    if (task->kind == TASK_ROBOTS)
        return KEEP_START;
    if (task->kind == TASK_SITEMAP)
        return KEEP_ALL;
    if (settings->status_only)
        return KEEP_HEADERS;
    if (task->kind == TASK_PROBE)
        return settings->require ? KEEP_IF_TEXT : KEEP_NOTHING;
    if (task->claim->traits & TRAIT_GIVEN || settings->save)
        return KEEP_ALL;
    return task->claim->traits & (TRAIT_FOLLOW | TRAIT_EXTRACT) ? KEEP_IF_TEXT : KEEP_NOTHING;
}

bool Fetch_sends_secrets(Engine *engine, const char *url) {
    const Settings *settings = engine->rules->settings;
    return (settings->headers->len > 0 || settings->user || settings->cookie) &&
           Scope_may_have_secrets(engine->scope, url);
}

static const char *url_to_send(Task *task, const GPtrArray *secret_params) {
    if (secret_params->len == 0 || !(Task_hop_traits(task) & TRAIT_GIVEN))
        return task->attempt->url;
    if (!task->sent_url)
        task->sent_url = g_string_new(NULL);
    g_string_assign(task->sent_url, task->attempt->url);
    for (guint i = 0; i < secret_params->len; i++)
        Url_add_param(task->sent_url, secret_params->pdata[i]);
    return task->sent_url->str;
}

void Fetch_start(Engine *engine, Task *task) {
    const Rules *rules = engine->rules;
    engine->stats.counters.retries += !task->continues && task->attempts > 1;
    task->continues = true;
    Attempt *attempt = Task_new_attempt(task);
    attempt->number = ++engine->attempts;
    attempt->submits = task->method != METHOD_GET;
    Request request = {
        .url = url_to_send(task, rules->secret_params),
        .host = task->host->name,
        .method = attempt->submits ? rules->method : NULL,
        .body = attempt->submits ? rules->settings->data : NULL,
        .etag = task->first_method == METHOD_UNSAFE ? NULL : task->claim->etag,
        .last_modified = task->first_method == METHOD_UNSAFE ? NULL : task->claim->last_modified,
        .with_secrets = Fetch_sends_secrets(engine, attempt->url),
        .login = Scope_login(engine->scope, attempt->url),
        .may_be_private = task->trusted || rules->settings->allow_private,
        .http1_only = task->http1_only,
        .multiplex = task->host->multiplexes && !task->http1_only,
        .wish = wish_for(task, rules->settings),
        .most = Harvester_size_limit(task, rules),
        .expected = task->expected,
    };
    task->transfer = Net_start(engine->net, &request, &attempt->response, task);
}

void Fetch_on_response(void *task, void *engine) {
    ((Task *)task)->transfer = NULL;
    g_ptr_array_add(((Engine *)engine)->answered, task);
}

static void log_attempt(const Task *task) {
    const Attempt *attempt = task->attempt;
    const Response *response = &attempt->response;
    if (attempt->verdict.transient)
        Log_write(LOG_INFO, attempt->url, "attempt %u: %s", task->attempts,
                  attempt->verdict.message);
    else if (response->started && Log_wants(LOG_DEBUG))
        Log_write(LOG_DEBUG, attempt->url, "status %d, %s in %s", response->status,
                  Format_bytes(response->received).text,
                  Format_span(response->ended - response->started).text);
}

void Fetch_conclude(Engine *engine, Task *task, Micros now) {
    if (task->withdrawal) {
        Scheduler_move(&engine->scheduler, task, TASK_LOOSE, now);
        Fetch_withdraw(engine, task, task->withdrawal, now);
        return;
    }
    log_attempt(task);
    if (!task->attempt->location)
        Stats_count_attempt(&engine->stats, task->attempt, now);
    Judge_attempt(&engine->judge, task, now);
}

// The URL is not to blame, so the same attempt starts again.
static void take_setback(Engine *engine, Task *task, Micros now) {
    const Response *response = &task->attempt->response;
    bool lacks_descriptor = response->setback == SETBACK_DESCRIPTORS;
    task->expected = MAX(task->expected, response->needs);
    task->due = now + DESCRIPTOR_WAIT;
    Scheduler_move(&engine->scheduler, task, lacks_descriptor ? TASK_WAITING : TASK_READY, now);
    if (lacks_descriptor)
        Limits_apply(engine, now);
}

static bool is_unchanged(const Task *task) {
    const Response *response = &task->attempt->response;
    return response->status == 304 && !response->fault.reason &&
           (task->claim->etag || task->claim->last_modified);
}

static void take_response(Engine *engine, Task *task, Micros now) {
    Response *response = &task->attempt->response;
    if (response->setback) {
        take_setback(engine, task, now);
        return;
    }
    task->elapsed += response->ended - response->started;
    task->host->multiplexes |= response->multiplexed;
    Stats_count_response(&engine->stats, task->host, response);
    Judge_response(&engine->judge, task, now);
    Scheduler_move(&engine->scheduler, task, TASK_BUSY, now);
    if (Redirect_follow(engine, task, now))
        return;
    task->expected = 0;
    if (!is_unchanged(task))
        Attempt_read_status(task->attempt);
    if (task->attempt->verdict.outcome == OUTCOME_OK && response->body_kept) {
        task->host->being_read++;
        Workers_add(engine->workers, task, engine->rules);
    } else {
        Fetch_conclude(engine, task, now);
    }
}

void Fetch_take_responses(Engine *engine, Micros now) {
    for (guint i = 0; i < engine->answered->len; i++)
        take_response(engine, engine->answered->pdata[i], now);
    g_ptr_array_set_size(engine->answered, 0);
}

void Fetch_take_harvest(void *task, void *engine) {
    ((Task *)task)->host->being_read--;
    Fetch_conclude(engine, task, g_get_monotonic_time());
}

void Fetch_take_barred(Engine *engine, Micros now) {
    for (Task *task; (task = g_queue_peek_head(&engine->scheduler.in_state[TASK_BARRED]));) {
        Gate_explain(Host_gate(task->host, Task_url(task)), task);
        task->host->stats.barred += task->attempt->verdict.outcome == OUTCOME_SKIPPED;
        Fetch_conclude(engine, task, now);
    }
}

static void abort_transfer(Engine *engine, Task *task) {
    if (task->transfer)
        Net_abort(engine->net, g_steal_pointer(&task->transfer));
}

void Fetch_abort_all(Engine *engine, Micros now) {
    for (Task *task; (task = g_queue_peek_tail(&engine->scheduler.in_state[TASK_ACTIVE]));) {
        abort_transfer(engine, task);
        Scheduler_move(&engine->scheduler, task, TASK_READY, now);
    }
}

void Fetch_withdraw(Engine *engine, Task *task, Withdrawal how, Micros now) {
    if (task->state == TASK_BUSY) {
        task->withdrawal = MAX(task->withdrawal, how);
        return;
    }
    abort_transfer(engine, task);
    Judge_withdraw(&engine->judge, task, now);
    if (how == WITHDRAW_CANCEL) {
        Attempt *attempt = Task_new_attempt(task);
        Attempt_conclude(attempt, OUTCOME_FAILED, REASON_CANCELLED, "cancelled",
                         "cancelled by the user");
        Stats_count_attempt(&engine->stats, attempt, now);
        Settle_task(task, engine);
    } else if (how == WITHDRAW_DROP) {
        Engine_order(engine, Order_drop(task));
    } else {
        Task_free(task);
    }
}
