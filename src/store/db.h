// One connection to SQLite or PostgreSQL, behind the SQL that both accept. It belongs to one thread
// at a time.
//
// The first fault sticks: later statements do nothing and give no rows, so a caller checks once,
// at the end. Statements are cached by the address of their text, which must be a constant or
// interned. Parameters are written ?1, ?2.
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <string.h>

typedef enum { VALUE_NUMBER, VALUE_TEXT, VALUE_BLOB } ValueKind;

typedef struct {
    ValueKind kind;
    bool null; // then `number` is 0 and `bytes` is NULL
    int64_t number;
    const char *bytes; // text ends with a NUL
    size_t length;
} Value;

#define NUMBER(n) ((Value){.number = (int64_t)(n)})
#define NUMBER_IF(present, n) ((Value){.null = !(present), .number = (int64_t)(n)})
#define BLOB(data, size)                                                                           \
    ((Value){.kind = VALUE_BLOB, .bytes = (const char *)(data), .length = (size)})
#define TEXT(text) Value_text(text)

static inline Value Value_text(const char *text) {
    return (Value){
        .kind = VALUE_TEXT, .null = !text, .bytes = text, .length = text ? strlen(text) : 0};
}

typedef struct {
    const Value *values;
    size_t count;
} Params;

#define PARAMS(...)                                                                                \
    ((Params){(const Value[]){__VA_ARGS__}, sizeof((const Value[]){__VA_ARGS__}) / sizeof(Value)})
#define NO_PARAMS ((Params){0})

enum { MAX_COLUMNS = 32 };

typedef struct Db Db;

// A query's answer. `cells` holds the current row, until the next.
typedef struct {
    Db *db;
    Value cells[MAX_COLUMNS];
} Rows;

typedef struct {
    void (*script)(Db *db, const char *sql);
    void (*run)(Db *db, const char *sql, Params params);
    Rows *(*query)(Db *db, const char *sql, Params params);
    Rows *(*query_each)(Db *db, const char *sql, const uint32_t *ids, size_t count);
    bool (*next)(Rows *rows);
    void (*free_rows)(Rows *rows);
    void (*begin_reading)(Db *db);
    bool (*end_reading)(Db *db, GError **error);
    void (*close)(Db *db);
} DbDriver;

struct Db {
    const DbDriver *driver;
    char *name; // for messages
    GError *fault;
};

// Runs statements without parameters, uncached.
static inline void Db_script(Db *db, const char *sql) {
    db->driver->script(db, sql);
}

// Runs a statement for its effect. A driver may send it without waiting for the answer.
static inline void Db_run(Db *db, const char *sql, Params params) {
    db->driver->run(db, sql, params);
}

// Text and blobs in `params` must outlive the rows. A driver may wait only at the first Rows_next,
// so queries that are all made before any is read cost one round trip.
static inline Rows *Db_query(Db *db, const char *sql, Params params) {
    return db->driver->query(db, sql, params);
}

// The rows for each id in turn as ?1, in one round trip. `ids` must outlive the rows.
static inline Rows *Db_query_each(Db *db, const char *sql, const uint32_t *ids, size_t count) {
    return db->driver->query_each(db, sql, ids, count);
}

static inline bool Rows_next(Rows *rows) {
    return rows->db->driver->next(rows);
}

static inline void Rows_free(Rows *rows) {
    rows->db->driver->free_rows(rows);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, Rows_free)

// Queries between these two see one state of the crawl. The end hands over any fault.
static inline void Db_begin_reading(Db *db) {
    db->driver->begin_reading(db);
}

static inline bool Db_end_reading(Db *db, GError **error) {
    return db->driver->end_reading(db, error);
}

static inline void Db_close(Db *db) {
    db->driver->close(db);
}

// The first cell of the answer; 0 if there is none.
int64_t Db_number(Db *db, const char *sql, Params params);
void Db_fail(Db *db, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Fails because the rows make no sense.
void Db_damaged(Db *db);
// False, with a copy of the fault, if there is one.
bool Db_check(const Db *db, GError **error);
// The same, and the connection may be used again.
bool Db_take_fault(Db *db, GError **error);
