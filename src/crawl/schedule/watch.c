#include "crawl/schedule/watch.h"

#include "crawl/schedule/symptom.h"

enum { STREAK_TO_PROBE = 10 };
#define LONGEST_PROBE_WAIT (30 * SECOND)
// How long suspects wait for requests in flight, when no other is left to start.
#define QUIET (SECOND * 3 / 4)

static const char *name_of(const Watch *watch) {
    return watch->host ? watch->host->name : "the network";
}

void Watch_acquit(Judge *judge, Task *task) {
    Watch *watch = task->suspicion.watch;
    if (!watch)
        return;
    g_queue_unlink(&watch->suspects, &task->suspicion.link);
    if (watch->suspects.length == 0)
        g_queue_unlink(&judge->watches, &watch->link);
    task->suspicion.watch = NULL;
    task->suspicion.attempts = 0;
}

static void count_in_streak(Watch *watch, Suspicion *suspicion) {
    watch->streak_length += suspicion->streak != watch->streak;
    suspicion->streak = watch->streak;
}

void Watch_suspect(Judge *judge, Watch *watch, Task *task, Symptom symptom, Micros now) {
    Suspicion *suspicion = &task->suspicion;
    uint32_t attempts = suspicion->watch == watch ? suspicion->attempts : 0;
    Watch_acquit(judge, task);
    if (watch->suspects.length == 0)
        g_queue_push_tail_link(&judge->watches, &watch->link);
    g_queue_push_tail_link(&watch->suspects, &suspicion->link);
    suspicion->watch = watch;
    suspicion->symptom = symptom;
    suspicion->attempts = attempts + 1;
    suspicion->since = watch->last_wrong = now;
    count_in_streak(watch, suspicion);
}

static void end_streak(Watch *watch) {
    watch->streak++;
    watch->streak_length = 0;
}

static void let_stand(Judge *judge, Task *task, Micros now) {
    if (task->state == TASK_DOUBTED)
        Judge_finish(judge, task, now);
    else
        Watch_acquit(judge, task);
}

void Watch_vindicate(Judge *judge, Watch *watch, Micros started, Micros now) {
    end_streak(watch);
    for (Task *task;
         (task = g_queue_peek_head(&watch->suspects)) && task->suspicion.since < started;)
        let_stand(judge, task, now);
    if (watch->suspects.length == 0)
        g_clear_pointer(&watch->lure, g_free);
}

void Watch_refund(Judge *judge, Task *task, Micros now) {
    bool has_ended = task->state == TASK_DOUBTED || task->state == TASK_WAITING;
    if (has_ended && !Task_is_repeatable(task)) {
        Judge_finish(judge, task, now);
        return;
    }
    task->attempts -= MIN(task->attempts, task->suspicion.attempts);
    Watch_acquit(judge, task);
    if (!has_ended)
        return;
    Harvest_clear(&task->harvest);
    if (task->hops > 0 && task->first_method != METHOD_UNSAFE && !task->claim->redirects) {
        Scheduler_move(judge->scheduler, task, TASK_LOOSE, now);
        Task_rewind(task);
        task->host = task->home;
        judge->hooks.rewound(task, judge->hooks.context);
    }
    Scheduler_move(judge->scheduler, task, TASK_READY, now);
}

static Host *host_to_probe(Judge *judge, const Watch *watch) {
    if (watch->host)
        return watch->host;
    Host *host = judge->recent[judge->network_probes++ % RECENT_HOSTS];
    return host ? host : judge->recent[0];
}

static void send_probe(Judge *judge, Watch *watch, Micros due, Micros now) {
    Host *host = host_to_probe(judge, watch);
    const Proof *proof = &host->proofs[0];
    g_autofree char *as_lure = Symptom_lure(proof->url);
    if (g_strcmp0(as_lure, watch->lure) == 0 && host->proofs[1].url)
        proof = &host->proofs[1];
    watch->probe = Task_for_chore(TASK_PROBE, proof->url, host, proof->traits);
    watch->probe->tests = watch;
    watch->probe->must_end_at = g_strdup(proof->final_url ? proof->final_url : proof->url);
    watch->probe->due = due;
    Scheduler_move(judge->scheduler, watch->probe, due > now ? TASK_WAITING : TASK_READY, now);
}

static void set_state(Judge *judge, Watch *watch, WatchState state, Micros now) {
    WatchState before = watch->state;
    watch->state = state;
    if (watch->host)
        Scheduler_review(judge->scheduler, watch->host, now);
    else if ((before == WATCH_HELD) != (state == WATCH_HELD))
        Scheduler_lose_network(judge->scheduler, state == WATCH_HELD, now);
}

static void check(Judge *judge, Watch *watch, Micros now) {
    set_state(judge, watch, WATCH_CHECKING, now);
    if (!watch->probe)
        send_probe(judge, watch, now, now);
}

static bool can_probe(const Watch *watch) {
    return !watch->host || Host_is_proven(watch->host);
}

void Watch_check_streak(Judge *judge, Watch *watch, Micros now) {
    if (watch->state == WATCH_CALM && watch->streak_length >= STREAK_TO_PROBE && can_probe(watch))
        check(judge, watch, now);
}

void Watch_resume_streak(Judge *judge, Watch *watch, Micros ended, Micros now) {
    for (GList *link = watch->suspects.tail; link; link = link->prev) {
        Suspicion *suspicion = &((Task *)link->data)->suspicion;
        if (suspicion->since < ended)
            break;
        count_in_streak(watch, suspicion);
    }
    Watch_check_streak(judge, watch, now);
}

static void release(Judge *judge, Watch *watch, Micros now) {
    if (watch->state == WATCH_HELD) {
        Log_write(LOG_INFO, NULL, "%s is back", name_of(watch));
        watch->released_at = now;
    }
    Watch_vindicate(judge, watch, now + 1, now);
    set_state(judge, watch, WATCH_CALM, now);
}

void Watch_hear_network(Judge *judge, Micros started, Micros now) {
    judge->last_answer = now;
    if (judge->network.state == WATCH_HELD && started > judge->network.last_wrong)
        release(judge, &judge->network, now);
    else if (judge->network.state != WATCH_HELD)
        Watch_vindicate(judge, &judge->network, started, now);
}

// The probed hosts may be the only ones that are down, so one of the waiting hosts tries too.
static void send_scout(Judge *judge, Micros now) {
    Host *host = g_queue_peek_head(&judge->scheduler->stranded);
    if (!host)
        return;
    host->may_scout = true;
    Scheduler_review(judge->scheduler, host, now);
}

static void hold(Judge *judge, Watch *watch, const Task *probe, Micros now) {
    const Verdict *verdict = &probe->attempt->verdict;
    g_free(watch->cause);
    watch->cause = verdict->outcome == OUTCOME_FAILED
                       ? g_strdup(verdict->message)
                       : g_strdup_printf("a page that worked now leads to %s", Task_url(probe));
    if (watch->state == WATCH_HELD) {
        watch->probe_wait = MIN(2 * watch->probe_wait, LONGEST_PROBE_WAIT);
        if (!watch->host)
            send_scout(judge, now);
    } else {
        Log_write(LOG_WARNING, NULL, "waiting for %s: %s", name_of(watch), watch->cause);
        watch->probe_wait = CLAMP(judge->retry_wait, 10 * MILLISECOND, LONGEST_PROBE_WAIT);
        set_state(judge, watch, WATCH_HELD, now);
        if (watch->host)
            judge->hooks.proven(watch->host, judge->hooks.context);
    }
    while (watch->suspects.head)
        Watch_refund(judge, watch->suspects.head->data, now);
    send_probe(judge, watch, now + watch->probe_wait, now);
}

void Watch_read_probe(Judge *judge, Task *probe, Micros now) {
    Watch *watch = probe->tests;
    watch->probe = NULL;
    Scheduler_move(judge->scheduler, probe, TASK_LOOSE, now);
    bool works = probe->attempt->response.status != 0;
    if (watch->host)
        works =
            Symptom_of(probe) == SYMPTOM_NONE && g_str_equal(Task_url(probe), probe->must_end_at);
    if (works)
        release(judge, watch, now);
    else if (watch->state != WATCH_CALM)
        hold(judge, watch, probe, now);
    Task_free(probe);
}

typedef struct {
    bool doubted; // some suspect has no attempt left
    bool needs_probe;
    bool blocks_host; // robots.txt is among them
} Doubts;

static Doubts weigh(const Judge *judge, const Watch *watch) {
    Doubts doubts = {0};
    for (const GList *link = watch->suspects.head; link; link = link->next) {
        const Task *task = link->data;
        if (task->state != TASK_DOUBTED)
            continue;
        doubts.doubted = true;
        doubts.blocks_host |= task->kind == TASK_ROBOTS;
        // A refused connection shows that the network works, unless good hosts are silent too.
        doubts.needs_probe |= watch->host ? task->suspicion.symptom == SYMPTOM_NETWORK
                                          : task->attempt->response.fault.unreachable ||
                                                judge->last_silence > judge->last_answer;
    }
    return doubts;
}

static bool has_more_to_start(const Scheduler *scheduler, const Host *host) {
    if (scheduler->pages_spent)
        return host->ready.head && ((Task *)host->ready.head->data)->counted;
    return host->ready.length > 0 || host->backlog > 0;
}

static bool has_requests_out(const Scheduler *scheduler, const Host *host) {
    if (host)
        return host->tasks[TASK_ACTIVE] + host->tasks[TASK_BUSY] + host->tasks[TASK_WAITING] > 0;
    return scheduler->in_state[TASK_ACTIVE].length + scheduler->in_state[TASK_BUSY].length > 0 ||
           scheduler->turns.head || Scheduler_wake_time(scheduler) != NEVER;
}

static Micros review(Judge *judge, Watch *watch, Micros now) {
    if (watch->state != WATCH_CALM)
        return NEVER;
    Doubts doubts = weigh(judge, watch);
    if (!doubts.doubted)
        return NEVER;
    if (!can_probe(watch)) {
        if (watch->host->being_read == 0)
            Watch_vindicate(judge, watch, now + 1, now);
        return NEVER;
    }
    if (watch->host && doubts.blocks_host) {
        check(judge, watch, now);
        return NEVER;
    }
    if (watch->host &&
        (watch->host->being_read > 0 || has_more_to_start(judge->scheduler, watch->host)))
        return NEVER;
    if (has_requests_out(judge->scheduler, watch->host) && now < watch->last_wrong + QUIET)
        return watch->last_wrong + QUIET;
    if (doubts.needs_probe)
        check(judge, watch, now);
    else
        Watch_vindicate(judge, watch, now + 1, now);
    return NEVER;
}

Micros Judge_review(Judge *judge, Micros now) {
    Micros again = NEVER;
    for (GList *link = judge->watches.head, *next; link; link = next) {
        next = link->next;
        Micros due = review(judge, link->data, now);
        again = MIN(again, due);
    }
    return again;
}

static void hasten(Judge *judge, Watch *watch, Micros now) {
    if (!watch->probe || watch->probe->state != TASK_WAITING)
        return;
    watch->probe_wait = MAX(judge->retry_wait / 2, 10 * MILLISECOND);
    Scheduler_move(judge->scheduler, watch->probe, TASK_READY, now);
}

void Judge_probe_now(Judge *judge, Micros now) {
    hasten(judge, &judge->network, now);
    GHashTableIter hosts;
    g_hash_table_iter_init(&hosts, judge->scheduler->hosts);
    for (void *host; g_hash_table_iter_next(&hosts, NULL, &host);)
        hasten(judge, &((Host *)host)->watch, now);
}
