// Measures the store by itself. Build the target store_scale, and give it a place for a new crawl:
//
//     store_scale pages CRAWL COUNT HOSTS   give, claim and settle small pages, then read them
//     store_scale links CRAWL COUNT HOSTS   grow to COUNT known URLs by links, then reopen
//     store_scale bodies CRAWL COUNT FILE   store FILE as the body of COUNT pages
#include "base/hash.h"
#include "store/body.h"
#include "store/reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { WINDOW = 256, NEW_LINKS = 50, KNOWN_LINKS = 150, URL_ROOM = 80 };
#define COMMIT_GAP (250 * MILLISECOND)

typedef struct {
    StorePlace place;
    Store *store;
    uint64_t count, hosts;
    uint64_t known, settled;
    bool linking;
    GBytes *body;
    uint64_t last_host, asked;
    Micros committed_at, longest_sync;
} Bench;

typedef struct {
    Result result;
    Found links[NEW_LINKS + KNOWN_LINKS];
    char urls[NEW_LINKS][URL_ROOM];
} Page;

static void must(bool done, const GError *error) {
    if (!done) {
        fprintf(stderr, "store_scale: %s\n", error->message);
        exit(1);
    }
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

// Prints the cost since the last lap.
static void lap(const char *what, uint64_t count) {
    static double last_cpu, last_wall;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    double cpu = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    double wall = (double)g_get_monotonic_time() / 1e6;
    if (what)
        printf("%-24s %9.3f s wall %9.3f s CPU %12.2f us CPU each %6ld MB peak\n", what,
               wall - last_wall, cpu - last_cpu, (cpu - last_cpu) * 1e6 / (double)count,
               usage.ru_maxrss / 1024);
    last_cpu = cpu;
    last_wall = wall;
}

static Found url_number(const Bench *bench, uint64_t number, char *room) {
    int length = snprintf(room, URL_ROOM, "https://shop%u.example.com/catalogue/item-%u.html",
                          (unsigned)(number % bench->hosts), (unsigned)number);
    return (Found){Hash_bytes(room, (size_t)length), room, TRAIT_FOLLOW | TRAIT_EXTRACT};
}

static void release(Result *result) {
    g_free((void *)result->claim);
    g_free(result);
}

// Known links are drawn from a sample of all that has been linked, which saves formatting them.
static void add_links(Bench *bench, Page *page) {
    static uint64_t sample[1 << 16], drawn;
    for (size_t i = 0; i < NEW_LINKS; i++) {
        page->links[i] = url_number(bench, bench->known++, page->urls[i]);
        sample[page->links[i].hash % MIN(bench->known, G_N_ELEMENTS(sample))] = page->links[i].hash;
    }
    for (size_t i = NEW_LINKS; i < G_N_ELEMENTS(page->links); i++) {
        uint64_t hash = sample[drawn++ % G_N_ELEMENTS(sample)];
        page->links[i] = page->links[0];
        page->links[i].hash = hash ? hash : page->links[0].hash;
    }
    page->result.links = page->links;
    page->result.link_count = G_N_ELEMENTS(page->links);
}

static void settle(Bench *bench, const Claim *claim) {
    Result *result = g_malloc(bench->linking ? sizeof(Page) : sizeof(Result));
    bool fails = ++bench->settled % 100 == 0;
    *result = (Result){
        .claim = claim,
        .record = {.outcome = fails ? OUTCOME_FAILED : OUTCOME_OK,
                   .reason = fails ? REASON_HTTP : REASON_NONE,
                   .status = fails ? 404 : 200,
                   .content_type = "text/html; charset=utf-8",
                   .bytes = 1234,
                   .elapsed = 41234,
                   .attempts = 1,
                   .fetched_at = g_get_real_time(),
                   .title = "A brass desk lamp",
                   .data = "{\"names\":[\"first\",\"second\",\"third\"]}",
                   .etag = "\"63b2f1c0-4d2\"",
                   .last_modified = "Mon, 02 Jan 2023 15:01:20 GMT"},
        .body = bench->body,
        .digest = claim->id,
        .release = release,
    };
    if (bench->linking)
        add_links(bench, (Page *)result);

    Store_settle(bench->store, result);
}

// One round of the engine's keeper. Returns how many URLs are queued.
static uint64_t keep(Bench *bench) {
    Micros began = g_get_monotonic_time();
    bool durable = began - bench->committed_at > COMMIT_GAP;
    GError *error = NULL;
    StoreNews *news = Store_sync(bench->store, durable, &error);
    must(news, error);
    bench->longest_sync = MAX(bench->longest_sync, g_get_monotonic_time() - began);
    if (durable)
        bench->committed_at = g_get_monotonic_time();
    for (guint i = 0; i < news->hosts->len; i++)
        bench->last_host = MAX(bench->last_host, g_array_index(news->hosts, HostNews, i).id);
    for (size_t i = 0; i < WINDOW && bench->last_host > 0; i++) // the hosts take turns
        Store_want(bench->store, (HostId)(bench->asked++ % bench->last_host + 1), 1);
    for (guint i = 0; i < news->claims->len; i++)
        settle(bench, news->claims->pdata[i]);
    uint64_t queued = news->totals.queued;
    StoreNews_free(news);
    return queued;
}

static void give(Bench *bench, uint64_t count) {
    char room[URL_ROOM];
    for (; count > 0; count--, bench->known++) {
        Found url = url_number(bench, bench->known, room);
        Store_give(bench->store, &url, bench->known);
    }
}

static void open_store(Bench *bench, StoreMode mode) {
    GError *error = NULL;
    bench->store = Store_open(&bench->place, mode, &error);
    must(bench->store, error);
    lap("open", 1);
}

static void close_store(Bench *bench) {
    GError *error = NULL;
    bool closed = Store_close(bench->store, &error);
    must(closed, error);
    lap("close", 1);
    printf("longest sync %.1f ms\n", (double)bench->longest_sync / 1e3);
}

static void count_record(G_GNUC_UNUSED const Record *record, G_GNUC_UNUSED const void *body,
                         G_GNUC_UNUSED size_t length, void *count) {
    ++*(uint64_t *)count;
}

static void ignore_cause(G_GNUC_UNUSED const CauseGroup *group, G_GNUC_UNUSED void *context) {
}

static void ignore_host(G_GNUC_UNUSED const HostNews *host, G_GNUC_UNUSED void *context) {
}

static void time_query(StoreReader *reader, const char *what, RecordQuery query, uint64_t most) {
    uint64_t count = 0;
    for (RecordCursor cursor = {0}; !cursor.at_end && count < most;) {
        GError *error = NULL;
        bool read = StoreReader_records(reader, &query, &cursor, MIN(most, 1024), count_record,
                                        &count, &error);
        must(read, error);
    }
    lap(what, MAX(count, 1));
}

static void time_reading(const Bench *bench) {
    GError *error = NULL;
    g_autoptr(StoreReader) reader = StoreReader_open(&bench->place, &error);
    must(reader, error);
    char room[URL_ROOM];
    time_query(reader, "read in file order", (RecordQuery){0}, UINT64_MAX);
    time_query(reader, "read as revised", (RecordQuery){.order = ORDER_REVISED}, UINT64_MAX);
    time_query(reader, "search in vain", (RecordQuery){.containing = "absent"}, 1);
    time_query(reader, "newest 50 failures",
               (RecordQuery){.order = ORDER_NEWEST, .outcomes = 1 << OUTCOME_FAILED}, 50);
    time_query(reader, "one URL",
               (RecordQuery){.failure.url = url_number(bench, bench->settled - 1, room).url}, 1);
    StoreReader_causes(reader, ignore_cause, NULL, NULL);
    lap("causes", 1);
    StoreReader_hosts(reader, NULL, 50, ignore_host, NULL, NULL);
    lap("hosts", 1);
    g_autoptr(GHashTable) linked_from = StoreReader_linked_from(reader, NULL);
    lap("linked from", 1);
}

static void run_pages(Bench *bench) {
    do
        give(bench, MIN(WINDOW, bench->count - bench->known));
    while (keep(bench) > 0 || bench->known < bench->count);
    lap("give, claim and settle", bench->count);
    close_store(bench);
}

static void run_links(Bench *bench) {
    bench->linking = true;
    give(bench, 1);
    for (uint64_t tenth = 1; tenth <= 10; tenth++) {
        uint64_t before = bench->known;
        while (bench->known < bench->count / 10 * tenth)
            keep(bench);
        lap("a tenth of the URLs", MAX(bench->known - before, 1));
    }
    close_store(bench);
    open_store(bench, STORE_EXISTING);
    close_store(bench);
}

static GBytes *pack_file(const char *path) {
    g_autofree char *text = NULL;
    size_t length;
    GError *error = NULL;
    bool read = g_file_get_contents(path, &text, &length, &error);
    must(read, error);
    g_autoptr(BodyCodec) codec = BodyCodec_new();
    return BodyCodec_pack(codec, text, length);
}

int main(int count, char **words) {
    if (count != 5) {
        fputs("usage: store_scale pages|links|bodies CRAWL COUNT HOSTS|FILE\n", stderr);
        return 2;
    }
    static const char SMALL[200];
    bool bodies = g_str_equal(words[1], "bodies");
    Bench bench = {
        .place = {.path = words[2]},
        .count = strtoull(words[3], NULL, 10),
        .hosts = bodies ? 1 : MAX(strtoull(words[4], NULL, 10), 1),
        .body = bodies ? pack_file(words[4]) : g_bytes_new_static(SMALL, sizeof SMALL),

    };

    lap(NULL, 0);
    open_store(&bench, STORE_CREATE);
    if (g_str_equal(words[1], "links"))
        run_links(&bench);
    else
        run_pages(&bench);
    if (!bodies)
        time_reading(&bench);
    g_bytes_unref(bench.body);

    return 0;
}
