#include "store/postgres/worker.h"

#include "store/ledger/claims.h"
#include "store/postgres/connection.h"

#include <unistd.h>

#define SQL_LEASE "interval '10 seconds'"
#define USABLE_LEASE (7 * SECOND) // the rest is for requests in flight
#define STALL (2 * SECOND)
#define GRACE (3 * SECOND)
// A host rests before its next worker starts on it. One that is yielded has sat out its limits.
#define SQL_REST "interval '1 second'"
#define SQL_SHORT_REST "interval '200 milliseconds'"
#define TAKING_PAUSE (2 * SECOND)

// The turn is an advisory lock on this number and the oid of the crawl's `counters`.
#define SQL_TURN_CLASS "1668445036"

// A host that will be done within this time, or has fewer URLs, is done before another worker
// could start on it.
#define MOVING_TIME (2 * SECOND)
enum { WORTH_MOVING = 4 };

void Worker_init(Worker *worker, Ledger *ledger) {
    *worker = (Worker){
        .ledger = ledger,
        .id = Db_number(ledger->db, "SELECT nextval('worker_ids')", NO_PARAMS),
        .name = g_strdup_printf("%s:%d", g_get_host_name(), (int)getpid()),
    };
}

void Worker_clear(Worker *worker) {
    g_free(worker->name);
}

void Worker_await_turn(const Worker *worker) {
    Db *db = worker->ledger->db;
    Db_run(db, "BEGIN", NO_PARAMS);
    Db_run(db, "SELECT pg_advisory_xact_lock(" SQL_TURN_CLASS ", 'counters'::regclass::oid::int)",
           NO_PARAMS);
}

// No time-out of the server's covers a client that froze in the middle of sending or receiving.
void Worker_unblock(const Worker *worker) {
    Db_run(worker->ledger->db,
           "SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)"
           " WHERE locktype = 'advisory' AND granted AND datname = current_database()"
           " AND classid = " SQL_TURN_CLASS " AND objid = 'counters'::regclass"
           " AND usename = current_user AND wait_event_type = 'Client'"
           " AND state_change < clock_timestamp() - " SQL_LEASE,
           NO_PARAMS);
}

uint64_t Worker_last_turn(const Worker *worker) {
    return (uint64_t)Db_number(worker->ledger->db, "SELECT turn FROM workers WHERE id = ?1",
                               PARAMS(NUMBER(worker->id)));
}

static void strike_off(Db *db, int64_t id) {
    Db_run(db, "DELETE FROM workers WHERE id = ?1", PARAMS(NUMBER(id)));
    Db_run(db, "DELETE FROM commands WHERE worker = ?1", PARAMS(NUMBER(id)));
    Db_run(db,
           "UPDATE hosts SET worker = NULL, free_at = CASE WHEN EXISTS (SELECT FROM workers)"
           " THEN clock_timestamp() + " SQL_REST " ELSE free_at END WHERE worker = ?1",
           PARAMS(NUMBER(id)));
}

void Worker_leave(Worker *worker) {
    Db *db = worker->ledger->db;
    Worker_await_turn(worker);
    strike_off(db, worker->id);
    Db_run(db, "COMMIT", NO_PARAMS);
    Postgres_wait(db);
}

Rows *Worker_call_roll(Worker *worker) {
    return Db_query(worker->ledger->db,
                    "SELECT id, busy_hosts, expires < clock_timestamp() FROM workers", NO_PARAMS);
}

static void lose_all(Worker *worker) {
    const GPtrArray *hosts = worker->ledger->hosts.by_id;
    for (guint i = 0; i < hosts->len; i++)
        if (((Host *)hosts->pdata[i])->lease != HOST_NOT_OURS)
            Claims_set_lease(worker->ledger, hosts->pdata[i], HOST_NOT_OURS);
    worker->lost_hosts = worker->renewed_at > 0;
}

GArray *Worker_check_in(Worker *worker, Rows *roll) {
    // What held this worker up, such as a restart or a long turn, may have held the others up too.
    // Stall upon stall earns them no more time.
    Micros now = g_get_monotonic_time(), before = worker->checked_in_at;
    if (before && now - before > STALL && worker->evicts_from <= before)
        worker->evicts_from = now + GRACE;
    worker->checked_in_at = now;
    GArray *peers = g_array_new(false, false, sizeof(uint32_t));
    bool enrolled = false;
    while (Rows_next(roll)) {
        uint32_t busy_hosts = (uint32_t)roll->cells[1].number;
        if (roll->cells[0].number == worker->id)
            enrolled = true;
        else if (roll->cells[2].number && now >= worker->evicts_from)
            strike_off(worker->ledger->db, roll->cells[0].number);
        else
            g_array_append_val(peers, busy_hosts);
    }
    Rows_free(roll);
    if (!enrolled && !worker->ledger->db->fault)
        lose_all(worker);
    return peers;
}

#define SQL_TAKE(condition)                                                                        \
    "UPDATE hosts SET worker = ?1 WHERE id = ANY (ARRAY (SELECT id FROM hosts"                     \
    " WHERE worker IS NULL AND free_at < clock_timestamp() AND " condition                         \
    " FOR UPDATE SKIP LOCKED)) RETURNING id"

static void take(Worker *worker, const char *sql, uint32_t parameter) {
    Ledger *ledger = worker->ledger;
    if (worker->lost_hosts)
        return;
    Claims_end_void(ledger);
    HostTable_save(&ledger->hosts, ledger->db, ledger->counters.turn);
    g_autoptr(Rows) rows = Db_query(ledger->db, sql, PARAMS(NUMBER(worker->id), NUMBER(parameter)));
    while (Rows_next(rows)) {
        Host *host = HostTable_get(&ledger->hosts, (HostId)rows->cells[0].number);
        if (host)
            Claims_set_lease(ledger, host, HOST_OURS);
    }
}

void Worker_try_lease(Worker *worker, Host *host) {
    // One that was yielded in this turn is still this worker's in the database, so is not taken.
    take(worker, SQL_TAKE("id = ?2"), host->id);
}

static void release_yielded(Worker *worker) {
    g_autoptr(GPtrArray) hosts = HostTable_take(&worker->ledger->hosts, HOSTS_YIELDED);
    for (guint i = 0; i < hosts->len; i++) {
        Db_run(worker->ledger->db,
               "UPDATE hosts SET worker = NULL, free_at = clock_timestamp() + " SQL_SHORT_REST
               " WHERE id = ?1",
               PARAMS(NUMBER(((Host *)hosts->pdata[i])->id)));
        worker->takes_from = g_get_monotonic_time() + TAKING_PAUSE;
    }
}

static void measure_pace(Worker *worker) {
    const Ledger *ledger = worker->ledger;
    double passed = (double)(g_get_monotonic_time() - worker->renewed_at) / MOVING_TIME;
    worker->lately_stored = worker->lately_stored * MAX(1 - passed, 0) +
                            (double)(ledger->counters.sequence - ledger->stored.sequence);
}

static void offer_hosts(Worker *worker, int64_t count) {
    const HostTable *hosts = &worker->ledger->hosts;
    double least_queued = MAX(WORTH_MOVING, worker->lately_stored / MAX(hosts->busy_ours, 1));
    for (HostId id = hosts->by_id->len; id > 0 && count > 0; id--) {
        Host *host = HostTable_get(hosts, id);
        if (host->lease == HOST_OURS && host->queued >= least_queued) {
            Claims_set_lease(worker->ledger, host, HOST_WANTED);
            count--;
        }
    }
}

void Worker_balance(Worker *worker, const GArray *peers) {
    release_yielded(worker);
    measure_pace(worker);
    const HostTable *hosts = &worker->ledger->hosts;
    int64_t busy = hosts->busy, ours = hosts->busy_ours, workers = (int64_t)peers->len + 1;
    int64_t least = busy / workers, most = (busy + workers - 1) / workers;
    int64_t loose = busy - ours; // free, or on their way from one worker to another
    int64_t lacking = 0;
    for (guint i = 0; i < peers->len; i++) {
        int64_t theirs = g_array_index(peers, uint32_t, i);
        loose -= theirs;
        lacking += MAX(least - theirs, 0);
    }
    if (ours < most && g_get_monotonic_time() >= worker->takes_from)
        take(worker, SQL_TAKE("queued > 0 ORDER BY id LIMIT ?2"), (uint32_t)(most - ours));
    else
        offer_hosts(worker, MIN(ours - least, lacking - MAX(loose, 0)));
}

void Worker_renew(const Worker *worker, const char *snapshot) {
    const Ledger *ledger = worker->ledger;
    Db_run(ledger->db,
           "INSERT INTO workers VALUES (?1, ?2, clock_timestamp() + " SQL_LEASE ", ?3, ?4, ?5)"
           " ON CONFLICT (id) DO UPDATE SET expires = excluded.expires, turn = ?3,"
           " busy_hosts = ?4, snapshot = coalesce(?5, workers.snapshot)",
           PARAMS(NUMBER(worker->id), TEXT(worker->name), NUMBER(ledger->counters.turn),
                  NUMBER(ledger->hosts.busy_ours), TEXT(snapshot)));
}

void Worker_reload_leases(Worker *worker) {
    Ledger *ledger = worker->ledger;
    g_autoptr(GHashTable) leased = g_hash_table_new(NULL, NULL);
    g_autoptr(Rows) rows =
        Db_query(ledger->db, "SELECT id FROM hosts WHERE worker = ?1", PARAMS(NUMBER(worker->id)));
    while (Rows_next(rows))
        g_hash_table_add(leased, GUINT_TO_POINTER(rows->cells[0].number));
    for (HostId id = 1; !ledger->db->fault && id <= ledger->hosts.by_id->len; id++) {
        Host *host = HostTable_get(&ledger->hosts, id);
        bool ours = g_hash_table_contains(leased, GUINT_TO_POINTER(id));
        if (ours && host->lease == HOST_NOT_OURS) // its yield is to be made again
            Claims_set_lease(ledger, host, HOST_WANTED);
        else if (!ours && host->lease != HOST_NOT_OURS)
            Claims_set_lease(ledger, host, HOST_NOT_OURS);
    }
}

Micros Worker_leased_until(const Worker *worker) {
    return worker->renewed_at + USABLE_LEASE;
}
