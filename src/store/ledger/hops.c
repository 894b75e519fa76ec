#include "store/ledger/hops.h"

#include "base/hash.h"
#include "store/ledger/paths.h"

// Longer chains of duplicates are not looked into: the claim goes on by itself.
enum { MAX_CHAIN = 64 };

static void put_alias(Ledger *ledger, UrlId id, UrlId target) {
    Db_run(ledger->db, "INSERT INTO aliases VALUES (?1, ?2)", PARAMS(NUMBER(id), NUMBER(target)));
}

static void remove_alias(Ledger *ledger, UrlId id) {
    Db_run(ledger->db, "DELETE FROM aliases WHERE id = ?1", PARAMS(NUMBER(id)));
}

static void stop_forwarding(Ledger *ledger, UrlId id) {
    if (!Ledger_node(ledger, id)->forwards)
        return;
    UrlTable_edit(&ledger->urls, id)->forwards = false;
    remove_alias(ledger, id);
}

static void cover(Ledger *ledger, Hold *hold, UrlId id, const char *url) {
    Ledger_move(ledger, id, URL_COVERED);
    Node *node = UrlTable_edit(&ledger->urls, id);
    node->cover = hold->id;
    UrlTable_edit(&ledger->urls, hold->id)->covering = true;
    put_alias(ledger, id, hold->id);
    Hold_add_cover(hold, id, url, true);
    Paths_offer(ledger, hold->id, (Path){DEPTH_UNREACHED, node->traits & WORK_TRAITS, 0, false});
}

void Hops_uncover(Ledger *ledger, UrlId id, const char *url) {
    remove_alias(ledger, id);
    Ledger_rehost(ledger, id, HostTable_for_url(&ledger->hosts, url));
    Ledger_admit(ledger, id);

    // Those already recorded as its duplicates count on it. Others bequeath when they settle.
    g_autoptr(GArray) duplicates = g_array_new(false, false, sizeof(UrlId));
    Rows *rows =
        Db_query(ledger->db, "SELECT id FROM aliases WHERE target = ?1", PARAMS(NUMBER(id)));
    while (Rows_next(rows) && Ledger_check_id(ledger, rows->cells[0].number))
        g_array_append_vals(duplicates, &(UrlId){(UrlId)rows->cells[0].number}, 1);
    Rows_free(rows);
    for (guint i = 0; i < duplicates->len; i++) {
        UrlId duplicate = g_array_index(duplicates, UrlId, i);
        if (Ledger_node(ledger, duplicate)->state == URL_SETTLED)
            Paths_bequeath(ledger, duplicate, id);
    }
}

static void uncover_from(Ledger *ledger, UrlId owner, UrlId id, const char *url) {
    const Node *node = Ledger_node(ledger, id);
    if (node->state == URL_COVERED && node->cover == owner)
        Hops_uncover(ledger, id, url);
}

// Whether `id` leads to a page that some other claim has fetched or will fetch.
static bool is_anothers(Ledger *ledger, UrlId claimed, UrlId id) {
    for (int step = 0; step < MAX_CHAIN && id != claimed; step++) {
        const Node *node = Ledger_node(ledger, id);
        if (node->state == URL_DROPPED)
            return false;
        if (node->state != URL_COVERED && !node->forwards)
            return true;
        int64_t next = node->state == URL_COVERED
                           ? node->cover
                           : Db_number(ledger->db, "SELECT target FROM aliases WHERE id = ?1",
                                       PARAMS(NUMBER(id)));
        if (!Ledger_check_id(ledger, next))
            return false;
        id = (UrlId)next;
    }
    return false;
}

// False if the claim is a duplicate.
static bool take_url(Ledger *ledger, Hold *hold, const char *url) {
    uint64_t hash = Hash_bytes(url, strlen(url));
    UrlId id = UrlTable_find(&ledger->urls, hash);
    if (!id)
        id = Ledger_add(ledger, hash, url, 0, -1);
    const Node *node = Ledger_node(ledger, id);
    if (node->state == URL_PARKED && !node->recorded && !node->covering && !node->forwards) {
        cover(ledger, hold, id, url);
        return true;
    }
    if (Ledger_node(ledger, hold->id)->traits & TRAIT_GIVEN || !is_anothers(ledger, hold->id, id))
        return true;
    hold->heir = id;
    UrlTable_edit(&ledger->urls, hold->id)->forwards = true;
    put_alias(ledger, hold->id, id);
    Paths_bequeath(ledger, hold->id, id);
    return false;
}

static void hand_on(Ledger *ledger, Hold *hold, const Host *host, const char *redirects) {
    UrlId id = hold->id;
    Claims_end(ledger, hold, URL_PARKED);
    Ledger_rehost(ledger, id, host);
    Ledger_move(ledger, id, URL_QUEUED);
    Db_run(ledger->db, "UPDATE urls SET begun = ?2 WHERE id = ?1",
           PARAMS(NUMBER(id), TEXT(redirects)));
}

static char *last_url(const char *redirects) {
    const char *space = strrchr(redirects, ' ');
    const char *url = space ? space + 1 : redirects;
    return g_strndup(url, strcspn(url, "\n"));
}

HopNews Hops_follow(Ledger *ledger, UrlId id, const char *redirects) {
    Hold *hold = Claims_find(ledger, id);
    if (!hold)
        return (HopNews){.answer = HOP_HANDED_ON};
    g_autofree char *url = last_url(redirects);
    unsigned traits = Ledger_node(ledger, id)->traits;
    hold->heir = 0;
    stop_forwarding(ledger, id);
    if (!(traits & TRAIT_SITEMAP) && !take_url(ledger, hold, url))
        return (HopNews){.answer = HOP_DUPLICATE};

    Host *host = HostTable_for_url(&ledger->hosts, url);
    if ((traits & (TRAIT_GIVEN | TRAIT_SITEMAP)) == TRAIT_GIVEN)
        Ledger_mark_given(ledger, host);
    if (host->lease == HOST_NOT_OURS)
        ledger->try_lease(ledger, host);
    if (host->lease != HOST_OURS && host->id != hold->host) {
        hand_on(ledger, hold, host, redirects);
        return (HopNews){.answer = HOP_HANDED_ON};
    }
    hold->visiting = host->id;
    HostTable_list(&ledger->hosts, host, HOSTS_UNTOLD);
    return (HopNews){.answer = HOP_GO, .host = host->id};
}

// Covers from an earlier pass or process stay until the claim settles, so that a retry does not
// change which of two URLs has the page.
void Hops_forget(Ledger *ledger, UrlId id) {
    Hold *hold = Claims_find(ledger, id);
    if (!hold)
        return;
    if (hold->heir)
        stop_forwarding(ledger, id);
    hold->heir = 0;
    hold->visiting = 0;
    for (guint i = 0; hold->covers && i < hold->covers->len; i++) {
        const Cover *each = &g_array_index(hold->covers, Cover, i);
        if (each->fresh)
            uncover_from(ledger, id, each->id, each->url);
    }
}

void Hops_confirm(Ledger *ledger, const Hold *hold, const char *redirects) {
    if (hold->heir && redirects)
        Paths_bequeath(ledger, hold->id, hold->heir); // its path may have improved since the hop
    else
        stop_forwarding(ledger, hold->id);
    for (guint i = 0; hold->covers && i < hold->covers->len; i++) {
        const Cover *each = &g_array_index(hold->covers, Cover, i);
        g_autofree char *line_end = g_strconcat(" ", each->url, "\n", NULL);
        if (!redirects || !strstr(redirects, line_end))
            uncover_from(ledger, hold->id, each->id, each->url);
    }
}

void Hops_release(Ledger *ledger, UrlId id) {
    if (!Ledger_node(ledger, id)->covering)
        return;
    g_autoptr(Rows) rows = Db_query(ledger->db, SQL_ALIASES_OF, PARAMS(NUMBER(id)));
    while (Rows_next(rows))
        if (Ledger_check_id(ledger, rows->cells[1].number) && rows->cells[2].bytes)
            uncover_from(ledger, id, (UrlId)rows->cells[1].number, rows->cells[2].bytes);
}
