// Crawls random sites in random order, with redirects, failures, retries, restarts, lost
// connections and a refresh, and holds the store to what a breadth-first search of the site says.
#include "relay.h"
#include "rig.h"

enum { PAGES = 70, MAX_LINKS = 4, FAR = 1000, NOWHERE = -1 };

typedef struct {
    int links[MAX_LINKS], link_count;
    int redirect; // to a page that does not redirect, or NOWHERE
    bool given, broken;
    uint64_t version;
} Page;

typedef struct {
    GRand *random;
    Rig *rig;
    Relay *relay; // to PostgreSQL, or NULL
    Page pages[PAGES];
    unsigned limit;
    unsigned depths[PAGES]; // the model's
} World;

static int roll(World *world, int sides) {
    return g_rand_int_range(world->random, 0, sides);
}

static const char *name_of(int page) {
    return Lab_text("h%d/%d", page % 4, page);
}

static int page_of(const char *url) {
    return (int)g_ascii_strtoll(strrchr(url, '/') + 1, NULL, 10);
}

static void write_page(World *world, Page *page) {
    page->link_count = 1 + roll(world, MAX_LINKS);
    for (int i = 0; i < page->link_count; i++)
        page->links[i] = roll(world, PAGES);
    page->version++;
}

static void build_site(World *world, bool redirects) {
    for (int i = 0; i < PAGES; i++) {
        Page *page = &world->pages[i];
        *page = (Page){.redirect = NOWHERE, .given = i<2, .broken = i> 2 && !roll(world, 9)};
        write_page(world, page);
        if (redirects && i >= PAGES - 12)
            *page = (Page){.redirect = 2 + roll(world, 20)};
    }
}

static bool shorten(World *world, int page, unsigned depth) {
    bool shorter = depth < world->depths[page];
    if (shorter)
        world->depths[page] = depth;
    return shorter;
}

static void search(World *world) {
    for (int i = 0; i < PAGES; i++)
        world->depths[i] = world->pages[i].given ? 0 : FAR;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < PAGES; i++) {
            const Page *page = &world->pages[i];
            if (world->depths[i] > world->limit)
                continue;
            if (page->redirect != NOWHERE)
                changed |= shorten(world, page->redirect, world->depths[i]);
            for (int k = 0; k < page->link_count && !page->broken; k++)
                changed |= shorten(world, page->links[k], world->depths[i] + 1);
        }
    }
}

static void answer(World *world, const char *url) {
    Rig *rig = world->rig;
    const Page *page = &world->pages[page_of(url)];
    Result result = {.record = {.status = 200}};
    if (page->redirect != NOWHERE) {
        const char *hop = name_of(page->redirect);
        if (Rig_hop(rig, url, hop) == HOP_DUPLICATE) {
            Rig_arrive(rig, url, hop, NULL);
            return;
        }
        if (!roll(world, 4)) {
            Store_forget_hops(rig->store, Rig_claim(rig, url)->id);
            return;
        }
        result.record.redirects = Rig_redirects(hop);
        result.record.final_url = Rig_url(hop);
        page = &world->pages[page->redirect];
    }
    const char *links = "";
    result.digest = page->version;
    result.record.etag = Lab_text("%u", (unsigned)page->version);
    result.not_modified = g_strcmp0(Rig_claim(rig, url)->etag, result.record.etag) == 0;
    for (int i = 0; i < page->link_count && !page->broken && !result.not_modified; i++)
        links = Lab_text("%s%s%s", links, i ? " " : "", name_of(page->links[i]));
    if (page->broken) {
        result.record.outcome = OUTCOME_FAILED;
        result.record.reason = REASON_HTTP;
        result.record.status = 404;
    }
    Rig_note(rig, url, links, result);
}

static void cut_connection(World *world, int nth) {
    if (world->relay)
        Relay_cut(world->relay, nth);
}

static void crawl(World *world) {
    Rig *rig = world->rig;
    for (Rig_sync(rig); rig->totals.queued > 0;) {
        g_auto(GStrv) claimed = g_strsplit(Rig_claimed(rig), " ", 0);
        int count = (int)g_strv_length(claimed);
        cut_connection(world, 1 + roll(world, 40));
        if (count > 0)
            answer(world, claimed[roll(world, count)]);
        if (count <= 1 || !roll(world, 3)) {
            Rig_sync(rig);
            assert_int_equal(g_hash_table_size(rig->claims), rig->totals.queued);
        }
        cut_connection(world, 0);
        if (!roll(world, 40))
            Rig_reopen(rig);
    }
}

static bool leads_to(const World *world, int link, int page) {
    int target = world->pages[link].redirect, own = world->pages[page].redirect;
    return link == page || target == page || own == link || (own != NOWHERE && own == target);
}

// The record's referrer is one step nearer, and has a link that leads to it.
static void check_referrer(World *world, const Record *record) {
    assert_int_equal(record->referrer != NULL, record->depth > 0);
    if (!record->referrer)
        return;
    const Record *referrer = Rig_record(world->rig, Rig_written(record->referrer));
    assert_int_equal(referrer->depth + 1, record->depth);
    const Page *page = &world->pages[page_of(referrer->final_url)];
    bool linked = false;
    for (int i = 0; i < page->link_count; i++)
        linked |= leads_to(world, page->links[i], page_of(record->url));
    assert_true(linked);
}

// Each page within the limit has exactly one record, under whichever URL, at its least depth.
static void check(World *world) {
    search(world);
    unsigned copies[PAGES] = {0};
    uint64_t outcomes[OUTCOME_COUNT] = {0};
    const GPtrArray *records = Rig_records(world->rig, (RecordQuery){0}, NULL);
    for (guint i = 0; i < records->len; i++) {
        const Record *record = records->pdata[i];
        int page = page_of(record->final_url);
        outcomes[record->outcome]++;
        if (record->change == CHANGE_GONE && record->outcome == OUTCOME_OK)
            assert_true(world->depths[page] > world->limit);
        if (record->change == CHANGE_GONE && world->depths[page] > world->limit)
            continue;
        copies[page]++;
        assert_int_equal(record->depth, world->depths[page]);
        check_referrer(world, record);
    }
    for (int i = 0; i < PAGES; i++)
        if (world->pages[i].redirect == NOWHERE)
            assert_int_equal(copies[i], world->depths[i] <= world->limit);
    assert_memory_equal(outcomes, world->rig->totals.outcomes, sizeof outcomes);
    assert_int_equal(Rig_records(world->rig, (RecordQuery){.order = ORDER_REVISED}, NULL)->len,
                     records->len);
}

static void refresh(World *world) {
    World before = *world;
    for (int i = 0; i < PAGES; i++)
        if (!roll(world, 4))
            write_page(world, &world->pages[i]);
    Store_begin_refresh(world->rig->store);
    crawl(world);
    Store_end_refresh(world->rig->store);
    Rig_sync(world->rig);
    check(world);
    for (int i = 0; i < PAGES; i++) {
        bool was = before.depths[i] <= world->limit, is = world->depths[i] <= world->limit;
        bool edited = world->pages[i].version != before.pages[i].version && !world->pages[i].broken;
        Change change = !is      ? CHANGE_GONE
                        : !was   ? CHANGE_NEW
                        : edited ? CHANGE_CHANGED
                                 : CHANGE_SAME;
        if (was || is)
            assert_int_equal(Rig_record(world->rig, name_of(i))->change, change);
    }
}

static void simulate(uint32_t seed) {
    World world = {.random = Lab_keep(g_rand_new_with_seed(seed), (GDestroyNotify)g_rand_free)};
    StorePlace place = Rig_place();
    if (StorePlace_is_shared(&place)) {
        world.relay = Relay_start(place.path);
        place.path = Relay_url(world.relay);
    }
    world.rig = Rig_open(place, STORE_CREATE);
    bool redirects = seed % 2;
    build_site(&world, redirects);
    world.limit = 2 + (unsigned)roll(&world, 5);
    Store_limit_depth(world.rig->store, world.limit);
    Rig_give(world.rig, "h0/0 h1/1", PAGE);
    crawl(&world);
    check(&world);

    for (int i = 0; i < PAGES; i++)
        world.pages[i].broken &= roll(&world, 2) == 0;
    Store_retry(world.rig->store, &(FailureFilter){0});
    Store_limit_depth(world.rig->store, ++world.limit);
    crawl(&world);
    check(&world);
    if (!redirects)
        refresh(&world);
    Rig_close(world.rig);
}

TEST(random_crawls_agree_with_the_model) {
    const char *asked = g_getenv("STORE_SEEDS");
    uint32_t seeds = asked                       ? (uint32_t)g_ascii_strtoull(asked, NULL, 10)
                     : g_getenv("STORE_BACKEND") ? 4
                                                 : 20;
    for (uint32_t seed = 1; seed <= seeds; seed++)
        simulate(seed);
}
