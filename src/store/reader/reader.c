#include "store/backend.h"
#include "store/reader/private.h"

StoreReader *StoreReader_open(const StorePlace *place, GError **error) {
    const Backend *backend = StorePlace_backend(place, error);
    Db *db = backend ? backend->connect(place, error) : NULL;
    if (!db)
        return NULL;
    StoreReader *reader = g_new(StoreReader, 1);
    *reader = (StoreReader){db, StorePlace_is_shared(place)};
    return reader;
}

void StoreReader_close(StoreReader *reader) {
    if (reader)
        Db_close(reader->db);
    g_free(reader);
}

static Rows *begin(StoreReader *reader, const char *sql, Params params) {
    Db_begin_reading(reader->db);
    return Db_query(reader->db, sql, params);
}

static bool end(Rows *rows, GError **error) {
    Db *db = rows->db;
    Rows_free(rows);
    return Db_end_reading(db, error);
}

bool StoreReader_totals(StoreReader *reader, Totals *totals, GError **error) {
    Db_begin_reading(reader->db);
    *totals = Counters_read(Counters_query(reader->db)).totals;
    return Db_end_reading(reader->db, error);
}

GHashTable *StoreReader_facts(StoreReader *reader, const char *prefix, GError **error) {
    g_autoptr(GHashTable) facts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *beyond = g_strconcat(prefix, "\U0010FFFF", NULL);
    Rows *rows = begin(
        reader, "SELECT key, value FROM facts WHERE head >= ?1 AND head < ?2 AND value IS NOT NULL",
        PARAMS(TEXT(prefix), TEXT(beyond)));
    while (Rows_next(rows))
        g_hash_table_insert(facts, g_strdup(rows->cells[0].bytes), g_strdup(rows->cells[1].bytes));
    return end(rows, error) ? g_steal_pointer(&facts) : NULL;
}

char *StoreReader_referrer(StoreReader *reader, UrlId id) {
    Rows *rows =
        begin(reader, "SELECT f.url FROM urls u JOIN urls f ON f.id = u.referrer WHERE u.id = ?1",
              PARAMS(NUMBER(id)));
    char *url = Rows_next(rows) ? g_strdup(rows->cells[0].bytes) : NULL;
    end(rows, NULL);
    return url;
}

bool StoreReader_causes(StoreReader *reader, void (*visit)(const CauseGroup *group, void *context),
                        void *context, GError **error) {
    Rows *rows =
        begin(reader,
              "SELECT g.reason, g.status, nullif(g.cause, ''), g.count, h.name, c.count, g.last_at"
              " FROM causes g CROSS JOIN causes c JOIN hosts h ON h.id = c.host"
              " WHERE g.host = 0 AND g.count > 0 AND g.reason BETWEEN 0 AND ?1"
              " AND c.reason = g.reason AND c.status = g.status AND c.cause = g.cause AND c.host ="
              " (SELECT host FROM causes m WHERE m.reason = g.reason AND m.status = g.status"
              "  AND m.cause = g.cause AND m.host > 0 ORDER BY m.count DESC, m.host LIMIT 1)"
              " ORDER BY g.count DESC, g.reason, g.status, g.cause",
              PARAMS(NUMBER(REASON_COUNT - 1)));
    while (Rows_next(rows)) {
        const Value *cell = rows->cells;
        CauseGroup group = {
            .reason = (Reason)cell[0].number,
            .status = (int)cell[1].number,
            .cause = cell[2].bytes,
            .count = (uint64_t)cell[3].number,
            .host = cell[4].bytes,
            .host_count = (uint64_t)cell[5].number,
            .last_at = cell[6].number,
        };
        visit(&group, context);
    }
    return end(rows, error);
}

bool StoreReader_hosts(StoreReader *reader, const char *containing, size_t limit,
                       void (*visit)(const HostNews *host, void *context), void *context,
                       GError **error) {
    g_autofree char *part = containing ? g_ascii_strdown(containing, -1) : NULL;
    Rows *rows = begin(reader,
                       "SELECT id, name, given, queued, ok, failed, skipped FROM hosts"
                       " WHERE given + queued + ok + failed + skipped > 0"
                       " AND (?1 IS NULL OR instr(name, ?1) > 0) ORDER BY queued DESC, id LIMIT ?2",
                       PARAMS(TEXT(part), NUMBER(MIN(limit, UINT32_MAX))));
    while (Rows_next(rows)) {
        const Value *cell = rows->cells;
        HostNews host = {
            .id = (HostId)cell[0].number,
            .name = cell[1].bytes,
            .given = cell[2].number,
            .backlog = (uint64_t)cell[3].number,
            .outcomes = {(uint64_t)cell[4].number, (uint64_t)cell[5].number,
                         (uint64_t)cell[6].number},
        };
        visit(&host, context);
    }
    return end(rows, error);
}

bool StoreReader_failed_sitemaps(StoreReader *reader, RecordVisitor visit, void *context,
                                 GError **error) {
    Rows *rows = begin(
        reader,
        "SELECT u.url, s.message FROM failed_sitemaps s JOIN urls u ON u.id = s.id ORDER BY s.id",
        NO_PARAMS);
    while (Rows_next(rows))
        visit(&(Record){.url = rows->cells[0].bytes, .message = rows->cells[1].bytes}, NULL, 0,
              context);
    return end(rows, error);
}

bool StoreReader_workers(StoreReader *reader,
                         void (*visit)(const char *name, const char *snapshot, void *context),
                         void *context, GError **error) {
    if (!reader->shared)
        return true;
    Rows *rows = begin(reader,
                       "SELECT name, snapshot FROM workers WHERE expires > clock_timestamp()"
                       " AND snapshot IS NOT NULL ORDER BY id",
                       NO_PARAMS);
    while (Rows_next(rows))
        visit(rows->cells[0].bytes, rows->cells[1].bytes, context);
    return end(rows, error);
}

bool StoreReader_broadcast(StoreReader *reader, const char *command, GError **error) {
    if (!reader->shared)
        return true;
    return end(begin(reader,
                     "INSERT INTO commands (worker, command)"
                     " SELECT id, ?1 FROM workers WHERE expires > clock_timestamp()",
                     PARAMS(TEXT(command))),
               error);
}
