// The store in PostgreSQL. Each sync that has anything to do is one turn (worker.h): a transaction
// of about three round trips.
#include "store/backend.h"

#include "store/ledger/rewind.h"
#include "store/postgres/connection.h"
#include "store/postgres/tables.h"
#include "store/postgres/worker.h"

#define IDLE_GAP (100 * MILLISECOND) // between turns with nothing to write
#define LEAST_GAP (2 * MILLISECOND)
#define MOST_GAP (50 * MILLISECOND)

// How much of the news has been committed.
typedef struct {
    guint hops, facts, commands;
} NewsLengths;

typedef struct {
    Store store;
    Worker worker;
    bool made_schema;
    uint64_t facts_heard; // up to this turn
    Micros turn_ended, turn_took;

    StoreNews *news; // kept across failed turns
    NewsLengths committed;

    // A turn that changed the ledger and then failed. Its commit may have arrived even so.
    struct {
        uint64_t turn; // 0 if there is none
        guint calls;
        Mark mark;
    } doubt;
    bool must_reload;
} PostgresStore;

static void try_lease(Ledger *ledger, Host *host) {
    PostgresStore *self = (PostgresStore *)((char *)ledger - offsetof(PostgresStore, store.ledger));
    Worker_try_lease(&self->worker, host);
}

static bool exists(const StorePlace *place) {
    Db *db = Postgres_open(place);
    bool found = Tables_exist(db);
    Db_close(db);
    return found;
}

static Db *connect_reader(const StorePlace *place, GError **error) {
    Db *db = Postgres_open(place);
    Tables_check(db);
    if (Db_check(db, error))
        return db;
    Db_close(db);
    return NULL;
}

static void free_store(PostgresStore *self) {
    StoreNews_discard(self->news);
    Worker_clear(&self->worker);
    Db_close(self->store.ledger.db);
    Ledger_clear(&self->store.ledger);
    g_free(self);
}

// From a snapshot, and not in a turn: the others need not wait for it.
static void load_whole(Ledger *ledger) {
    Postgres_begin_snapshot(ledger->db);
    Ledger_load(ledger, 0);
    Db_run(ledger->db, "COMMIT", NO_PARAMS);
}

static Store *open_store(const StorePlace *place, StoreMode mode, GError **error) {
    PostgresStore *self = g_new0(PostgresStore, 1);
    Ledger *ledger = &self->store.ledger;
    Ledger_init(ledger, Postgres_open(place), try_lease);
    if (mode == STORE_CREATE)
        self->made_schema = Tables_create(ledger->db, place);
    else
        Tables_check(ledger->db);
    load_whole(ledger);
    self->facts_heard = ledger->counters.turn;
    Worker_init(&self->worker, ledger);
    if (Db_check(ledger->db, error))
        return &self->store;
    free_store(self);
    return NULL;
}

// If the server is away, the leases run out by themselves.
static void close_store(Store *store, bool discard) {
    PostgresStore *self = (PostgresStore *)store;
    if (self->turn_ended)
        Worker_leave(&self->worker);
    if (discard)
        Tables_drop(store->ledger.db, self->made_schema);
    free_store(self);
}

static void keep_turn(PostgresStore *self) {
    const StoreNews *news = self->news;
    self->committed = (NewsLengths){news->hops->len, news->facts->len, news->commands->len};
    self->facts_heard = self->doubt.turn;
    self->doubt.turn = 0;
    Batch_release(&self->store.batch, self->doubt.calls);
    g_ptr_array_set_size(self->store.ledger.ended, 0);
}

static void cut_news(PostgresStore *self) {
    g_array_set_size(self->news->hops, self->committed.hops);
    g_array_set_size(self->news->facts, self->committed.facts);
    g_ptr_array_set_size(self->news->commands, (gint)self->committed.commands);
}

// Having the turn proves that the old transaction has ended, one way or the other.
static void settle_doubt(PostgresStore *self) {
    Db *db = self->store.ledger.db;
    Worker_await_turn(&self->worker);
    uint64_t last_turn = Worker_last_turn(&self->worker);
    Db_run(db, "COMMIT", NO_PARAMS);
    if (db->fault)
        return;
    if (last_turn == self->doubt.turn) {
        keep_turn(self);
    } else {
        self->doubt.turn = 0;
        self->must_reload = true;
    }
}

static void reload(PostgresStore *self) {
    Ledger *ledger = &self->store.ledger;
    Rewind_forget(ledger, self->doubt.mark);
    load_whole(ledger);
    Worker_reload_leases(&self->worker);
    if (ledger->db->fault)
        return;
    if (ledger->urls.last < self->doubt.mark.last_url)
        Db_fail(ledger->db, ERROR_FAILURE, "%s has lost commits", ledger->db->name);
    else
        Rewind_reclaim(ledger);
    self->must_reload = false;
}

static const char *keep_text(StoreNews *news, const Value *cell) {
    return cell->null ? NULL : g_string_chunk_insert(news->strings, cell->bytes);
}

// One round trip. Returns the other workers' shares.
static GArray *catch_up(PostgresStore *self) {
    Ledger *ledger = &self->store.ledger;
    StoreNews *news = self->news;
    uint64_t seen = ledger->counters.turn;
    Worker_await_turn(&self->worker);
    Rows *roll = Worker_call_roll(&self->worker);
    g_autoptr(Rows) facts =
        Db_query(ledger->db, "SELECT key, value FROM facts WHERE turn > ?1 ORDER BY turn",
                 PARAMS(NUMBER(self->facts_heard)));
    g_autoptr(Rows) commands =
        Db_query(ledger->db,
                 "WITH taken AS (DELETE FROM commands WHERE worker = ?1 RETURNING id, command)"
                 " SELECT command FROM taken ORDER BY id",
                 PARAMS(NUMBER(self->worker.id)));
    Ledger_load(ledger, seen + 1);
    if (ledger->counters.turn < seen)
        Db_fail(ledger->db, ERROR_FAILURE, "%s has lost commits", ledger->db->name);
    while (Rows_next(facts)) {
        Fact fact = {keep_text(news, &facts->cells[0]), keep_text(news, &facts->cells[1])};
        g_array_append_val(news->facts, fact);
    }
    while (Rows_next(commands))
        g_ptr_array_add(news->commands, (char *)keep_text(news, &commands->cells[0]));
    return Worker_check_in(&self->worker, roll);
}

static void take_turn(PostgresStore *self) {
    Store *store = &self->store;
    Ledger *ledger = &store->ledger;
    Micros began = g_get_monotonic_time();
    g_autoptr(GArray) peers = catch_up(self);
    if (ledger->db->fault)
        return;
    self->doubt.turn = ++ledger->counters.turn;
    self->doubt.calls = store->batch.calls->len;
    self->doubt.mark = Rewind_mark(ledger);
    g_array_set_size(ledger->granted, 0);

    Batch_apply(&store->batch, ledger, self->news);
    Worker_balance(&self->worker, peers);
    StoreNews_complete(self->news, ledger);
    Ledger_save(ledger);
    Micros renewing = g_get_monotonic_time();
    Worker_renew(&self->worker, store->snapshot);
    Db_run(ledger->db, "COMMIT", NO_PARAMS);
    Postgres_wait(ledger->db);
    if (ledger->db->fault) {
        Rewind_news(ledger, self->news);
        return;
    }
    keep_turn(self);
    g_clear_pointer(&store->snapshot, g_free);
    self->worker.renewed_at = renewing;
    self->turn_ended = g_get_monotonic_time();
    self->turn_took = self->turn_ended - began;
}

// A turn costs much the same however little it carries, so a busy worker leaves a gap, in which
// calls gather and others have their turns. False if there is no need for a turn yet.
static bool await_gap(const PostgresStore *self) {
    const Store *store = &self->store;
    Micros since = g_get_monotonic_time() - self->turn_ended;
    if (store->batch.calls->len == 0 && store->ledger.hosts.lists[HOSTS_READY]->len == 0)
        return since >= IDLE_GAP;
    Micros gap = CLAMP(2 * self->turn_took, LEAST_GAP, MOST_GAP);
    if (since < gap)
        g_usleep((gulong)(gap - since));
    return true;
}

static bool write_batch(PostgresStore *self, GError **error) {
    Db *db = self->store.ledger.db;
    if (!db->fault && Postgres_reconnect(db))
        Worker_unblock(&self->worker);
    if (self->doubt.turn)
        settle_doubt(self);
    if (!self->doubt.turn)
        cut_news(self);
    if (self->must_reload)
        reload(self);
    if (!db->fault)
        take_turn(self);
    Postgres_wait(db);
    return g_error_matches(db->fault, CRAWLTOP_ERROR, ERROR_AWAY) ? Db_take_fault(db, error)
                                                                  : Db_check(db, error);
}

static StoreNews *sync_store(Store *store, bool durable, GError **error) {
    PostgresStore *self = (PostgresStore *)store;
    bool recovering = self->news != NULL;
    if (!recovering)
        self->news = StoreNews_new();
    if ((durable || recovering || await_gap(self)) && !write_batch(self, error))
        return NULL;
    self->news->totals = store->ledger.counters.totals;
    self->news->leased_until = Worker_leased_until(&self->worker);
    self->committed = (NewsLengths){0};
    self->worker.lost_hosts = false;
    return g_steal_pointer(&self->news);
}

const Backend POSTGRES_BACKEND = {
    .exists = exists,
    .open = open_store,
    .sync = sync_store,
    .close = close_store,
    .connect = connect_reader,
    .drop_bodies = "TRUNCATE bodies",
};
