#include "store/ledger/results.h"

#include "store/ledger/hops.h"
#include "store/ledger/paths.h"

// Neither database takes a value of a gigabyte.
enum { MAX_PACKED_BODY = 900 << 20 };

// Host 0 holds the sum for all hosts.
static void count_cause(Ledger *ledger, const Tally *tally, HostId host, int step, Micros at) {
    Db_run(ledger->db,
           "INSERT INTO causes VALUES (?1, ?2, ?3, 0, ?5, ?6), (?1, ?2, ?3, ?4, ?5, ?6)"
           " ON CONFLICT (reason, status, cause, host) DO UPDATE SET count = causes.count + ?5,"
           " last_at = CASE WHEN ?6 > causes.last_at THEN ?6 ELSE causes.last_at END",
           PARAMS(NUMBER(tally->reason), NUMBER(tally->status),
                  TEXT(tally->cause ? tally->cause : ""), NUMBER(host), NUMBER(step), NUMBER(at)));
}

// `step` is 1 or -1.
static void count(Ledger *ledger, UrlId id, const Tally *tally, int step, Micros at) {
    Totals *totals = &ledger->counters.totals;
    Host *host = Ledger_host(ledger, id);
    totals->outcomes[tally->outcome] += (uint64_t)step;
    totals->reasons[tally->reason] += (uint64_t)step;
    if (tally->attempted && tally->pass == ledger->counters.pass)
        totals->fetched += (uint64_t)step;
    host->outcomes[tally->outcome] += (uint32_t)step;
    HostTable_changed(&ledger->hosts, host);
    if (tally->outcome == OUTCOME_FAILED)
        count_cause(ledger, tally, host->id, step, at);
}

// The traits that the answer was read with.
static unsigned traits_of(const Ledger *ledger, const Hold *hold) {
    return (Ledger_node(ledger, hold->id)->traits & ~(unsigned)WORK_TRAITS) | hold->traits;
}

static const char *final_url_if_other(const Result *result) {
    const char *url = result->record.final_url;
    return g_strcmp0(url, result->claim->url) == 0 ? NULL : url;
}

static void insert_record(Ledger *ledger, const Hold *hold, const Result *result, Value digest) {
    const Record *record = &result->record;
    uint64_t pass = ledger->counters.pass, sequence = ++ledger->counters.sequence;
    if (hold->earlier)
        Db_run(ledger->db, "DELETE FROM results WHERE id = ?1", PARAMS(NUMBER(hold->id)));
    Db_run(ledger->db,
           "INSERT INTO results VALUES (?1, ?2, NULL, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12,"
           " ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22, ?23, ?24)",
           PARAMS(NUMBER(hold->id), NUMBER(sequence), NUMBER(pass),
                  NUMBER(Earlier_compare(hold->earlier, result, pass)), NUMBER(record->outcome),
                  NUMBER(record->reason), NUMBER(record->status), TEXT(record->cause),
                  NUMBER(Ledger_node(ledger, hold->id)->depth), NUMBER(traits_of(ledger, hold)),
                  NUMBER(record->attempts), NUMBER(record->elapsed), NUMBER(record->fetched_at),
                  NUMBER(record->bytes), digest, NUMBER(record->recipe), TEXT(record->content_type),
                  TEXT(record->etag), TEXT(record->last_modified), TEXT(record->message),
                  TEXT(final_url_if_other(result)), TEXT(record->redirects), TEXT(record->title),
                  TEXT(record->data)));
}

static void renew_record(Ledger *ledger, const Hold *hold, const Result *result) {
    const Record *record = &result->record;
    uint64_t pass = ledger->counters.pass, sequence = ++ledger->counters.sequence;
    Db_run(ledger->db,
           "UPDATE results SET sequence = ?2, revision = NULL, pass = ?3, change = ?4, depth = ?5,"
           " traits = ?6, attempts = ?7, elapsed = ?8, fetched_at = ?9, etag = coalesce(?10, etag),"
           " last_modified = coalesce(?11, last_modified), final_url = ?12, redirects = ?13"
           " WHERE id = ?1",
           PARAMS(NUMBER(hold->id), NUMBER(sequence), NUMBER(pass),
                  NUMBER(Earlier_compare(hold->earlier, result, pass)),
                  NUMBER(Ledger_node(ledger, hold->id)->depth), NUMBER(traits_of(ledger, hold)),
                  NUMBER(record->attempts), NUMBER(record->elapsed), NUMBER(record->fetched_at),
                  TEXT(record->etag), TEXT(record->last_modified), TEXT(final_url_if_other(result)),
                  TEXT(record->redirects)));
}

static void replace_content(Ledger *ledger, const Hold *hold, const Result *result) {
    if (hold->earlier) {
        Db_run(ledger->db, "DELETE FROM bodies WHERE id = ?1", PARAMS(NUMBER(hold->id)));
        Db_run(ledger->db, "DELETE FROM links WHERE id = ?1", PARAMS(NUMBER(hold->id)));
    }
    size_t size = 0;
    const void *body = result->body ? g_bytes_get_data(result->body, &size) : NULL;
    if (body && size <= MAX_PACKED_BODY)
        Db_run(ledger->db, "INSERT INTO bodies VALUES (?1, ?2)",
               PARAMS(NUMBER(hold->id), BLOB(body, size)));
    Paths_link(ledger, hold->id, result->links, result->link_count);
}

static void settle_page(Ledger *ledger, const Hold *hold, const Result *result) {
    const Record *record = &result->record;
    const Earlier *earlier = hold->earlier;
    uint64_t pass = ledger->counters.pass;
    if (earlier && earlier->listed)
        count(ledger, hold->id, &earlier->tally, -1, 0);
    Tally tally = {record->outcome, record->reason,       record->status,
                   record->cause,   record->attempts > 0, pass};
    count(ledger, hold->id, &tally, 1, record->fetched_at);
    UrlTable_edit(&ledger->urls, hold->id)->recorded = true;

    if (earlier && pass > 0 && Record_is_mishap(record)) {
        insert_record(ledger, hold, result, NUMBER_IF(earlier->has_content, earlier->digest));
        g_array_append_val(ledger->to_spread, hold->id);
        return;
    }
    Hops_confirm(ledger, hold, record->redirects);
    bool ok = record->outcome == OUTCOME_OK;
    if (result->not_modified && ok && earlier && earlier->tally.outcome == OUTCOME_OK) {
        renew_record(ledger, hold, result);
        g_array_append_val(ledger->to_spread, hold->id);
    } else {
        insert_record(ledger, hold, result, NUMBER_IF(ok, result->digest));
        replace_content(ledger, hold, result);
    }
}

static void settle_sitemap(Ledger *ledger, UrlId id, const Result *result) {
    const Record *record = &result->record;
    Db_run(ledger->db, "DELETE FROM failed_sitemaps WHERE id = ?1", PARAMS(NUMBER(id)));
    if (record->outcome != OUTCOME_OK)
        Db_run(ledger->db, "INSERT INTO failed_sitemaps VALUES (?1, ?2, ?3, ?4, ?5)",
               PARAMS(NUMBER(id), NUMBER(record->reason), NUMBER(record->status),
                      TEXT(record->cause), TEXT(record->message)));
    Paths_list(ledger, id, result->links, result->link_count);
}

// A claim that was handed on goes back to its own host, which its record counts for.
static void come_home(Ledger *ledger, const Hold *hold) {
    if (!hold->home)
        return;
    Ledger_rehost(ledger, hold->id, HostTable_get(&ledger->hosts, hold->home));
    Db_run(ledger->db, "UPDATE urls SET begun = NULL WHERE id = ?1", PARAMS(NUMBER(hold->id)));
}

void Results_settle(Ledger *ledger, UrlId id, const Result *result) {
    Hold *hold = Claims_find(ledger, id);
    if (!hold)
        return;
    come_home(ledger, hold);
    if (hold->traits & TRAIT_SITEMAP)
        settle_sitemap(ledger, id, result);
    else
        settle_page(ledger, hold, result);
    bool more_work = Ledger_node(ledger, id)->traits & ~hold->traits & WORK_TRAITS;
    Claims_end(ledger, hold, more_work ? URL_QUEUED : URL_SETTLED);
}

void Results_drop(Ledger *ledger, UrlId id) {
    Hold *hold = Claims_find(ledger, id);
    if (!hold)
        return;
    Hops_confirm(ledger, hold, NULL);
    Claims_end(ledger, hold, URL_DROPPED);
}

// A NULL digest says that the URL never had content, and stays.
void Results_revise(Ledger *ledger, UrlId id, uint64_t sequence, const char *data, uint64_t recipe,
                    uint64_t digest) {
    uint64_t revision = ++ledger->counters.sequence;
    Db_run(ledger->db,
           "UPDATE results SET data = ?3, recipe = ?4, revision = ?5, digest = digest * 0 + ?6"
           " WHERE id = ?1 AND sequence = ?2",
           PARAMS(NUMBER(id), NUMBER(sequence), TEXT(data), NUMBER(recipe), NUMBER(revision),
                  NUMBER(digest)));
}

void Results_withdraw(Ledger *ledger, UrlId id, const Earlier *earlier) {
    count(ledger, id, &earlier->tally, -1, 0);
    Db_run(ledger->db, "UPDATE results SET sequence = NULL, revision = NULL WHERE id = ?1",
           PARAMS(NUMBER(id)));
}
