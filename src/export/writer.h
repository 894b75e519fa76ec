// One destination of records. Its constructor checks that it can be written, changing nothing.
// Then, on one thread: `begin`; `add` for each record of a batch and `flush`, for each batch;
// `end`.
#pragma once

#include "base/error.h"
#include "export/row.h"
#include "settings/settings.h"

#include <stdatomic.h>

typedef enum { WRITER_FILE, WRITER_STDOUT, WRITER_DATABASE, WRITER_BODIES } WriterKind;

typedef struct Writer Writer;

typedef struct {
    bool (*begin)(Writer *writer, GError **error); // optional
    // Only fills memory. `body` is packed, or NULL. Returns how many rows or files it made.
    size_t (*add)(Writer *writer, const Record *record, GBytes *body);
    // After ERROR_AWAY the batch is kept: call it again.
    bool (*flush)(Writer *writer, GError **error);
    // Optional. Follows every `begin` that worked; unless `whole`, it takes back what it can.
    bool (*end)(Writer *writer, bool whole, GError **error);
    void (*clear)(Writer *writer); // frees what the writer adds to this struct
} WriterOperations;

struct Writer {
    const WriterOperations *operations;
    WriterKind kind;
    char *label;           // for messages: without any password
    Layout layout;         // set before `begin`
    bool waits_for_others; // a pipe's reader or a server can stall it for ever
    bool reader_left;      // it failed only because whoever read the pipe has had enough
    atomic_bool abandoned; // set from another thread: stop waiting, and fail
};

// The writer for a value of --output. Faults are ERROR_USAGE.
Writer *Writer_open(const char *destination, const Settings *settings, GError **error);
void Writer_free(Writer *writer);

// Sets "cannot write LABEL: WHY" and returns false.
bool Writer_fail(const Writer *writer, GError **error, ErrorCode code, const char *why);

typedef struct {
    const char *url;
    const char *label;
    const char *table; // or collection
    bool items;
} Database;

// The kinds. `path` may be "-".
Writer *TextWriter_open(const char *path, OutputFormat format, GError **error);
Writer *SaveWriter_open(const char *folder, GError **error);
Writer *PostgresWriter_open(const Database *database, GError **error);
Writer *MongoWriter_open(const Database *database, GError **error);
