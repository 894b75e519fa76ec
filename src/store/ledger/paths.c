#include "store/ledger/paths.h"

#include "store/ledger/hops.h"
#include "store/link_list.h"

enum { LOOK_AHEAD = 8, SPREAD_PART = 256 };

// Keeps a sitemap apart from a page at the same URL. Part of the stored format.
#define SITEMAP_SALT UINT64_C(0x9E3779B97F4A7C15)

static uint32_t depth_below(const Ledger *ledger, UrlId page) {
    uint32_t depth = Ledger_node(ledger, page)->depth;
    return depth < DEPTH_MAX ? depth + 1 : depth;
}

static void take_path(Ledger *ledger, UrlId id, Path path) {
    Node *node = UrlTable_edit(&ledger->urls, id);
    node->depth = MIN(path.depth, node->depth) & DEPTH_UNREACHED;
    node->traits = (node->traits | path.traits) & TRAIT_MASK;
}

static void set_referrer(Ledger *ledger, UrlId id, Path path) {
    Db_run(
        ledger->db,
        path.inherited
            ? "UPDATE urls SET referrer = (SELECT referrer FROM urls WHERE id = ?2) WHERE id = ?1"
            : "UPDATE urls SET referrer = ?2 WHERE id = ?1",
        PARAMS(NUMBER(id), NUMBER_IF(path.referrer, path.referrer)));
}

static void revise_record(Ledger *ledger, UrlId id, bool nearer) {
    const Node *node = Ledger_node(ledger, id);
    Db_run(ledger->db,
           "UPDATE results SET depth = ?2, traits = ?3, revision = coalesce(?4, revision)"
           " WHERE id = ?1",
           PARAMS(NUMBER(id), NUMBER(node->depth), NUMBER(node->traits),
                  NUMBER_IF(nearer, ledger->counters.sequence + 1)));
    if (nearer) {
        ledger->counters.sequence++;
        g_array_append_val(ledger->to_spread, id);
    }
}

static void improve(Ledger *ledger, UrlId id, Path path) {
    const Node *node = Ledger_node(ledger, id);
    bool nearer = path.depth < node->depth;
    bool more_work = path.traits & ~(unsigned)node->traits & WORK_TRAITS;
    take_path(ledger, id, path);
    if (nearer)
        set_referrer(ledger, id, path);

    if (node->state == URL_PARKED) {
        Ledger_admit(ledger, id);
    } else if (node->state == URL_COVERED && Ledger_check_id(ledger, node->cover)) {
        path.traits &= WORK_TRAITS;
        Paths_offer(ledger, node->cover, path);
    } else if (node->state == URL_SETTLED && more_work) {
        Ledger_move(ledger, id, URL_QUEUED);
    } else if (node->state == URL_SETTLED && node->recorded) {
        revise_record(ledger, id, nearer);
    }
}

void Paths_offer(Ledger *ledger, UrlId id, Path path) {
    const Node *node = Ledger_node(ledger, id);
    if (path.depth < node->depth || path.traits & ~(unsigned)node->traits)
        improve(ledger, id, path);
}

void Paths_bequeath(Ledger *ledger, UrlId id, UrlId heir) {
    // A covered URL stays unreached, so that it is not fetched if the redirects to it prove false.
    const Node *covered = Ledger_node(ledger, heir);
    if (covered->state == URL_COVERED && Ledger_check_id(ledger, covered->cover))
        heir = covered->cover;
    const Node *node = Ledger_node(ledger, id);
    const Node *other = Ledger_node(ledger, heir);
    bool same_host =
        node->state != URL_COVERED && other->state != URL_COVERED && node->host == other->host;
    unsigned traits = node->traits & (WORK_TRAITS | (same_host ? TRAIT_TRUSTED : 0));
    Paths_offer(ledger, heir, (Path){node->depth, traits, id, true});
}

static void spread_from(Ledger *ledger, const UrlId *ids, size_t count) {
    g_autoptr(Rows) rows = Db_query_each(ledger->db,
                                         "SELECT id, targets, 0 FROM links WHERE id = ?1 UNION ALL"
                                         " SELECT id, NULL, target FROM aliases WHERE id = ?1",
                                         ids, count);
    while (Rows_next(rows)) {
        const Value *cell = rows->cells;
        UrlId page = (UrlId)cell[0].number;
        if (cell[2].number && Ledger_check_id(ledger, cell[2].number))
            Paths_bequeath(ledger, page, (UrlId)cell[2].number);
        Path path = {.depth = depth_below(ledger, page), .referrer = page};
        LinkList links = LinkList_open(cell[1].bytes, cell[1].length);
        while (LinkList_next(&links) && Ledger_check_id(ledger, links.id))
            Paths_offer(ledger, links.id, path);
    }
}

void Paths_spread(Ledger *ledger) {
    while (ledger->to_spread->len > 0) {
        g_autoptr(GArray) level = ledger->to_spread;
        ledger->to_spread = g_array_new(false, false, sizeof(UrlId));
        for (guint at = 0; at < level->len; at += SPREAD_PART)
            spread_from(ledger, &g_array_index(level, UrlId, at),
                        MIN(SPREAD_PART, level->len - at));
    }
}

static UrlId add(Ledger *ledger, uint64_t hash, const char *url, Path path, int64_t position) {
    UrlId id = Ledger_add(ledger, hash, url, path.referrer, position);
    take_path(ledger, id, path);
    Ledger_admit(ledger, id);
    return id;
}

static void give_sitemap(Ledger *ledger, const Found *url) {
    Path path = {.traits = url->traits};
    UrlId id = UrlTable_find(&ledger->urls, url->hash ^ SITEMAP_SALT);
    if (id)
        Paths_offer(ledger, id, path);
    else
        add(ledger, url->hash ^ SITEMAP_SALT, url->url, path, -1);
}

void Paths_give(Ledger *ledger, const Found *url, uint64_t position) {
    if (url->traits & TRAIT_SITEMAP) {
        give_sitemap(ledger, url);
        return;
    }
    Path path = {.traits = url->traits | TRAIT_GIVEN};
    UrlId id = UrlTable_find(&ledger->urls, url->hash);
    if (!id) {
        add(ledger, url->hash, url->url, path, (int64_t)position);
    } else {
        if (Ledger_node(ledger, id)->state == URL_COVERED) // a given URL has its own record
            Hops_uncover(ledger, id, url->url);
        Db_run(
            ledger->db,
            "UPDATE urls SET position = ?2 WHERE id = ?1 AND (position IS NULL OR position > ?2)",
            PARAMS(NUMBER(id), NUMBER(position)));
        Paths_offer(ledger, id, path);
    }
    Ledger_mark_given(ledger, HostTable_for_url(&ledger->hosts, url->url));
}

void Paths_link(Ledger *ledger, UrlId page, const Found *links, size_t count) {
    if (count == 0)
        return;
    g_byte_array_set_size(ledger->link_list, (guint)(count * LINK_MAX_BYTES));
    uint8_t *start = ledger->link_list->data, *end = start;
    Path path = {.depth = depth_below(ledger, page), .referrer = page};
    UrlId previous = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + LOOK_AHEAD < count)
            UrlTable_expect(&ledger->urls, links[i + LOOK_AHEAD].hash);
        path.traits = links[i].traits;
        UrlId id = UrlTable_find(&ledger->urls, links[i].hash);
        if (id)
            Paths_offer(ledger, id, path);
        else
            id = add(ledger, links[i].hash, links[i].url, path, -1);
        end = LinkList_put(end, previous, id);
        previous = id;
    }
    Db_run(ledger->db, "INSERT INTO links VALUES (?1, ?2)",
           PARAMS(NUMBER(page), BLOB(start, (size_t)(end - start))));
}

void Paths_list(Ledger *ledger, UrlId sitemap, const Found *links, size_t count) {
    uint64_t first = UINT64_C(1) << 62 | (uint64_t)sitemap << 30;
    for (size_t i = 0; i < count; i++) {
        Found listed = links[i];
        if (!(listed.traits & TRAIT_SITEMAP))
            listed.traits |= TRAIT_LISTED;
        Paths_give(ledger, &listed, first + i);
    }
}

void Paths_limit_depth(Ledger *ledger, uint32_t depth) {
    uint64_t park_depth = depth < DEPTH_MAX ? depth + 1 : 0;
    if (park_depth == ledger->counters.park_depth)
        return;
    ledger->counters.park_depth = park_depth;
    for (UrlId id = 1; id <= ledger->urls.last; id++) {
        UrlState state = Ledger_node(ledger, id)->state;
        if (state == URL_PARKED || state == URL_QUEUED)
            Ledger_admit(ledger, id);
    }
}
