// Walks through the records. Each step queries one window of an index, so that a filter which
// matches little takes many short calls and not one long one.
#include "base/hash.h"
#include "store/counters.h"
#include "store/node.h"
#include "store/reader/private.h"
#include "store/schema.h"

enum {
    MIN_WINDOW = 1024,
    FAILURE_WINDOW = 16 * SCAN_PART, // failures have an index of their own
    URL_WINDOW = 64 * SCAN_PART,
    MAX_ROWS = 4096,
    MAX_BYTES = 8 << 20, // of bodies and data; a call ends once it has shown this much
};

// In ORDER_FILE a cursor's part is the last given URL's id, which parts equal positions, then this.
#define PART_FOUND (UINT64_C(1) << 32)

#define COLUMNS                                                                                    \
    "r.id, u.url, r.final_url, r.redirects, r.outcome, r.reason, r.cause, r.message, r.status,"    \
    " r.content_type, r.bytes, r.elapsed, r.attempts, r.fetched_at, r.title, r.data, r.recipe,"    \
    " r.etag, r.last_modified, r.traits, r.depth, f.url, r.change, r.sequence"
enum { KEY_COLUMN = 24 };

// CROSS JOIN makes SQLite keep this order of tables.
#define BY_URLS "urls u CROSS JOIN results r"
#define BY_RESULTS "results r CROSS JOIN urls u"

// A way through the records. ?1 is the cursor's key and ?2 the window's edge.
typedef struct {
    const char *tables, *key, *range, *order;
    const char *other_key, *other_range; // rows to merge in
} Route;

static const Route GIVEN = {
    .tables = BY_URLS,
    .key = "u.position",
    .range = "u.position IS NOT NULL AND (u.position, u.id) > (?1, ?3) AND u.position <= ?2",
    .order = "u.position, u.id",
};
// The test of the traits only saves looking up most given URLs.
G_STATIC_ASSERT(TRAIT_GIVEN == 4);
static const Route FOUND = {
    .tables = BY_RESULTS,
    .key = "r.id",
    .range = "r.id > ?1 AND r.id <= ?2 AND r.traits & 4 = 0 AND u.position IS NULL",
    .order = "r.id",
};
static const Route STORED = {
    .tables = BY_RESULTS,
    .key = "r.sequence",
    .range = "r.sequence > ?1 AND r.sequence <= ?2",
    .order = "r.sequence",
};
static const Route NEWEST = {
    .tables = BY_RESULTS,
    .key = "r.sequence",
    .range = "r.sequence < ?1 AND r.sequence >= ?2",
    .order = "r.sequence DESC",
};
static const Route REVISED = {
    .tables = BY_RESULTS,
    .key = "r.sequence",
    .range = "r.sequence > ?1 AND r.sequence <= ?2 AND r.revision IS NULL",
    .other_key = "r.revision",
    .other_range = "r.revision > ?1 AND r.revision <= ?2",
    .order = "place",
};
static const Route ONE = {
    .tables = BY_RESULTS, .key = "r.id", .range = "r.id = ?2", .order = "r.id"};

typedef struct {
    Db *db;
    const RecordQuery *query;
    RecordCursor *cursor;
    RecordVisitor visit;
    void *context;
    Counters counters;
    const char *containing; // in lower case
    uint64_t window;
    size_t rows_left, bytes;
} Walk;

static bool wants_only_failures(const RecordQuery *query) {
    return query->outcomes == 1U << OUTCOME_FAILED;
}

static GString *filter_of(const RecordQuery *query) {
    GString *sql = g_string_new("");
    if (wants_only_failures(query))
        g_string_append(sql, " AND r." SQL_FAILED);
    else if (query->outcomes)
        g_string_append(sql, " AND (?5 >> CAST(r.outcome AS INT)) & 1 = 1");
    if (query->failure.reason)
        g_string_append(sql, " AND r.reason = ?6");
    if (query->failure.status)
        g_string_append(sql, " AND r.status = ?7");
    if (query->failure.cause)
        g_string_append(sql, " AND coalesce(r.cause, '') = ?8");
    if (query->containing)
        g_string_append(sql, " AND (instr(lower(u.url), ?9) > 0 OR instr(lower(r.title), ?9) > 0"
                             " OR instr(lower(r.data), ?9) > 0)");
    // What an earlier pass found is no news, but a page stays gone until a pass reaches it.
    if (query->changed)
        g_string_append_printf(sql,
                               " AND r.change NOT IN (%d, %d)"
                               " AND (r.pass = ?10 OR r.change = %d AND ?11 = 0)",
                               CHANGE_NONE, CHANGE_SAME, CHANGE_GONE);
    return sql;
}

static void append_select(GString *sql, const Route *route, const char *key, const char *range,
                          const GString *filter) {
    g_string_append_printf(sql,
                           "SELECT " COLUMNS ", %s AS place FROM %s"
                           " LEFT JOIN urls f ON f.id = u.referrer"
                           " WHERE r.id = u.id AND r.sequence IS NOT NULL AND %s%s",
                           key, route->tables, range, filter->str);
}

static const char *statement_for(const Route *route, const RecordQuery *query) {
    g_autoptr(GString) filter = filter_of(query);
    g_autoptr(GString) sql = g_string_new("");
    append_select(sql, route, route->key, route->range, filter);
    if (route->other_key) {
        g_string_append(sql, " UNION ALL ");
        append_select(sql, route, route->other_key, route->other_range, filter);
    }
    g_string_append_printf(sql, " ORDER BY %s LIMIT ?4", route->order);
    return g_intern_string(sql->str);
}

static Record record_of(const Value *cell) {
    return (Record){
        .id = (UrlId)cell[0].number,
        .url = cell[1].bytes,
        .final_url = cell[2].bytes ? cell[2].bytes : cell[1].bytes,
        .redirects = cell[3].bytes,
        .outcome = (Outcome)cell[4].number,
        .reason = (Reason)cell[5].number,
        .cause = cell[6].bytes,
        .message = cell[7].bytes,
        .status = (int)cell[8].number,
        .content_type = cell[9].bytes,
        .bytes = cell[10].number,
        .elapsed = cell[11].number,
        .attempts = (uint32_t)cell[12].number,
        .fetched_at = cell[13].number,
        .title = cell[14].bytes,
        .data = cell[15].bytes,
        .recipe = (uint64_t)cell[16].number,
        .etag = cell[17].bytes,
        .last_modified = cell[18].bytes,
        .traits = (unsigned)cell[19].number,
        .depth = (uint32_t)cell[20].number,
        .referrer = cell[21].bytes,
        .change = (Change)cell[22].number,
        .sequence = (uint64_t)cell[23].number,
    };
}

// False after a fault.
static bool show(Walk *walk, const Record *record) {
    if (!record->url || record->outcome >= OUTCOME_COUNT || record->reason >= REASON_COUNT ||
        record->change > CHANGE_GONE) {
        Db_damaged(walk->db);
        return false;
    }
    g_autoptr(Rows) rows = walk->query->bodies
                               ? Db_query(walk->db, "SELECT zstd FROM bodies WHERE id = ?1",
                                          PARAMS(NUMBER(record->id)))
                               : NULL;
    Value body = rows && Rows_next(rows) ? rows->cells[0] : (Value){.null = true};
    if (walk->db->fault)
        return false;
    walk->visit(record, body.bytes, body.length, walk->context);
    walk->bytes += body.length + (record->data ? strlen(record->data) : 0);
    return true;
}

// Visits the records after `from` as far as `edge`, moving the cursor. True if that was all of
// them.
static bool cross(Walk *walk, const Route *route, uint64_t from, uint64_t edge) {
    const RecordQuery *query = walk->query;
    RecordCursor *cursor = walk->cursor;
    g_autoptr(Rows) rows = Db_query(
        walk->db, statement_for(route, query),
        PARAMS(NUMBER(from), NUMBER(edge), NUMBER(cursor->part), NUMBER(walk->rows_left + 1),
               NUMBER(query->outcomes), NUMBER(query->failure.reason),
               NUMBER(query->failure.status), TEXT(query->failure.cause), TEXT(walk->containing),
               NUMBER(walk->counters.pass), NUMBER(walk->counters.refreshing)));
    while (Rows_next(rows)) {
        Record record = record_of(rows->cells);
        if (walk->rows_left == 0 || walk->bytes >= MAX_BYTES || !show(walk, &record))
            return false;
        walk->rows_left--;
        cursor->key = (uint64_t)rows->cells[KEY_COLUMN].number;
        if (route == &GIVEN)
            cursor->part = record.id;
    }
    return !walk->db->fault;
}

// Each walk returns whether it has reached the end.
static bool walk_up(Walk *walk, const Route *route, uint64_t last) {
    uint64_t from = walk->cursor->key, edge = MIN(from + walk->window, last);
    if (from >= last)
        return true;
    if (!cross(walk, route, from, edge))
        return false;
    walk->cursor->key = edge;
    return edge == last;
}

static bool walk_down(Walk *walk) {
    uint64_t from = walk->cursor->key ? walk->cursor->key : walk->counters.sequence + 1;
    uint64_t edge = from > walk->window ? from - walk->window : 1;
    if (!cross(walk, &NEWEST, from, edge))
        return false;
    walk->cursor->key = edge;
    return edge == 1;
}

static bool walk_given(Walk *walk) {
    RecordCursor *cursor = walk->cursor;
    g_autoptr(Rows) far =
        Db_query(walk->db,
                 "SELECT position FROM urls WHERE position IS NOT NULL AND position > ?1"
                 " ORDER BY position LIMIT 1 OFFSET ?2",
                 PARAMS(NUMBER(cursor->key), NUMBER(walk->window)));
    uint64_t edge = Rows_next(far) ? (uint64_t)far->cells[0].number : INT64_MAX;
    if (!cross(walk, &GIVEN, cursor->key, edge))
        return false;
    *cursor = edge == INT64_MAX ? (RecordCursor){.part = PART_FOUND}
                                : (RecordCursor){.part = UINT32_MAX, .key = edge};
    return cursor->part == PART_FOUND;
}

static uint64_t last_url(Walk *walk) {
    return (uint64_t)Db_number(walk->db, SQL_LAST_URL, NO_PARAMS);
}

static bool walk_file(Walk *walk) {
    if (walk->cursor->part != PART_FOUND && !walk_given(walk))
        return false;
    return walk_up(walk, &FOUND, last_url(walk));
}

// No index holds the URLs' text, but their hashes lie close together in the blocks.
static UrlId find_url(Walk *walk, uint64_t first, uint64_t last) {
    const char *url = walk->query->failure.url;
    uint64_t hash = Hash_bytes(url, strlen(url)), stored = GUINT64_TO_LE(hash);
    g_autoptr(Rows) rows =
        Db_query(walk->db,
                 "SELECT id, nodes FROM blocks WHERE id BETWEEN ?1 AND ?2 AND instr(nodes, ?3) > 0",
                 PARAMS(NUMBER(first / BLOCK_NODES), NUMBER(last / BLOCK_NODES),
                        BLOB(&stored, sizeof stored)));
    while (Rows_next(rows)) {
        const Value *nodes = &rows->cells[1];
        for (size_t at = 0; at < nodes->length / NODE_BYTES; at++)
            if (Node_decode(nodes->bytes + at * NODE_BYTES).hash == hash)
                return (UrlId)rows->cells[0].number * BLOCK_NODES + (UrlId)at;
    }
    return 0;
}

static bool walk_to_url(Walk *walk) {
    RecordCursor *cursor = walk->cursor;
    if (cursor->part == PART_FOUND)
        return true;
    uint64_t last = last_url(walk), edge = MIN(cursor->key + URL_WINDOW, last);
    UrlId id = find_url(walk, cursor->key, edge);
    if (id && !cross(walk, &ONE, 0, id))
        return false;
    *cursor = (RecordCursor){.part = id ? PART_FOUND : 0, .key = edge};
    return id || edge == last;
}

static bool step(Walk *walk) {
    const RecordQuery *query = walk->query;
    if (query->failure.url)
        return walk_to_url(walk);
    if (query->order == ORDER_FILE)
        return walk_file(walk);
    if (wants_only_failures(query))
        walk->window = FAILURE_WINDOW;
    if (query->order == ORDER_NEWEST)
        return walk_down(walk);
    return walk_up(walk, query->order == ORDER_STORED ? &STORED : &REVISED,
                   walk->counters.sequence);
}

bool StoreReader_records(StoreReader *reader, const RecordQuery *query, RecordCursor *cursor,
                         size_t limit, RecordVisitor visit, void *context, GError **error) {
    g_autofree char *containing = query->containing ? g_ascii_strdown(query->containing, -1) : NULL;
    g_autoptr(GString) filter = filter_of(query);
    Walk walk = {
        .db = reader->db,
        .query = query,
        .cursor = cursor,
        .visit = visit,
        .context = context,
        .containing = containing,
        .window = filter->len > 0 ? SCAN_PART : CLAMP(limit, MIN_WINDOW, MAX_ROWS),
        .rows_left = MIN(limit, MAX_ROWS),
    };
    Db_begin_reading(reader->db);
    walk.counters = Counters_read(Counters_query(reader->db));
    bool at_end = step(&walk);
    bool read = Db_end_reading(reader->db, error);
    cursor->at_end = read && at_end;
    cursor->bytes = walk.bytes;
    cursor->visited = MIN(limit, MAX_ROWS) - walk.rows_left;
    return read;
}

bool StoreReader_first_records(StoreReader *reader, const RecordQuery *query, size_t limit,
                               RecordVisitor visit, void *context, GError **error) {
    for (RecordCursor cursor = {0}; limit > 0 && !cursor.at_end; limit -= cursor.visited) {
        if (!StoreReader_records(reader, query, &cursor, limit, visit, context, error))
            return false;
    }
    return true;
}
