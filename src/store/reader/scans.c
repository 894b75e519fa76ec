// The questions that take a look at every link or URL.
#include "store/link_list.h"
#include "store/node.h"
#include "store/reader/private.h"
#include "store/schema.h"

typedef void (*PartScan)(Db *db, int64_t first, int64_t last, void *context);

static bool scan(Db *db, PartScan read_part, void *context, GError **error) {
    for (int64_t first = 0, last_id = 0; first <= last_id; first += SCAN_PART) {
        Db_begin_reading(db);
        last_id = MIN(Db_number(db, SQL_LAST_URL, NO_PARAMS), UINT32_MAX);
        read_part(db, first, first + SCAN_PART - 1, context);
        if (!Db_end_reading(db, error))
            return false;
    }
    return true;
}

typedef struct {
    GHashTable *failures; // id -> the URLs that link to it
    GHashTable *ways_in;  // the same arrays, also by the ids of the aliases that lead to them
} Inversion;

static void find_failures(Db *db, int64_t first, int64_t last, void *context) {
    Inversion *inversion = context;
    g_autoptr(Rows) rows =
        Db_query(db,
                 "WITH RECURSIVE ways (failure, id) AS (SELECT id, id FROM results"
                 " WHERE id BETWEEN ?1 AND ?2 AND sequence IS NOT NULL AND " SQL_FAILED
                 " UNION SELECT w.failure, a.id FROM ways w JOIN aliases a ON a.target = w.id"
                 " WHERE NOT EXISTS (SELECT 1 FROM results WHERE id = a.id AND " SQL_FAILED "))"
                 " SELECT failure, id FROM ways",
                 PARAMS(NUMBER(first), NUMBER(last)));
    while (Rows_next(rows)) {
        void *failure = GUINT_TO_POINTER(rows->cells[0].number);
        GPtrArray *pages = g_hash_table_lookup(inversion->failures, failure);
        if (!pages) {
            pages = g_ptr_array_new_with_free_func((GDestroyNotify)g_ref_string_release);
            g_hash_table_insert(inversion->failures, failure, pages);
        }
        g_hash_table_insert(inversion->ways_in, GUINT_TO_POINTER(rows->cells[1].number), pages);
    }
}

static void invert_links(Db *db, int64_t first, int64_t last, void *context) {
    const Inversion *inversion = context;
    g_autoptr(Rows) rows =
        Db_query(db,
                 "SELECT u.url, l.targets FROM links l JOIN urls u ON u.id = l.id"
                 " JOIN results r ON r.id = l.id WHERE l.id BETWEEN ?1 AND ?2 AND r.change <> ?3"
                 " ORDER BY l.id",
                 PARAMS(NUMBER(first), NUMBER(last), NUMBER(CHANGE_GONE)));
    while (Rows_next(rows)) {
        g_autoptr(GRefString) page = g_ref_string_new(rows->cells[0].bytes);
        LinkList links = LinkList_open(rows->cells[1].bytes, rows->cells[1].length);
        while (LinkList_next(&links)) {
            GPtrArray *pages = g_hash_table_lookup(inversion->ways_in, GUINT_TO_POINTER(links.id));
            if (pages && (pages->len == 0 || pages->pdata[pages->len - 1] != page))
                g_ptr_array_add(pages, g_ref_string_acquire(page));
        }
    }
}

GHashTable *StoreReader_linked_from(StoreReader *reader, GError **error) {
    g_autoptr(GHashTable) failures =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) ways_in = g_hash_table_new(NULL, NULL);
    Inversion inversion = {failures, ways_in};
    if (!scan(reader->db, find_failures, &inversion, error))
        return NULL;
    if (g_hash_table_size(failures) > 0 && !scan(reader->db, invert_links, &inversion, error))
        return NULL;
    return g_steal_pointer(&failures);
}

typedef struct {
    const GRegex *pattern;
    uint64_t count;
} Census;

static void count_part(Db *db, int64_t first, int64_t last, void *context) {
    Census *census = context;
    g_autoptr(GArray) queued = g_array_new(false, false, sizeof(UrlId));
    g_autoptr(Rows) blocks =
        Db_query(db, "SELECT id, nodes FROM blocks WHERE id BETWEEN ?1 AND ?2 ORDER BY id",
                 PARAMS(NUMBER(first / BLOCK_NODES), NUMBER(last / BLOCK_NODES)));
    while (Rows_next(blocks)) {
        UrlId id = (UrlId)blocks->cells[0].number * BLOCK_NODES;
        const Value *nodes = &blocks->cells[1];
        for (size_t at = 0; at + NODE_BYTES <= nodes->length; at += NODE_BYTES, id++) {
            UrlState state = Node_decode(nodes->bytes + at).state;
            if (state == URL_QUEUED)
                g_array_append_val(queued, id);
        }
    }
    if (queued->len == 0)
        return;
    g_autoptr(Rows) urls =
        Db_query(db, "SELECT id, url FROM urls WHERE id BETWEEN ?1 AND ?2 ORDER BY id",
                 PARAMS(NUMBER(first), NUMBER(last)));
    for (guint next = 0; next < queued->len && Rows_next(urls);) {
        if (urls->cells[0].number != g_array_index(queued, UrlId, next))
            continue;
        next++;
        if (g_regex_match(census->pattern, urls->cells[1].bytes, 0, NULL))
            census->count++;
    }
}

bool StoreReader_count_queued(StoreReader *reader, GRegex *pattern, uint64_t *count,
                              GError **error) {
    Census census = {.pattern = pattern};
    bool done = scan(reader->db, count_part, &census, error);
    *count = census.count;
    return done;
}
