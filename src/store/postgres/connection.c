#include "store/postgres/connection.h"

#include "store/postgres/session.h"

#include <poll.h>

enum { MAX_AWAITED = 2048, MAX_PARAMS = 32 };

typedef struct {
    Rows rows;
    GPtrArray *results; // PGresult
    guint awaited;      // statements whose results have yet to come
    guint result;       // the one being read
    int row;
} Answer;

typedef struct {
    Db db;
    StorePlace place;
    PostgresLink link;      // closed once lost
    GHashTable *statements; // the name of each prepared statement, by the address of its text
    GPtrArray *awaited;     // for each command in the pipeline, its Answer or NULL
} Connection;

static void take_fault(Connection *connection, GError *why) {
    Db_fail(&connection->db, (ErrorCode)why->code, "%s: %s", connection->db.name, why->message);
    g_error_free(why);
}

static void fail(Connection *connection, const PGresult *result) {
    GError *why = NULL;
    PostgresLink_fail(&connection->link, result, &why);
    take_fault(connection, why);
}

// NULL after a command's last, and after a fault.
static PGresult *next_result(Connection *connection) {
    GError *why = NULL;
    if (!connection->db.fault && !PostgresLink_await(&connection->link, &why))
        take_fault(connection, why);
    return connection->db.fault ? NULL : PQgetResult(connection->link.connection);
}

static void take_results(Connection *connection, Answer *answer) {
    for (PGresult *result; (result = next_result(connection));) {
        ExecStatusType status = PQresultStatus(result);
        if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK)
            fail(connection, result);
        if (answer)
            g_ptr_array_add(answer->results, result);
        else
            PQclear(result);
    }
    if (answer)
        answer->awaited--;
}

void Postgres_wait(Db *db) {
    Connection *connection = (Connection *)db;
    GPtrArray *awaited = connection->awaited;
    if (awaited->len > 0) {
        if (!db->fault && !PQpipelineSync(connection->link.connection))
            fail(connection, NULL);
        for (guint i = 0; i < awaited->len; i++)
            take_results(connection, awaited->pdata[i]);
        g_ptr_array_set_size(awaited, 0);
        PGresult *end = next_result(connection);
        if (!db->fault && PQresultStatus(end) != PGRES_PIPELINE_SYNC)
            fail(connection, end);
        PQclear(end);
    }
    if (db->fault)
        PostgresLink_close(&connection->link);
}

static void expect(Connection *connection, bool sent, Answer *answer) {
    if (!sent)
        fail(connection, NULL);
    g_ptr_array_add(connection->awaited, answer);
    if (answer)
        answer->awaited++;
}

static const char *prepare(Connection *connection, const char *sql, Params params) {
    char *name = g_hash_table_lookup(connection->statements, sql);
    if (name)
        return name;
    name = g_strdup_printf("s%u", g_hash_table_size(connection->statements));
    g_hash_table_insert(connection->statements, (void *)sql, name);
    // int8, text and bytea, as PostgreSQL's catalogue numbers them.
    static const Oid TYPES[] = {[VALUE_NUMBER] = 20, [VALUE_TEXT] = 25, [VALUE_BLOB] = 17};
    Oid types[MAX_PARAMS];
    for (size_t i = 0; i < params.count; i++)
        types[i] = TYPES[params.values[i].kind];
    g_autofree char *text = g_strdelimit(g_strdup(sql), "?", '$');
    expect(connection,
           PQsendPrepare(connection->link.connection, name, text, (int)params.count, types), NULL);
    return name;
}

static void send_statement(Connection *connection, const char *sql, Params params, Answer *answer) {
    if (connection->db.fault)
        return;
    const char *values[MAX_PARAMS];
    int lengths[MAX_PARAMS], binary[MAX_PARAMS];
    int64_t numbers[MAX_PARAMS];
    for (size_t i = 0; i < params.count; i++) {
        const Value *value = &params.values[i];
        bool is_number = value->kind == VALUE_NUMBER;
        numbers[i] = GINT64_TO_BE(value->number);
        values[i] = value->null ? NULL : is_number ? (const char *)&numbers[i] : value->bytes;
        lengths[i] = (int)(is_number ? sizeof(int64_t) : value->length);
        binary[i] = true;
    }
    const char *name = prepare(connection, sql, params);
    expect(connection,
           PQsendQueryPrepared(connection->link.connection, name, (int)params.count, values,
                               lengths, binary, true),
           answer);
    if (connection->awaited->len >= MAX_AWAITED)
        Postgres_wait(&connection->db);
}

// A pipeline takes only one statement at a time.
static void script(Db *db, const char *sql) {
    Connection *connection = (Connection *)db;
    Postgres_wait(db);
    if (db->fault)
        return;
    GError *why = NULL;
    if (!PQexitPipelineMode(connection->link.connection))
        fail(connection, NULL);
    else if (PostgresLink_run(&connection->link, sql, NULL, &why) < 0)
        take_fault(connection, why);
    if (!db->fault && !PQenterPipelineMode(connection->link.connection))
        fail(connection, NULL);
}

static void run(Db *db, const char *sql, Params params) {
    send_statement((Connection *)db, sql, params, NULL);
}

static Answer *new_answer(Db *db) {
    Answer *answer = g_new0(Answer, 1);
    answer->rows.db = db;
    answer->results = g_ptr_array_new_with_free_func((GDestroyNotify)PQclear);
    return answer;
}

static Rows *query(Db *db, const char *sql, Params params) {
    Answer *answer = new_answer(db);
    send_statement((Connection *)db, sql, params, answer);
    return &answer->rows;
}

static Rows *query_each(Db *db, const char *sql, const uint32_t *ids, size_t count) {
    Answer *answer = new_answer(db);
    for (size_t i = 0; i < count; i++)
        send_statement((Connection *)db, sql, PARAMS(NUMBER(ids[i])), answer);
    return &answer->rows;
}

// A cell of up to eight bytes is also read as a big-endian integer; the caller knows which it is.
static Value read_cell(const PGresult *result, int row, int column) {
    if (PQgetisnull(result, row, column))
        return (Value){.null = true};
    Value cell = BLOB(PQgetvalue(result, row, column), (size_t)PQgetlength(result, row, column));
    uint64_t number = 0;
    for (size_t i = 0; cell.length <= sizeof number && i < cell.length; i++)
        number = number << 8 | (uint8_t)cell.bytes[i];
    cell.number = (int64_t)number;
    return cell;
}

static bool next(Rows *rows) {
    Answer *answer = (Answer *)rows;
    if (answer->awaited > 0)
        Postgres_wait(rows->db);
    for (; !rows->db->fault && answer->result < answer->results->len; answer->result++) {
        const PGresult *result = answer->results->pdata[answer->result];
        if (answer->row < PQntuples(result)) {
            for (int i = 0; i < PQnfields(result); i++)
                rows->cells[i] = read_cell(result, answer->row, i);
            answer->row++;
            return true;
        }
        answer->row = 0;
    }
    return false;
}

static void free_rows(Rows *rows) {
    Answer *answer = (Answer *)rows;
    if (answer->awaited > 0)
        Postgres_wait(rows->db);
    g_ptr_array_unref(answer->results);
    g_free(answer);
}

static void connect_session(Connection *connection, bool first) {
    g_hash_table_remove_all(connection->statements);
    GError *why = NULL;
    if (!Session_open(&connection->link, &connection->place, first, &why))
        take_fault(connection, why);
    else if (!PQenterPipelineMode(connection->link.connection))
        fail(connection, NULL);
}

// A server that has gone has left its goodbye, or the end of the stream, to be read.
static bool is_alive(PGconn *session) {
    return session && poll(&(struct pollfd){PQsocket(session), POLLRDHUP, 0}, 1, 0) <= 0;
}

bool Postgres_reconnect(Db *db) {
    Connection *connection = (Connection *)db;
    if (is_alive(connection->link.connection))
        return false;
    PostgresLink_close(&connection->link);
    connect_session(connection, false);
    return true;
}

// Its user may take its time, as it holds no lock that a worker needs.
void Postgres_begin_snapshot(Db *db) {
    run(db, "BEGIN ISOLATION LEVEL REPEATABLE READ", NO_PARAMS);
    run(db, "SET LOCAL idle_in_transaction_session_timeout = '60s'", NO_PARAMS);
}

static void begin_reading(Db *db) {
    Postgres_reconnect(db);
    Postgres_begin_snapshot(db);
}

static bool end_reading(Db *db, GError **error) {
    run(db, "COMMIT", NO_PARAMS);
    Postgres_wait(db);
    return Db_take_fault(db, error);
}

static void close_connection(Db *db) {
    Connection *connection = (Connection *)db;
    PostgresLink_close(&connection->link);
    g_hash_table_unref(connection->statements);
    g_ptr_array_unref(connection->awaited);
    g_free((char *)connection->place.path);
    g_free((char *)connection->place.name);
    g_clear_error(&db->fault);
    g_free(db->name);
    g_free(connection);
}

Db *Postgres_open(const StorePlace *place) {
    static const DbDriver DRIVER = {script,    run,           query,       query_each,      next,
                                    free_rows, begin_reading, end_reading, close_connection};
    g_autofree char *shown = StorePlace_show(place);
    Connection *connection = g_new(Connection, 1);
    *connection = (Connection){
        .db = {&DRIVER, g_strdup_printf("%s (schema %s)", shown, Session_schema(place)), NULL},
        .place = {g_strdup(place->path), g_strdup(place->name)},
        .statements = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .awaited = g_ptr_array_new(),
    };
    connect_session(connection, true);
    return &connection->db;
}
