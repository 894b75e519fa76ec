#include "store/sqlite/connection.h"

#include "store/schema.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

enum { BUSY_WAIT_MS = 5000 };

typedef struct {
    Db db;
    sqlite3 *handle;
    GHashTable *statements; // by the address of their text
    pthread_mutex_t turn;
    gatomicrefcount references;
    bool in_memory;
    bool had_fault; // before a reader's turn, and so not the reader's to clear
} Connection;

typedef struct {
    Rows rows;
    sqlite3_stmt *statement; // NULL after the last row
    const uint32_t *ids;     // those still to be asked for
    size_t ids_left;
} Answer;

static struct {
    pthread_mutex_t lock;
    unsigned connections;
    GSList *descriptors; // to close when there are none
} process = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void count_connections(int step) {
    pthread_mutex_lock(&process.lock);
    process.connections += (unsigned)step;
    while (process.connections == 0 && process.descriptors) {
        close(GPOINTER_TO_INT(process.descriptors->data));
        process.descriptors = g_slist_delete_link(process.descriptors, process.descriptors);
    }
    pthread_mutex_unlock(&process.lock);
}

void Sqlite_close_when_safe(int descriptor) {
    pthread_mutex_lock(&process.lock);
    process.descriptors = g_slist_prepend(process.descriptors, GINT_TO_POINTER(descriptor));
    pthread_mutex_unlock(&process.lock);
    count_connections(0);
}

static void fail(Connection *connection) {
    int last_errno = errno; // SQLite does not keep that of a failed commit
    Db *db = &connection->db;
    int code = sqlite3_errcode(connection->handle);
    bool no_room = last_errno == ENOSPC || last_errno == EDQUOT || last_errno == EFBIG;
    if (code == SQLITE_FULL || (code == SQLITE_IOERR && no_room))
        Db_fail(db, ERROR_FAILURE, "cannot write %s: the disk is full (%s)", db->name,
                g_strerror(no_room ? last_errno : ENOSPC));
    else if (code == SQLITE_NOTADB)
        Schema_refuse_stranger(db);
    else if (code == SQLITE_CORRUPT)
        Db_damaged(db);
    else if (code == SQLITE_BUSY)
        Db_fail(db, ERROR_AWAY, "%s is locked by another program", db->name);
    else
        Db_fail(db,
                code == SQLITE_CANTOPEN || code == SQLITE_READONLY ? ERROR_USAGE : ERROR_FAILURE,
                "cannot use %s: %s", db->name, sqlite3_errmsg(connection->handle));
}

static void script(Db *db, const char *sql) {
    Connection *connection = (Connection *)db;
    if (!db->fault && sqlite3_exec(connection->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
        fail(connection);
}

static int bind(sqlite3_stmt *statement, int number, const Value *value) {
    if (value->null)
        return sqlite3_bind_null(statement, number);
    if (value->kind == VALUE_NUMBER)
        return sqlite3_bind_int64(statement, number, value->number);
    if (value->kind == VALUE_BLOB)
        return sqlite3_bind_blob64(statement, number, value->bytes, value->length, SQLITE_STATIC);
    return sqlite3_bind_text64(statement, number, value->bytes, value->length, SQLITE_STATIC,
                               SQLITE_UTF8);
}

// NULL after a fault.
static sqlite3_stmt *prepare(Connection *connection, const char *sql, Params params) {
    if (connection->db.fault)
        return NULL;
    int status = SQLITE_OK;
    sqlite3_stmt *statement = g_hash_table_lookup(connection->statements, sql);
    if (!statement) {
        status = sqlite3_prepare_v3(connection->handle, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                    &statement, NULL);
        g_hash_table_insert(connection->statements, (void *)sql, statement);
    }
    // A query that is put together from parts may not use its last parameters.
    size_t used = statement ? (size_t)sqlite3_bind_parameter_count(statement) : 0;
    for (size_t i = 0; i < params.count && i < used && status == SQLITE_OK; i++)
        status = bind(statement, (int)i + 1, &params.values[i]);
    if (status == SQLITE_OK)
        return statement;
    fail(connection);
    return NULL;
}

// SQLite may use what is bound for as long as it is bound.
static void release(sqlite3_stmt *statement) {
    if (statement) {
        sqlite3_reset(statement);
        sqlite3_clear_bindings(statement);
    }
}

static void run(Db *db, const char *sql, Params params) {
    sqlite3_stmt *statement = prepare((Connection *)db, sql, params);
    if (statement && sqlite3_step(statement) != SQLITE_DONE)
        fail((Connection *)db);
    release(statement);
}

static Rows *query(Db *db, const char *sql, Params params) {
    Answer *answer = g_new0(Answer, 1);
    answer->rows.db = db;
    answer->statement = prepare((Connection *)db, sql, params);
    return &answer->rows;
}

static Rows *query_each(Db *db, const char *sql, const uint32_t *ids, size_t count) {
    Answer *answer = g_new0(Answer, 1);
    answer->rows.db = db;
    if (count > 0) {
        answer->statement = prepare((Connection *)db, sql, PARAMS(NUMBER(ids[0])));
        answer->ids = ids + 1;
        answer->ids_left = count - 1;
    }
    return &answer->rows;
}

static Value read_cell(sqlite3_value *value) {
    int type = sqlite3_value_type(value);
    if (type == SQLITE_NULL)
        return (Value){.null = true};
    if (type == SQLITE_INTEGER)
        return NUMBER(sqlite3_value_int64(value));
    const void *bytes = type == SQLITE_BLOB ? sqlite3_value_blob(value) : sqlite3_value_text(value);
    return BLOB(bytes, (size_t)sqlite3_value_bytes(value));
}

static bool next(Rows *rows) {
    Answer *answer = (Answer *)rows;
    sqlite3_stmt *statement = answer->statement;
    if (!statement || rows->db->fault)
        return false;
    int status = sqlite3_step(statement);
    for (; status == SQLITE_DONE && answer->ids_left > 0; answer->ids_left--) {
        sqlite3_reset(statement);
        sqlite3_bind_int64(statement, 1, *answer->ids++);
        status = sqlite3_step(statement);
    }
    if (status != SQLITE_ROW) {
        if (status != SQLITE_DONE)
            fail((Connection *)rows->db);
        release(g_steal_pointer(&answer->statement));
        return false;
    }
    for (int i = 0, count = sqlite3_column_count(statement); i < count; i++)
        rows->cells[i] = read_cell(sqlite3_column_value(statement, i));
    return true;
}

static void free_rows(Rows *rows) {
    release(((Answer *)rows)->statement);
    g_free(rows);
}

static void begin_reading(Db *db) {
    Connection *connection = (Connection *)db;
    Sqlite_lock(db);
    connection->had_fault = db->fault != NULL;
    if (!connection->in_memory)
        run(db, "BEGIN", NO_PARAMS);
}

static bool end_reading(Db *db, GError **error) {
    Connection *connection = (Connection *)db;
    bool sound = connection->had_fault ? Db_check(db, error) : Db_take_fault(db, error);
    if (!connection->in_memory && !sqlite3_get_autocommit(connection->handle))
        run(db, "ROLLBACK", NO_PARAMS);
    Sqlite_unlock(db);
    return sound;
}

static void close_connection(Db *db) {
    Connection *connection = (Connection *)db;
    if (!g_atomic_ref_count_dec(&connection->references))
        return;
    Sqlite_lock(db);
    g_hash_table_unref(connection->statements);
    sqlite3_close(connection->handle);
    g_clear_error(&db->fault);
    Sqlite_unlock(db);
    count_connections(-1);
    pthread_mutex_destroy(&connection->turn);
    g_free(db->name);
    g_free(connection);
}

static void finalize(void *statement) {
    sqlite3_finalize(statement);
}

static void configure_library(void) {
    // Only in this mode may a column's value be read directly, which is faster.
    sqlite3_config(SQLITE_CONFIG_MULTITHREAD);
    // Counting its memory would take a global lock for each allocation.
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

Db *Sqlite_open(const char *file, int flags, const char *name) {
    static const DbDriver DRIVER = {script,    run,           query,       query_each,      next,
                                    free_rows, begin_reading, end_reading, close_connection};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure_library);
    Connection *connection = g_new(Connection, 1);
    *connection = (Connection){
        .db = {.driver = &DRIVER, .name = g_strdup(name)},
        .statements = g_hash_table_new_full(NULL, NULL, NULL, finalize),
        .turn = PTHREAD_MUTEX_INITIALIZER,
        .in_memory = flags & SQLITE_OPEN_MEMORY,
    };
    g_atomic_ref_count_init(&connection->references);
    count_connections(1);
    if (sqlite3_open_v2(file, &connection->handle, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        fail(connection);
    else
        sqlite3_busy_timeout(connection->handle, BUSY_WAIT_MS);
    return &connection->db;
}

sqlite3 *Sqlite_handle(Db *db) {
    return ((Connection *)db)->handle;
}

Db *Sqlite_share(Db *db) {
    g_atomic_ref_count_inc(&((Connection *)db)->references);
    return db;
}

void Sqlite_lock(Db *db) {
    pthread_mutex_lock(&((Connection *)db)->turn);
}

void Sqlite_unlock(Db *db) {
    pthread_mutex_unlock(&((Connection *)db)->turn);
}
