// The store in a SQLite file or in memory. It is the only writer, so a transaction stays open from
// one sync to the next until a durable one commits it, or it has grown large.
#include "store/backend.h"

#include "store/sqlite/checkpointer.h"
#include "store/sqlite/connection.h"
#include "store/sqlite/file.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Store store;
    bool writing; // a transaction is open
    // Only for a file.
    char *path;
    int lock;
    Checkpointer *checkpointer;
} SqliteStore;

// The process's latest crawl in memory, while its store is open.
static struct {
    pthread_mutex_t lock;
    Db *db;
} memory = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool is_memory(const StorePlace *place) {
    return g_str_equal(place->path, ":memory:");
}

static bool exists(const StorePlace *place) {
    struct stat status;
    return !is_memory(place) && lstat(place->path, &status) == 0;
}

static Store *new_store(SqliteStore fields, Db *db) {
    SqliteStore *self = g_memdup2(&fields, sizeof fields);
    Ledger_init(&self->store.ledger, db, NULL);
    return &self->store;
}

static void close_store(Store *store, bool discard) {
    SqliteStore *self = (SqliteStore *)store;
    Db *db = store->ledger.db;
    Ledger_clear(&store->ledger);
    if (self->path) {
        Checkpointer_free(self->checkpointer);
        CrawlFile_close_writer(db);
        if (discard)
            unlink(self->path);
        CrawlFile_unlock(self->lock);
    } else {
        pthread_mutex_lock(&memory.lock);
        if (memory.db == db)
            memory.db = NULL;
        pthread_mutex_unlock(&memory.lock);
        Db_close(db);
    }
    g_free(self->path);
    g_free(self);
}

static bool refuse_memory(GError **error) {
    return Error_set(error, ERROR_USAGE, "a crawl in :memory: is only there for its own process");
}

static Store *open_memory(StoreMode mode, GError **error) {
    if (mode != STORE_CREATE) {
        refuse_memory(error);
        return NULL;
    }
    Db *db = CrawlFile_open_memory();
    pthread_mutex_lock(&memory.lock);
    memory.db = db;
    pthread_mutex_unlock(&memory.lock);
    return new_store((SqliteStore){0}, db);
}

static Store *open_store(const StorePlace *place, StoreMode mode, GError **error) {
    if (is_memory(place))
        return open_memory(mode, error);
    bool existed = exists(place);
    int lock = CrawlFile_lock(place->path, mode, error);
    if (lock < 0)
        return NULL;
    Db *db = CrawlFile_open_writer(place, mode);
    if (!Db_check(db, error)) {
        Db_close(db);
        if (!existed)
            unlink(place->path);
        CrawlFile_unlock(lock);
        return NULL;
    }
    Store *store = new_store((SqliteStore){.path = g_strdup(place->path),
                                           .lock = lock,
                                           .checkpointer = Checkpointer_new(Sqlite_handle(db))},
                             db);
    Ledger_load(&store->ledger, 0);
    if (Db_check(db, error))
        return store;
    close_store(store, false);
    return NULL;
}

// Then it has begun to write the log, and the sooner it commits, the sooner that can be copied.
static bool has_outgrown_cache(Db *db) {
    int spilled = 0, unused;
    sqlite3_db_status(Sqlite_handle(db), SQLITE_DBSTATUS_CACHE_SPILL, &spilled, &unused, true);
    return spilled > 0;
}

static StoreNews *write_batch(SqliteStore *self, bool durable, GError **error) {
    Ledger *ledger = &self->store.ledger;
    Db *db = ledger->db;
    if (!self->writing) {
        Db_run(db, "BEGIN IMMEDIATE", NO_PARAMS);
        if (g_error_matches(db->fault, CRAWLTOP_ERROR, ERROR_AWAY)) {
            Db_take_fault(db, error);
            return NULL;
        }
        self->writing = true;
    }
    StoreNews *news = StoreNews_new();
    Batch_apply(&self->store.batch, ledger, news);
    StoreNews_complete(news, ledger);
    if (has_outgrown_cache(db) || durable) {
        Ledger_save(ledger);
        Db_run(db, "COMMIT", NO_PARAMS);
        self->writing = db->fault != NULL;
    }
    if (!db->fault)
        return news;
    db->fault->code = ERROR_FAILURE; // the ledger is ahead of the file, and no wait mends that
    Db_check(db, error);
    StoreNews_discard(news);
    return NULL;
}

static StoreNews *sync_store(Store *store, bool durable, GError **error) {
    Sqlite_lock(store->ledger.db);
    StoreNews *news = write_batch((SqliteStore *)store, durable, error);
    Sqlite_unlock(store->ledger.db);
    if (news)
        Batch_release(&store->batch, store->batch.calls->len);
    return news;
}

static Db *connect_reader(const StorePlace *place, GError **error) {
    if (!is_memory(place))
        return CrawlFile_open_reader(place->path, error);
    pthread_mutex_lock(&memory.lock);
    Db *db = memory.db ? Sqlite_share(memory.db) : NULL;
    pthread_mutex_unlock(&memory.lock);
    if (!db)
        refuse_memory(error);
    return db;
}

const Backend SQLITE_BACKEND = {
    .exists = exists,
    .open = open_store,
    .sync = sync_store,
    .close = close_store,
    .connect = connect_reader,
    .drop_bodies = "DELETE FROM bodies; PRAGMA incremental_vacuum",
};
