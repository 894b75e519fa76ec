#include "crawl/read/workers.h"

#include "base/thread.h"

#include <stdatomic.h>

enum {
    MOST_THREADS = 16,
    JOB_OVERHEAD = 2048,
    WORTH_ANOTHER_THREAD = 512 << 10, // waking one for less only takes a core from the network
    BACKLOG_PER_THREAD = 4 << 20,
};

typedef struct {
    GList link;
    Task *task;
    Rules *rules;
    size_t weight;
} Job;

struct Workers {
    Scope *scope;
    Matches *matches;
    Mailbox *done;
    GQueue added; // the network thread's own
    atomic_size_t backlog;

    pthread_mutex_t lock;
    pthread_cond_t wake;
    GQueue jobs;
    bool stopping;

    size_t count;
    pthread_t threads[MOST_THREADS];
};

static Job *next_job(Workers *workers) {
    pthread_mutex_lock(&workers->lock);
    while (!workers->jobs.head && !workers->stopping)
        pthread_cond_wait(&workers->wake, &workers->lock);
    GList *link = g_queue_pop_head_link(&workers->jobs);
    pthread_mutex_unlock(&workers->lock);
    return link ? link->data : NULL;
}

static void *work(void *data) {
    Workers *workers = data;
    Thread_give_way();
    Harvester *harvester = Harvester_new(workers->scope, workers->matches);
    for (Job *job; (job = next_job(workers));) {
        Harvester_read(harvester, job->task, job->rules);
        workers->backlog -= job->weight;
        Mailbox_post(workers->done, job->task);
        Rules_unref(job->rules);
        g_free(job);
    }
    Harvester_free(harvester);
    return NULL;
}

Workers *Workers_start(Scope *scope, Matches *matches, Mailbox *done) {
    Workers *workers = g_new(Workers, 1);
    *workers = (Workers){scope, matches, done, .count = MIN(g_get_num_processors(), MOST_THREADS)};
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->wake, NULL);
    for (size_t i = 0; i < workers->count; i++)
        workers->threads[i] = Thread_start("worker", work, workers);
    return workers;
}

void Workers_stop(Workers *workers) {
    Workers_flush(workers);
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->wake);
    pthread_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->wake);
    pthread_mutex_destroy(&workers->lock);
    g_free(workers);
}

void Workers_add(Workers *workers, Task *task, Rules *rules) {
    Job *job = g_new(Job, 1);
    *job =
        (Job){{.data = job}, task, Rules_ref(rules), task->attempt->response.length + JOB_OVERHEAD};
    workers->backlog += job->weight;
    g_queue_push_tail_link(&workers->added, &job->link);
}

void Workers_flush(Workers *workers) {
    if (!workers->added.head)
        return;
    pthread_mutex_lock(&workers->lock);
    while (workers->added.head)
        g_queue_push_tail_link(&workers->jobs, g_queue_pop_head_link(&workers->added));
    pthread_mutex_unlock(&workers->lock);
    size_t worth_waking = 1 + workers->backlog / WORTH_ANOTHER_THREAD;
    for (size_t i = 0; i < MIN(worth_waking, workers->count); i++)
        pthread_cond_signal(&workers->wake);
}

bool Workers_are_behind(const Workers *workers) {
    return workers->backlog > BACKLOG_PER_THREAD * workers->count;
}
