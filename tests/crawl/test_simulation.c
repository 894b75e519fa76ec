// Drives the scheduler and the judge on a fake clock through random answers, outages, pauses, limit
// changes and retries, and checks them against a plain model of the limits.
#include "crawl/schedule/gate.h"
#include "crawl/schedule/judge.h"
#include "support/lab.h"

#include <math.h>

enum { HOSTS = 4, URLS = 160, SEEDS = 150, MOST_STEPS = 200000 };

typedef struct {
    Host *host;
    GArray *starts; // Micros, since the limits last changed
    Micros last_start, asked_until, down_from, down_until;
    Micros crawl_delay; // in its robots.txt
    bool rules_served;
} ModelHost;

typedef struct {
    GRand *random;
    Micros now;
    Scheduler scheduler;
    Judge judge;
    ModelHost hosts[HOSTS];
    GPtrArray *flying; // tasks; each ends at its `due`
    unsigned queued[URLS], settled[URLS];
    bool failed[URLS];
    unsigned unsettled, refunds_seen;
    bool misbehaves; // else the only faults are outages
} World;

static int32_t roll(World *world, int32_t below) {
    return g_rand_int_range(world->random, 0, below);
}

static ModelHost *model_of(World *world, const Host *host) {
    return &world->hosts[host->name[1] - '0'];
}

static void enqueue(World *world, unsigned index) {
    Host *host = world->hosts[index % HOSTS].host;
    g_autofree char *url =
        g_strdup_printf("http://%s/%s%u", host->name, index % 17 == 5 ? "private/" : "", index);
    Task *task = Task_for_chore(TASK_PAGE, url, host, TRAIT_TRUSTED);
    task->claim->id = index + 1;
    world->queued[index]++;
    world->failed[index] = false;
    world->unsettled++;
    Scheduler_move(&world->scheduler, task, TASK_READY, world->now);
}

static void on_settled(Task *task, void *context) {
    World *world = context;
    unsigned index = task->claim->id - 1;
    assert_int_equal(task->state, TASK_LOOSE);
    assert_int_equal(++world->settled[index], world->queued[index]);
    assert_in_range(task->attempts, 0, world->judge.retries + 1);
    world->failed[index] = task->attempt->verdict.outcome == OUTCOME_FAILED;
    world->unsettled--;
    Task_free(task);
}

static void on_rewound(Task *task, void *context) {
    assert_null(task->hop);
    ((World *)context)->refunds_seen++;
}

static void on_proven(Host *host, void *context) {
    (void)context;
    assert_true(Host_is_proven(host));
}

static void change_limits(World *world) {
    static const double RATES[] = {0, 0, -1, 2, 7, 50};
    Limits limits =
        Limits_derive(1 + roll(world, 24), roll(world, 2) ? 1 + roll(world, 8) : -1, HOSTS, 1000);
    limits.rate = RATES[roll(world, G_N_ELEMENTS(RATES))];
    limits.delay = roll(world, 4) ? 0 : roll(world, 200) * MILLISECOND;
    world->scheduler.limits = limits;
    Scheduler_review_all(&world->scheduler, world->now);
    for (size_t i = 0; i < HOSTS; i++)
        g_array_set_size(world->hosts[i].starts, 0);
}

static unsigned flying_to(const World *world, const Host *host) {
    unsigned count = 0;
    for (guint i = 0; i < world->flying->len; i++)
        count += ((Task *)world->flying->pdata[i])->host == host;
    return count;
}

static double model_rate(const World *world) {
    const Limits *limits = &world->scheduler.limits;
    return limits->rate < 0 ? 5.0 * limits->given_cap : limits->rate;
}

static Micros model_delay(const World *world, const ModelHost *model) {
    return MAX(world->scheduler.limits.delay, model->rules_served ? model->crawl_delay : 0);
}

static void assert_within_limits(World *world, const Task *task) {
    ModelHost *model = model_of(world, task->host);
    const Limits *limits = &world->scheduler.limits;
    assert_false(world->scheduler.paused);
    assert_true(world->flying->len < limits->slots);
    assert_true(flying_to(world, task->host) < limits->given_cap);
    assert_true(world->now >= model->asked_until);
    assert_true(!model->last_start || world->now - model->last_start >= model_delay(world, model));
    assert_true(task->kind == TASK_ROBOTS || model->rules_served);
    assert_null(strstr(Task_url(task), "/private/"));
    guint most = (guint)model_rate(world);
    if (most > 0 && model->starts->len >= most)
        assert_true(world->now - g_array_index(model->starts, Micros, model->starts->len - most) >=
                    SECOND);
    model->last_start = world->now;
    g_array_append_val(model->starts, world->now);
}

static void assert_no_slot_idles(World *world) {
    const Scheduler *scheduler = &world->scheduler;
    if (scheduler->paused || world->flying->len >= scheduler->limits.slots)
        return;
    for (size_t i = 0; i < HOSTS; i++) {
        const ModelHost *model = &world->hosts[i];
        const Host *host = model->host;
        double rate = Pace_rate(&host->pace, model_rate(world));
        // Spacing may lag a start by the slack that it allows.
        Micros gap = rate > 0 ? (Micros)ceil(1.01 * SECOND / rate) + 10 * MILLISECOND : 0;
        bool has_excuse = host->ready.length == 0 || host->watch.state != WATCH_CALM ||
                          (scheduler->network_lost && !Host_is_proven(host)) ||
                          host->gates[0].state == GATE_LOADING ||
                          flying_to(world, host) >= scheduler->limits.given_cap ||
                          world->now < model->asked_until ||
                          world->now < model->last_start + MAX(gap, model_delay(world, model));
        assert_true(has_excuse);
    }
}

static void fill_slots(World *world) {
    for (;;) {
        Task *task = g_queue_peek_head(&world->scheduler.in_state[TASK_BARRED]);
        if (task) {
            Gate_explain(Host_gate(task->host, Task_url(task)), task);
            Judge_attempt(&world->judge, task, world->now);
            continue;
        }
        Judge_review(&world->judge, world->now);
        task = Scheduler_next(&world->scheduler, SIZE_MAX, world->now);
        if (!task && !world->scheduler.in_state[TASK_BARRED].head)
            return;
        if (!task)
            continue;
        assert_within_limits(world, task);
        Task_new_attempt(task)->response.started = world->now;
        task->due = world->now + (1 + roll(world, 300)) * MILLISECOND;
        g_ptr_array_add(world->flying, task);
    }
}

static int draw_status(World *world, const Task *task) {
    static const int STATUSES[] = {0, 302, 302, 403, 404, 429, 500, 503};
    const ModelHost *model = model_of(world, task->host);
    if (world->now >= model->down_from && world->now < model->down_until)
        return 0;
    if (!world->misbehaves || task->kind == TASK_ROBOTS || roll(world, 3) > 0)
        return 200;
    int status = STATUSES[roll(world, G_N_ELEMENTS(STATUSES))];
    return status == 302 && task->hops > 0 ? 200 : status;
}

static void redirect(World *world, Task *task) {
    Host *target = world->hosts[roll(world, HOSTS)].host;
    task->attempt->location = g_strdup_printf("http://%s/login", target->name);
    Task_follow(task);
    Scheduler_move(&world->scheduler, task, TASK_LOOSE, world->now);
    task->host = target;
    Scheduler_move(&world->scheduler, task, TASK_READY, world->now);
}

static void answer(World *world, Task *task) {
    ModelHost *model = model_of(world, task->host);
    Response *response = &task->attempt->response;
    response->ended = world->now;
    response->status = draw_status(world, task);
    if (response->status == 0)
        response->fault =
            (Fault){REASON_CONNECT, "dropped", g_strdup("dropped"), .transient = true};
    if (response->status == 429 && roll(world, 2)) {
        Response_add_header(response, "Retry-After: 2", strlen("Retry-After: 2"));
        model->asked_until = world->now + 2 * SECOND;
    }
    if (response->status == 200 && task->kind == TASK_ROBOTS) {
        g_autofree char *text =
            g_strdup_printf("User-agent: *\nDisallow: /private\nCrawl-delay: %s",
                            model->crawl_delay ? "0.25" : "0");
        task->harvest.robots = Robots_parse(text, strlen(text), "crawltop");
        model->rules_served = true;
    }
    Judge_response(&world->judge, task, world->now);
    Scheduler_move(&world->scheduler, task, TASK_BUSY, world->now);
    if (response->status == 302) {
        redirect(world, task);
        return;
    }
    Attempt_read_status(task->attempt);
    Judge_attempt(&world->judge, task, world->now);
}

static void steer(World *world, unsigned step) {
    int32_t choice = step < 3000 ? roll(world, 150) : -1;
    if (choice == 0 || world->scheduler.paused)
        world->scheduler.paused = choice == 0 || roll(world, 4) > 0;
    if (choice == 1)
        change_limits(world);
    for (unsigned i = 0; choice == 2 && world->misbehaves && i < URLS; i++) {
        if (world->failed[i])
            enqueue(world, i);
    }
}

static void advance(World *world) {
    Micros next = MIN(Scheduler_wake_time(&world->scheduler), world->now + SECOND);
    for (guint i = 0; i < world->flying->len; i++)
        next = MIN(next, ((Task *)world->flying->pdata[i])->due);
    world->now = MAX(next, world->now + 1);
    for (guint i = world->flying->len; i-- > 0;) {
        if (((Task *)world->flying->pdata[i])->due <= world->now)
            answer(world, g_ptr_array_steal_index(world->flying, i));
    }
}

// An outage begins only once its host has answered well, since a host that never did is just dead.
static void plan_outages(World *world) {
    for (size_t i = 0; i < HOSTS; i++) {
        ModelHost *model = &world->hosts[i];
        if (model->down_from || !Host_is_proven(model->host))
            continue;
        model->down_from = world->now + roll(world, 2000) * MILLISECOND;
        model->down_until =
            model->down_from + (Micros)roll(world, 2) * (100 + roll(world, 90)) * SECOND;
    }
}

static void set_up(World *world) {
    Scheduler_init(&world->scheduler, (Limits){0});
    JudgeHooks hooks = {on_settled, on_rewound, on_proven, world};
    Judge_init(&world->judge, &world->scheduler, hooks, g_rand_int(world->random));
    world->judge.retries = (uint32_t)roll(world, 4);
    world->judge.retry_wait = (10 + roll(world, 1000)) * MILLISECOND;
    for (size_t i = 0; i < HOSTS; i++) {
        char name[] = {'h', (char)('0' + i), '\0'};
        world->hosts[i] = (ModelHost){Scheduler_host(&world->scheduler, name, 2),
                                      g_array_new(FALSE, FALSE, sizeof(Micros)),
                                      .crawl_delay = roll(world, 4) ? 0 : SECOND / 4};
        world->hosts[i].host->given = true;
    }
    change_limits(world);
    for (unsigned i = 0; i < URLS; i++)
        enqueue(world, i);
}

static World simulate(uint32_t seed, bool misbehaves) {
    World world = {g_rand_new_with_seed(seed), SECOND, .flying = g_ptr_array_new(),
                   .misbehaves = misbehaves};
    set_up(&world);
    for (unsigned step = 0; world.unsettled > 0; step++) {
        if (step == MOST_STEPS)
            fail_msg("seed %u: %u URLs never settle", seed, world.unsettled);
        steer(&world, step);
        plan_outages(&world);
        fill_slots(&world);
        assert_no_slot_idles(&world);
        advance(&world);
    }
    assert_memory_equal(world.settled, world.queued, sizeof world.queued);
    for (size_t i = 0; i < HOSTS; i++)
        g_array_unref(world.hosts[i].starts);
    Judge_clear(&world.judge);
    Scheduler_clear(&world.scheduler);
    g_ptr_array_unref(world.flying);
    g_rand_free(world.random);
    return world;
}

TEST(limits_hold_and_every_url_settles_once) {
    unsigned refunds = 0;
    for (uint32_t seed = 1; seed <= SEEDS; seed++)
        refunds += simulate(seed, true).refunds_seen;
    assert_true(refunds > 0);
}

TEST(an_outage_alone_fails_no_url) {
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        World world = simulate(seed, false);
        for (unsigned i = 0; i < URLS; i++) {
            if (world.failed[i])
                fail_msg("seed %u: URL %u failed", seed, i);
        }
    }
}
