#include "crawl/schedule/scheduler.h"

#include "crawl/schedule/gate.h"
#include "page/url.h"

Limits Limits_derive(int64_t concurrency, int64_t per_host, uint64_t given_hosts,
                     uint32_t most_slots) {
    given_hosts = MAX(given_hosts, 1);
    uint64_t slots = concurrency > 0 ? (uint64_t)concurrency
                                     : MIN(USUAL_HOST_CAP * given_hosts, MOST_AUTOMATIC_SLOTS);
    slots = MIN(slots, most_slots);
    uint64_t share = MAX(slots / given_hosts, USUAL_HOST_CAP);
    return (Limits){
        .slots = (uint32_t)slots,
        .given_cap = (uint32_t)MIN(per_host > 0 ? (uint64_t)per_host : share, slots),
        .other_cap = (uint32_t)MIN(per_host > 0 ? (uint64_t)per_host : USUAL_HOST_CAP, slots),
        .rate = -1,
    };
}

void Scheduler_init(Scheduler *scheduler, Limits limits) {
    *scheduler = (Scheduler){
        .limits = limits,
        .hosts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)Host_free),
        .resting = g_sequence_new(NULL),
        .waiting = g_sequence_new(NULL),
    };
}

void Scheduler_clear(Scheduler *scheduler) {
    g_autoptr(GPtrArray) tasks = Scheduler_tasks(scheduler);
    g_ptr_array_set_free_func(tasks, (GDestroyNotify)Task_free);
    g_sequence_free(scheduler->resting);
    g_sequence_free(scheduler->waiting);
    g_hash_table_unref(scheduler->hosts);
}

Host *Scheduler_host(Scheduler *scheduler, const char *name, size_t length) {
    g_autofree char *key = g_strndup(name, length);
    Host *host = g_hash_table_lookup(scheduler->hosts, key);
    if (!host) {
        host = Host_new(name, length);
        g_hash_table_insert(scheduler->hosts, host->name, host);
    }
    return host;
}

Host *Scheduler_host_of(Scheduler *scheduler, const char *url) {
    Url parts = Url_split(url, strlen(url));
    return Scheduler_host(scheduler, url + parts.host, parts.path - parts.host);
}

uint32_t Scheduler_cap(const Scheduler *scheduler, const Host *host) {
    if (host->cap)
        return MIN(host->cap, scheduler->limits.slots);
    return host->given ? scheduler->limits.given_cap : scheduler->limits.other_cap;
}

double Scheduler_rate(const Scheduler *scheduler, const Host *host) {
    if (host->rate >= 0)
        return host->rate;
    if (scheduler->limits.rate >= 0)
        return scheduler->limits.rate;
    return (double)RATE_PER_SLOT * Scheduler_cap(scheduler, host);
}

Micros Scheduler_delay(const Scheduler *scheduler, const Host *host) {
    Micros asked = scheduler->limits.ignore_robots ? 0 : Host_crawl_delay(host);
    return MAX(scheduler->limits.delay, asked);
}

static int compare_due(const void *a, const void *b, void *unused) {
    (void)unused;
    return ((const Task *)a)->due <= ((const Task *)b)->due ? -1 : 1;
}

static int compare_until(const void *a, const void *b, void *unused) {
    (void)unused;
    return ((const Host *)a)->until <= ((const Host *)b)->until ? -1 : 1;
}

static GQueue *queue_for(Scheduler *scheduler, Task *task) {
    if (task->state != TASK_READY)
        return &scheduler->in_state[task->state];
    return Task_is_chore(task) ? &task->host->chores : &task->host->ready;
}

static void leave_state(Scheduler *scheduler, Task *task) {
    if (task->state == TASK_LOOSE)
        return;
    task->host->tasks[task->state]--;
    task->host->claims -= !Task_is_chore(task);
    scheduler->counted -= task->counted;
    if (task->state == TASK_WAITING)
        g_clear_pointer(&task->timer, g_sequence_remove);
    else
        g_queue_unlink(queue_for(scheduler, task), &task->link);
    if (task->state == TASK_READY && scheduler->drained)
        scheduler->drained(task->host, scheduler->context);
}

static void set_state(Scheduler *scheduler, Task *task, TaskState state) {
    leave_state(scheduler, task);
    task->state = state;
    if (state == TASK_LOOSE)
        return;
    task->counted |= state == TASK_ACTIVE && task->kind == TASK_PAGE;
    task->host->tasks[state]++;
    task->host->claims += !Task_is_chore(task);
    scheduler->counted += task->counted;
    bool goes_ahead = task->attempt || task->kind != TASK_PAGE;
    if (state == TASK_WAITING)
        task->timer = g_sequence_insert_sorted(scheduler->waiting, task, compare_due, NULL);
    else if (state == TASK_READY && goes_ahead)
        g_queue_push_head_link(queue_for(scheduler, task), &task->link);
    else
        g_queue_push_tail_link(queue_for(scheduler, task), &task->link);
}

void Scheduler_move(Scheduler *scheduler, Task *task, TaskState state, Micros now) {
    set_state(scheduler, task, state);
    Scheduler_review(scheduler, task->host, now);
}

static Task *first_in_line(const Host *host) {
    for (const GList *link = host->chores.head; link; link = link->next) {
        if (((Task *)link->data)->kind == TASK_PROBE)
            return link->data;
    }
    const GList *first = host->chores.head ? host->chores.head : host->ready.head;
    return first ? first->data : NULL;
}

static bool is_over_quota(const Scheduler *scheduler, const Task *task) {
    return scheduler->pages_spent && task->kind == TASK_PAGE && !task->counted;
}

// Puts robots.txt before the tasks at the head of the queue, until one may go or must wait.
static void apply_robots(Scheduler *scheduler, Host *host, Micros now) {
    while (!scheduler->limits.ignore_robots && host->ready.head) {
        Task *task = host->ready.head->data;
        if (task->cleared || is_over_quota(scheduler, task))
            return;
        Gate *gate = Host_gate(host, Task_url(task));
        Passage passage = Gate_check(gate, task, now);
        task->cleared = passage == PASSAGE_ALLOWED;
        if (passage == PASSAGE_UNKNOWN)
            set_state(scheduler, Gate_load(gate, task), TASK_READY);
        if (passage != PASSAGE_BARRED)
            return;
        set_state(scheduler, task, TASK_BARRED);
    }
}

static bool is_stranded(const Scheduler *scheduler, const Host *host) {
    return scheduler->network_lost && !Host_is_proven(host) && !host->may_scout;
}

static Hold hold_by_time(const Scheduler *scheduler, Host *host, Micros now) {
    const Pace *pace = &host->pace;
    Micros after_delay = pace->last_start ? pace->last_start + Scheduler_delay(scheduler, host) : 0;
    Micros turn = Pace_next_turn(pace, Scheduler_rate(scheduler, host));
    Micros until = MAX(pace->held_until, MAX(after_delay, turn));
    if (until <= now)
        return HOLD_NONE;
    host->until = until;
    if (until == pace->held_until)
        return HOLD_BACKOFF;
    if (until == after_delay)
        return HOLD_DELAY;
    return pace->slowed_rate > 0 ? HOLD_BACKOFF : HOLD_RATE;
}

static Hold find_hold(const Scheduler *scheduler, Host *host, Micros now) {
    const Task *task = first_in_line(host);
    bool is_probe = task && task->kind == TASK_PROBE;
    if (host->held)
        return HOLD_PAUSED;
    if (!is_probe && (host->watch.state != WATCH_CALM || (task && is_stranded(scheduler, host))))
        return HOLD_OUTAGE;
    if (!task)
        return host->tasks[TASK_WAITING] ? HOLD_BACKOFF : HOLD_EMPTY;
    if (is_over_quota(scheduler, task) || (host->lease == HOST_WANTED && !Task_is_chore(task)))
        return HOLD_EMPTY;
    if (!Task_is_chore(task) && !task->cleared && !scheduler->limits.ignore_robots)
        return HOLD_ROBOTS;
    if (host->tasks[TASK_ACTIVE] >= Scheduler_cap(scheduler, host))
        return HOLD_PER_HOST;
    return hold_by_time(scheduler, host, now);
}

static void join_line(Host *host, GQueue *line) {
    if (host->line == line)
        return;
    if (host->line)
        g_queue_unlink(host->line, &host->link);
    host->line = line;
    if (line)
        g_queue_push_tail_link(line, &host->link);
}

void Scheduler_review(Scheduler *scheduler, Host *host, Micros now) {
    apply_robots(scheduler, host, now);
    Micros was_until = host->until;
    host->until = 0;
    host->hold = find_hold(scheduler, host, now);
    if (host->until != was_until)
        g_clear_pointer(&host->timer, g_sequence_remove);
    if (host->until && !host->timer)
        host->timer = g_sequence_insert_sorted(scheduler->resting, host, compare_until, NULL);

    if (host->hold == HOLD_OUTAGE && is_stranded(scheduler, host))
        join_line(host, &scheduler->stranded);
    else
        join_line(host, host->hold == HOLD_NONE ? &scheduler->turns : NULL);
}

void Scheduler_review_all(Scheduler *scheduler, Micros now) {
    GHashTableIter hosts;
    g_hash_table_iter_init(&hosts, scheduler->hosts);
    for (void *host; g_hash_table_iter_next(&hosts, NULL, &host);)
        Scheduler_review(scheduler, host, now);
}

void Scheduler_lose_network(Scheduler *scheduler, bool lost, Micros now) {
    scheduler->network_lost = lost;
    Scheduler_review_all(scheduler, now);
}

static void *earliest(GSequence *sequence) {
    return g_sequence_is_empty(sequence) ? NULL
                                         : g_sequence_get(g_sequence_get_begin_iter(sequence));
}

static void wake(Scheduler *scheduler, Micros now) {
    for (Task *task; (task = earliest(scheduler->waiting)) && task->due <= now;)
        Scheduler_move(scheduler, task, TASK_READY, now);
    for (Host *host; (host = earliest(scheduler->resting)) && host->until <= now;)
        Scheduler_review(scheduler, host, now);
}

Task *Scheduler_next(Scheduler *scheduler, size_t room, Micros now) {
    wake(scheduler, now);
    scheduler->short_of_room = false;
    if (scheduler->paused || !scheduler->turns.head ||
        scheduler->in_state[TASK_ACTIVE].length >= scheduler->limits.slots)
        return NULL;
    Host *host = scheduler->turns.head->data;
    Task *task = first_in_line(host);
    scheduler->short_of_room = task->expected > room;
    if (scheduler->short_of_room)
        return NULL;
    Pace_start(&host->pace, Scheduler_rate(scheduler, host), now);
    host->may_scout = false;
    if (!task->continues) {
        task->attempts++;
        task->began = now;
        task->elapsed = 0;
    }
    join_line(host, NULL);
    Scheduler_move(scheduler, task, TASK_ACTIVE, now);
    return task;
}

Micros Scheduler_wake_time(const Scheduler *scheduler) {
    const Task *task = earliest(scheduler->waiting);
    const Host *host = earliest(scheduler->resting);
    return MIN(task ? task->due : NEVER, host ? host->until : NEVER);
}

static void collect(void *task, void *tasks) {
    g_ptr_array_add(tasks, task);
}

static void collect_queue(const GQueue *queue, GPtrArray *tasks) {
    for (const GList *link = queue->head; link; link = link->next)
        collect(link->data, tasks);
}

GPtrArray *Scheduler_tasks(const Scheduler *scheduler) {
    GPtrArray *tasks = g_ptr_array_new();
    for (TaskState state = TASK_ACTIVE; state < TASK_STATE_COUNT; state++)
        collect_queue(&scheduler->in_state[state], tasks);
    g_sequence_foreach(scheduler->waiting, collect, tasks);
    GHashTableIter hosts;
    g_hash_table_iter_init(&hosts, scheduler->hosts);
    for (void *host; g_hash_table_iter_next(&hosts, NULL, &host);) {
        collect_queue(&((Host *)host)->chores, tasks);
        collect_queue(&((Host *)host)->ready, tasks);
    }
    return tasks;
}
