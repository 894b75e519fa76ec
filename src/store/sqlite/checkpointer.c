#include "store/sqlite/checkpointer.h"

#include "base/thread.h"
#include "store/sqlite/connection.h"

// Lengths of the log, in pages.
enum { WORTH_COPYING = 128, WORTH_RESTARTING = 2048 };

struct Checkpointer {
    sqlite3 *writer;
    Db *db; // the thread's connection, once it runs
    pthread_t thread;
    int asked_at; // the log's length at the last request

    pthread_mutex_t lock; // for what follows
    pthread_cond_t changed;
    bool wanted, stopping;
    int length, copied; // of the log, at the last commit and the last copy

    pthread_mutex_t copying;
};

static bool has_uncopied_pages(Checkpointer *checkpointer) {
    pthread_mutex_lock(&checkpointer->lock);
    bool any = checkpointer->length > checkpointer->copied;
    pthread_mutex_unlock(&checkpointer->lock);
    return any;
}

// A log that is wholly copied is left alone: the writer may be starting it over, and before SQLite
// 3.51.3 a checkpoint that begins just then corrupts the file.
// A failure loses nothing: the log keeps the pages, and the writer's own commits report a full
// disk.
static void copy_log(Checkpointer *checkpointer, sqlite3 *handle) {
    pthread_mutex_lock(&checkpointer->copying);
    int copied;
    if (has_uncopied_pages(checkpointer) &&
        sqlite3_wal_checkpoint_v2(handle, "main", SQLITE_CHECKPOINT_PASSIVE, NULL, &copied) ==
            SQLITE_OK) {
        pthread_mutex_lock(&checkpointer->lock);
        checkpointer->copied = copied;
        pthread_mutex_unlock(&checkpointer->lock);
    }
    pthread_mutex_unlock(&checkpointer->copying);
}

static bool await_request(Checkpointer *checkpointer) {
    pthread_mutex_lock(&checkpointer->lock);
    while (!checkpointer->wanted && !checkpointer->stopping)
        pthread_cond_wait(&checkpointer->changed, &checkpointer->lock);
    checkpointer->wanted = false;
    bool stopping = checkpointer->stopping;
    pthread_mutex_unlock(&checkpointer->lock);
    return !stopping;
}

static void *work(void *data) {
    Checkpointer *checkpointer = data;
    // The query makes the connection open the log.
    Db_script(checkpointer->db, "PRAGMA synchronous = NORMAL; SELECT 1 FROM counters");
    while (await_request(checkpointer))
        copy_log(checkpointer, Sqlite_handle(checkpointer->db));
    return NULL;
}

static void raise_flag(Checkpointer *checkpointer, bool *flag) {
    pthread_mutex_lock(&checkpointer->lock);
    *flag = true;
    pthread_cond_signal(&checkpointer->changed);
    pthread_mutex_unlock(&checkpointer->lock);
}

static void request(Checkpointer *checkpointer) {
    if (!checkpointer->db) {
        const char *file = sqlite3_db_filename(checkpointer->writer, "main");
        checkpointer->db = Sqlite_open(file, SQLITE_OPEN_READWRITE, file);
        if (checkpointer->db->fault ||
            Thread_try_start(&checkpointer->thread, "checkpoints", work, checkpointer) != 0)
            Db_close(g_steal_pointer(&checkpointer->db));
    }
    raise_flag(checkpointer, &checkpointer->wanted);
}

static void note_length(Checkpointer *checkpointer, int pages) {
    pthread_mutex_lock(&checkpointer->lock);
    if (pages <= checkpointer->length) // it has started over
        checkpointer->copied = checkpointer->asked_at = 0;
    checkpointer->length = pages;
    pthread_mutex_unlock(&checkpointer->lock);
}

// The log starts over only if all of it has been copied when a transaction begins, which a busy
// writer never lets the thread achieve. So the writer copies the last part itself.
static int committed(void *data, sqlite3 *writer, G_GNUC_UNUSED const char *schema, int pages) {
    Checkpointer *checkpointer = data;
    note_length(checkpointer, pages);
    if (pages >= WORTH_RESTARTING) {
        copy_log(checkpointer, writer);
    } else if (pages - checkpointer->asked_at >= WORTH_COPYING) {
        checkpointer->asked_at = pages;
        request(checkpointer);
    }
    return SQLITE_OK;
}

Checkpointer *Checkpointer_new(sqlite3 *writer) {
    Checkpointer *checkpointer = g_new(Checkpointer, 1);
    *checkpointer = (Checkpointer){
        .writer = writer,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .copying = PTHREAD_MUTEX_INITIALIZER,
    };
    sqlite3_wal_hook(writer, committed, checkpointer);
    return checkpointer;
}

void Checkpointer_free(Checkpointer *checkpointer) {
    sqlite3_wal_hook(checkpointer->writer, NULL, NULL);
    if (checkpointer->db) {
        raise_flag(checkpointer, &checkpointer->stopping);
        pthread_join(checkpointer->thread, NULL);
        Db_close(checkpointer->db);
    }
    g_free(checkpointer);
}
