#include "store/ledger/sweeps.h"

#include "base/hash.h"
#include "store/ledger/hops.h"
#include "store/ledger/results.h"
#include "store/schema.h"

// Tables are read this many ids at a time, so that no driver holds one whole.
enum { PART = 16384 };

#define SQL_FAILURE_FILTER                                                                         \
    " (?1 = 0 OR r.reason = ?1) AND (?2 = 0 OR r.status = ?2)"                                     \
    " AND (?3 IS NULL OR coalesce(r.cause, '') = ?3)"

static bool is_settled(Ledger *ledger, int64_t id) {
    return Ledger_check_id(ledger, id) && Ledger_node(ledger, (UrlId)id)->state == URL_SETTLED;
}

static void retry_pages(Ledger *ledger, const FailureFilter *filter, uint64_t first,
                        uint64_t last) {
    g_autoptr(Rows) rows = Db_query(
        ledger->db,
        "SELECT " EARLIER_COLUMNS " FROM results r WHERE r.id BETWEEN ?4 AND ?5"
        " AND " SQL_FAILED " AND r.sequence IS NOT NULL AND" SQL_FAILURE_FILTER " ORDER BY r.id",
        PARAMS(NUMBER(filter->reason), NUMBER(filter->status), TEXT(filter->cause), NUMBER(first),
               NUMBER(last)));
    while (Rows_next(rows)) {
        if (!is_settled(ledger, rows->cells[0].number))
            continue;
        UrlId id = (UrlId)rows->cells[0].number;
        g_autofree Earlier *earlier = Earlier_new(rows);
        Results_withdraw(ledger, id, earlier);
        Ledger_move(ledger, id, URL_QUEUED);
    }
}

static void retry_sitemaps(Ledger *ledger, const FailureFilter *filter) {
    g_autoptr(Rows) rows = Db_query(
        ledger->db,
        "DELETE FROM failed_sitemaps AS r WHERE (?4 IS NULL OR ?4 = (SELECT url FROM urls u"
        " WHERE u.id = r.id)) AND" SQL_FAILURE_FILTER " RETURNING id",
        PARAMS(NUMBER(filter->reason), NUMBER(filter->status), TEXT(filter->cause),
               TEXT(filter->url)));
    while (Rows_next(rows))
        if (is_settled(ledger, rows->cells[0].number))
            Ledger_move(ledger, (UrlId)rows->cells[0].number, URL_QUEUED);
}

void Sweep_retry(Ledger *ledger, const FailureFilter *filter) {
    if (filter->url) {
        UrlId id = UrlTable_find(&ledger->urls, Hash_bytes(filter->url, strlen(filter->url)));
        retry_pages(ledger, filter, id, id);
    } else {
        for (uint64_t first = 1; first <= ledger->urls.last; first += PART)
            retry_pages(ledger, filter, first, first + PART - 1);
    }
    retry_sitemaps(ledger, filter);
}

static bool is_waiting(const Node *node) {
    return node->state == URL_QUEUED || node->state == URL_PARKED;
}

// True if one of them covered other URLs, which may now be waiting.
static bool drop_part(Ledger *ledger, const GRegex *pattern, uint64_t first) {
    bool released = false;
    g_autoptr(Rows) rows =
        Db_query(ledger->db, "SELECT id, url FROM urls WHERE id BETWEEN ?1 AND ?2",
                 PARAMS(NUMBER(first), NUMBER(first + PART - 1)));
    while (Rows_next(rows) && Ledger_check_id(ledger, rows->cells[0].number)) {
        UrlId id = (UrlId)rows->cells[0].number;
        const Node *node = Ledger_node(ledger, id);
        if (!is_waiting(node) || !g_regex_match(pattern, rows->cells[1].bytes, 0, NULL))
            continue;
        Ledger_move(ledger, id, URL_DROPPED);
        Hops_release(ledger, id);
        released |= node->covering;
    }
    return released;
}

void Sweep_drop_matching(Ledger *ledger, const GRegex *pattern) {
    for (bool again = true; again;) {
        again = false;
        for (uint64_t first = 1; first <= ledger->urls.last; first += PART)
            again |= drop_part(ledger, pattern, first);
    }
}

void Sweep_requeue_all(Ledger *ledger) {
    for (uint64_t first = 1; first <= ledger->urls.last; first += PART) {
        // The pages themselves are wanted, so no refresh may take a 304 for them.
        g_autoptr(Rows) rows =
            Db_query(ledger->db,
                     "UPDATE results SET etag = NULL, last_modified = NULL"
                     " WHERE id BETWEEN ?1 AND ?2 AND outcome = ?3 RETURNING id",
                     PARAMS(NUMBER(first), NUMBER(first + PART - 1), NUMBER(OUTCOME_OK)));
        while (Rows_next(rows))
            if (is_settled(ledger, rows->cells[0].number))
                Ledger_move(ledger, (UrlId)rows->cells[0].number, URL_QUEUED);
    }
}

// A pass forgets every path, so that what it does not reach again stays parked.
void Sweep_begin_refresh(Ledger *ledger) {
    Counters *counters = &ledger->counters;
    if (counters->refreshing)
        return;
    counters->refreshing = 1;
    counters->pass++;
    counters->totals.fetched = 0;
    for (UrlId id = 1; id <= ledger->urls.last; id++) {
        Node *node = UrlTable_edit(&ledger->urls, id);
        if (node->state == URL_DROPPED || node->state == URL_CLAIMED)
            continue;
        if (!(node->traits & (TRAIT_GIVEN | TRAIT_SITEMAP)))
            node->depth = DEPTH_UNREACHED;
        if (node->state != URL_COVERED)
            Ledger_admit(ledger, id);
    }
}

void Sweep_end_refresh(Ledger *ledger) {
    Counters *counters = &ledger->counters;
    if (!counters->refreshing || counters->totals.queued > 0)
        return;
    counters->refreshing = 0;
    for (UrlId id = 1; id <= ledger->urls.last; id++) {
        const Node *node = Ledger_node(ledger, id);
        if (node->state != URL_PARKED || !node->recorded)
            continue;
        counters->sequence++;
        Db_run(ledger->db,
               "UPDATE results SET change = ?2, revision = ?3 WHERE id = ?1 AND change <> ?2",
               PARAMS(NUMBER(id), NUMBER(CHANGE_GONE), NUMBER(counters->sequence)));
    }
}
