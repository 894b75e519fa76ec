#include "crawl/schedule/gate.h"
#include "crawl/schedule/symptom.h"
#include "crawl/schedule/watch.h"

#define LONGEST_RETRY_WAIT (10 * MINUTE)
#define PROOF_SAVED_EVERY (5 * SECOND)

void Judge_init(Judge *judge, Scheduler *scheduler, JudgeHooks hooks, uint32_t seed) {
    *judge = (Judge){
        .scheduler = scheduler,
        .hooks = hooks,
        .jitter = g_rand_new_with_seed(seed),
        .network = {.streak = 1, .link.data = &judge->network},
    };
}

void Judge_clear(Judge *judge) {
    g_rand_free(judge->jitter);
    g_free(judge->network.cause);
}

void Judge_response(Judge *judge, const Task *task, Micros now) {
    const Response *response = &task->attempt->response;
    Pace *pace = &task->host->pace;
    double rate = Scheduler_rate(judge->scheduler, task->host);
    if (response->status == 429 || response->status == 503) {
        Micros asked = Response_retry_after(response, g_get_real_time());
        pace->held_until = MAX(pace->held_until, now + asked);
        if (task->kind != TASK_PROBE)
            Pace_slow_down(pace, rate, response->started, MAX(5 * judge->retry_wait, SECOND / 4),
                           now);
    } else if (response->status && response->status < 500) {
        Pace_recover(pace, rate, now);
    }
}

void Judge_withdraw(Judge *judge, Task *task, Micros now) {
    Watch_acquit(judge, task);
    Scheduler_move(judge->scheduler, task, TASK_LOOSE, now);
}

void Judge_finish(Judge *judge, Task *task, Micros now) {
    Judge_withdraw(judge, task, now);
    if (task->kind != TASK_ROBOTS) {
        judge->hooks.settled(task, judge->hooks.context);
        return;
    }
    Gate_learn(Host_gate(task->home, task->claim->url), task, now);
    Scheduler_review(judge->scheduler, task->home, now);
    Task_free(task);
}

void Judge_remember(Judge *judge, Host *host) {
    size_t place = 0;
    while (place < RECENT_HOSTS - 1 && judge->recent[place] != host)
        place++;
    for (; place > 0; place--)
        judge->recent[place] = judge->recent[place - 1];
    judge->recent[0] = host;
}

static void prove(Judge *judge, Host *host, const char *url, const char *final_url, unsigned traits,
                  Micros now) {
    bool is_first = !Host_is_proven(host);
    Host_prove(host, url, final_url, traits);
    Judge_remember(judge, host);
    if (is_first || now - host->proof_saved_at > PROOF_SAVED_EVERY) {
        host->proof_saved_at = now;
        judge->hooks.proven(host, judge->hooks.context);
    }
}

static bool is_lure(const Watch *watch, const char *url) {
    g_autofree char *lure = watch->lure ? Symptom_lure(url) : NULL;
    return lure && g_str_equal(lure, watch->lure);
}

static void take_good(Judge *judge, Task *task, Micros now) {
    Host *host = task->host;
    const Response *response = &task->attempt->response;
    // A login form works whether or not the login does.
    if (!is_lure(&host->watch, Task_url(task))) {
        Watch_acquit(judge, task);
        Watch_vindicate(judge, &host->watch, response->started, now);
        prove(judge, host, Task_url(task), NULL, Task_hop_traits(task), now);
        Watch_resume_streak(judge, &host->watch, response->ended, now);
    }
    Judge_finish(judge, task, now);
}

// Nothing is known yet of how this host behaves, so a redirect is what it does when all is well.
static void take_first_redirect(Judge *judge, Task *task, Micros now) {
    if (task->attempt->verdict.outcome == OUTCOME_OK) {
        if (!task->claim->redirects)
            prove(judge, task->home, task->claim->url, task->hop,
                  (task->claim->traits & TRAIT_TRUSTED) |
                      (Claim_is_users(task->claim) ? TRAIT_GIVEN : 0),
                  now);
        if (!Host_is_proven(task->host))
            prove(judge, task->host, task->hop, NULL, Task_hop_traits(task), now);
    }
    Judge_finish(judge, task, now);
}

// A redirect to another page than the last one went to shows that the host still tells URLs apart.
static void follow_lure(Judge *judge, Watch *watch, Task *task, Micros now) {
    if (is_lure(watch, task->hop) || watch->state != WATCH_CALM)
        return;
    Watch_acquit(judge, task);
    if (watch->lure)
        Watch_vindicate(judge, watch, now + 1, now);
    g_free(watch->lure);
    watch->lure = Symptom_lure(task->hop);
}

static Watch *watch_for(Judge *judge, const Task *task, Symptom symptom) {
    Host *host = symptom == SYMPTOM_LURED ? task->home : task->host;
    if (symptom == SYMPTOM_NONE)
        return NULL;
    // An earlier answer that is still being read may yet prove the host.
    if (Host_is_proven(host) || (symptom != SYMPTOM_LURED && host->being_read > 0))
        return &host->watch;
    return symptom == SYMPTOM_NETWORK && judge->recent[0] ? &judge->network : NULL;
}

static bool schedule_retry(Judge *judge, Task *task, Micros now) {
    if (!task->attempt->verdict.transient || !Task_is_repeatable(task) ||
        task->attempts > judge->retries)
        return false;
    Micros wait = judge->retry_wait;
    for (uint32_t i = 1; i < task->attempts && wait < LONGEST_RETRY_WAIT; i++)
        wait *= 2;
    task->due = now + (Micros)((double)wait * g_rand_double_range(judge->jitter, 0.75, 1.25));
    task->http1_only |= task->attempt->response.fault.try_http1;
    Scheduler_move(judge->scheduler, task, TASK_WAITING, now);
    return true;
}

static void take_suspect(Judge *judge, Watch *watch, Task *task, Symptom symptom, Micros now) {
    if (symptom == SYMPTOM_LURED)
        follow_lure(judge, watch, task, now);
    Watch_suspect(judge, watch, task, symptom, now);
    if (watch->state == WATCH_HELD || task->began < watch->released_at) {
        Scheduler_move(judge->scheduler, task, TASK_DOUBTED, now);
        Watch_refund(judge, task, now);
        return;
    }
    if (!schedule_retry(judge, task, now))
        Scheduler_move(judge->scheduler, task, TASK_DOUBTED, now);
    Watch_check_streak(judge, watch, now);
}

void Judge_attempt(Judge *judge, Task *task, Micros now) {
    const Response *response = &task->attempt->response;
    Symptom symptom = Symptom_of(task);
    task->continues = false;
    if (response->status && response->started) {
        if (task->suspicion.watch == &judge->network)
            Watch_acquit(judge, task);
        Watch_hear_network(judge, response->started, now);
    } else if (symptom == SYMPTOM_NETWORK && Host_is_proven(task->host)) {
        judge->last_silence = now;
    }

    Watch *watch = watch_for(judge, task, symptom);
    if (task->kind == TASK_PROBE)
        Watch_read_probe(judge, task, now);
    else if (symptom == SYMPTOM_GOOD)
        take_good(judge, task, now);
    else if (watch)
        take_suspect(judge, watch, task, symptom, now);
    else if (symptom == SYMPTOM_LURED)
        take_first_redirect(judge, task, now);
    else if (!schedule_retry(judge, task, now))
        Judge_finish(judge, task, now);
}
