#include "ui/work/crew.h"

#include "base/thread.h"

#include <unistd.h>

typedef struct {
    Crew *crew;
    bool started, reads_store;
    pthread_t thread;
    pthread_cond_t posted;
    GQueue waiting;
    StoreReader *reader;
} Hand;

struct Crew {
    const StorePlace *place;
    int wake;
    int awaited;
    Micros awaited_since;

    pthread_mutex_t lock; // for all below
    Hand hands[LANE_COUNT];
    GQueue done;
    bool closing;
};

Crew *Crew_new(const StorePlace *place, int wake) {
    Crew *crew = g_new0(Crew, 1);
    crew->place = place;
    crew->wake = wake;
    pthread_mutex_init(&crew->lock, NULL);
    for (Lane lane = 0; lane < LANE_COUNT; lane++) {
        crew->hands[lane] = (Hand){.crew = crew, .reads_store = lane != LANE_CRAWL};
        pthread_cond_init(&crew->hands[lane].posted, NULL);
    }
    return crew;
}

static void free_errand(void *pointer) {
    Errand *errand = pointer;
    if (errand->release)
        errand->release(errand);
    g_clear_error(&errand->error);
    g_free(errand);
}

void Crew_free(Crew *crew) {
    pthread_mutex_lock(&crew->lock);
    crew->closing = true;
    pthread_mutex_unlock(&crew->lock);
    for (Hand *hand = crew->hands; hand < crew->hands + LANE_COUNT; hand++) {
        pthread_cond_signal(&hand->posted);
        if (hand->started)
            pthread_join(hand->thread, NULL);
        pthread_cond_destroy(&hand->posted);
    }
    g_queue_clear_full(&crew->done, free_errand);
    pthread_mutex_destroy(&crew->lock);
    g_free(crew);
}

void Crew_ring(int wake) {
    // A full pipe wakes its reader as well as this byte would.
    G_GNUC_UNUSED ssize_t written = write(wake, "", 1);
}

static void run_errand(Hand *hand, Errand *errand) {
    if (errand->abandoned)
        return;
    if (hand->reads_store && !hand->reader)
        hand->reader = StoreReader_open(hand->crew->place, &errand->error);
    if (!errand->error)
        errand->work(errand, hand->reader);
}

static void *serve(void *context) {
    Hand *hand = context;
    Crew *crew = hand->crew;
    pthread_mutex_lock(&crew->lock);
    while (!crew->closing || hand->waiting.length > 0) {
        Errand *errand = g_queue_pop_head(&hand->waiting);
        if (!errand) {
            pthread_cond_wait(&hand->posted, &crew->lock);
            continue;
        }
        pthread_mutex_unlock(&crew->lock);
        run_errand(hand, errand);
        pthread_mutex_lock(&crew->lock);
        g_queue_push_tail(&crew->done, errand);
        Crew_ring(crew->wake);
    }
    pthread_mutex_unlock(&crew->lock);
    g_clear_pointer(&hand->reader, StoreReader_close);
    return NULL;
}

void Crew_post(Crew *crew, Lane lane, Errand *errand) {
    Hand *hand = &crew->hands[lane];
    if (errand->awaited && crew->awaited++ == 0)
        crew->awaited_since = g_get_monotonic_time();
    if (!hand->started) // if it cannot be, the next errand tries again
        hand->started = Thread_try_start(&hand->thread, "errands", serve, hand) == 0;
    pthread_mutex_lock(&crew->lock);
    g_queue_push_tail(&hand->waiting, errand);
    pthread_mutex_unlock(&crew->lock);
    pthread_cond_signal(&hand->posted);
}

bool Crew_collect(Crew *crew) {
    pthread_mutex_lock(&crew->lock);
    GQueue done = crew->done;
    g_queue_init(&crew->done);
    pthread_mutex_unlock(&crew->lock);

    bool any_awaited = false;
    for (Errand *errand; (errand = g_queue_pop_head(&done)); free_errand(errand)) {
        any_awaited |= errand->awaited;
        crew->awaited -= errand->awaited;
        if (!errand->abandoned)
            errand->finish(errand);
    }
    return any_awaited;
}

Micros Crew_awaited_since(const Crew *crew) {
    return crew->awaited > 0 ? crew->awaited_since : 0;
}

void Errand_abandon(Errand **errand) {
    if (*errand)
        (*errand)->abandoned = true;
    *errand = NULL;
}
