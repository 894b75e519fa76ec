#include "store/sqlite/file.h"

#include "store/backend.h"
#include "store/schema.h"
#include "store/sqlite/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define APPLICATION_ID 1668445036 // "crwl"

// A byte that SQLite never locks.
enum { LOCK_BYTE = 0x3FFFFFF0 };

// This kind of lock belongs to the descriptor, so it also holds within one process.
static bool set_lock(int descriptor, short type) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = LOCK_BYTE, .l_len = 1};
    return fcntl(descriptor, F_OFD_SETLK, &range) == 0;
}

static bool refuse_path(const char *path, const char *verb, GError **error) {
    return Error_set(error, ERROR_USAGE, "cannot %s the crawl file %s: %s", verb, path,
                     g_strerror(errno));
}

// SQLite would hang on a pipe, and write its log beside a device.
static bool check_kind(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0 || S_ISREG(status.st_mode))
        return true;
    return Error_set(error, ERROR_USAGE, "%s is not a crawl: it is %s", path,
                     S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
}

int CrawlFile_lock(const char *path, StoreMode mode, GError **error) {
    if (!check_kind(path, error))
        return -1;
    int lock = open(path, O_RDWR | O_CLOEXEC | (mode == STORE_CREATE ? O_CREAT : 0), 0666);
    if (lock < 0) {
        refuse_path(path, mode == STORE_CREATE ? "create" : "open", error);
        return -1;
    }
    if (set_lock(lock, F_WRLCK))
        return lock;
    if (errno == EAGAIN || errno == EACCES)
        Error_set(error, ERROR_USAGE,
                  "%s is in use by a running crawl: watch it with `crawltop open %s`, or stop it "
                  "before you `resume` it",
                  path, path);
    else
        refuse_path(path, "lock", error);
    Sqlite_close_when_safe(lock);
    return -1;
}

void CrawlFile_unlock(int lock) {
    set_lock(lock, F_UNLCK);
    Sqlite_close_when_safe(lock);
}

// By URI, so that no file name means something else to SQLite.
static Db *open_path(const char *path, int flags, const char *options) {
    g_autofree char *escaped = g_uri_escape_string(path, "/", false);
    g_autofree char *uri =
        g_strconcat(path[0] == '/' ? "file://" : "file:./", escaped, options, NULL);
    return Sqlite_open(uri, flags | SQLITE_OPEN_URI, path);
}

static bool is_crawl(Db *db) {
    return Db_number(db, "PRAGMA application_id", NO_PARAMS) == APPLICATION_ID;
}

static void check_crawl(Db *db) {
    if (!is_crawl(db))
        Schema_refuse_stranger(db);
    Schema_check_format(db);
}

static void create_tables(Db *db) {
    g_autoptr(GString) schema =
        Schema_script("strftime('%Y-%m-%dT%H:%M:%fZ', r.fetched_at / 1000 / 1000.0, 'unixepoch')");
    Db_script(db, "BEGIN IMMEDIATE; PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID));
    Db_script(db, schema->str);
    Db_script(db, "COMMIT");
}

#define LAYOUT "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL;"
#define TUNING "PRAGMA secure_delete = OFF; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -4096;"

// A file without tables is as good as none: a kill while creating one leaves just that.
static void create(Db *db, const StorePlace *place) {
    if (is_crawl(db))
        StorePlace_refuse_taken(place, db);
    else if (Db_number(db, "SELECT count(*) FROM sqlite_schema", NO_PARAMS) > 0)
        Schema_refuse_stranger(db);
    // There is nothing to lose yet, so nothing waits for the disk.
    Db_script(db, "PRAGMA synchronous = OFF;" LAYOUT "PRAGMA journal_mode = WAL");
    create_tables(db);
}

Db *CrawlFile_open_writer(const StorePlace *place, StoreMode mode) {
    Db *db = open_path(place->path, SQLITE_OPEN_READWRITE, "");
    if (mode == STORE_CREATE)
        create(db, place);
    else
        check_crawl(db);
    Db_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                  "PRAGMA journal_size_limit = 134217728;" TUNING);
    return db;
}

Db *CrawlFile_open_memory(void) {
    Db *db = Sqlite_open(":memory:", SQLITE_OPEN_READWRITE | SQLITE_OPEN_MEMORY, ":memory:");
    Db_script(db, LAYOUT TUNING);
    create_tables(db);
    return db;
}

// Out of WAL mode, the file can be read where nothing can be written beside it. While a reader has
// it open that fails, and the reader removes the emptied log when it closes.
void CrawlFile_close_writer(Db *db) {
    sqlite3 *handle = Sqlite_handle(db);
    sqlite3_exec(handle, "ROLLBACK", NULL, NULL, NULL);
    sqlite3_busy_timeout(handle, 200);
    // Once the log is safely copied, only two bytes of the header are left to change.
    if (sqlite3_wal_checkpoint_v2(handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL) ==
        SQLITE_OK) {
        sqlite3_busy_timeout(handle, 0);
        sqlite3_exec(handle, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF", NULL, NULL,
                     NULL);
    }
    Db_close(db);
}

static bool is_in_wal_mode(const char *file) {
    enum { WRITE_VERSION_OFFSET = 18, WAL_VERSION = 2 };
    int descriptor = open(file, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    char version;
    bool known = pread(descriptor, &version, 1, WRITE_VERSION_OFFSET) == 1;
    Sqlite_close_when_safe(descriptor);
    return known && version == WAL_VERSION;
}

// A crawl still in WAL mode needs a log beside it, even to be read, and only a connection that may
// write can remove that again. Without one it is at rest, and can be read as it is.
static bool is_shelved(const char *path) {
    g_autofree char *file = realpath(path, NULL);
    if (!file)
        return false;
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *log = g_strconcat(file, "-wal", NULL);
    return (access(file, W_OK) != 0 || access(folder, W_OK) != 0) && access(log, F_OK) != 0 &&
           is_in_wal_mode(file);
}

Db *CrawlFile_open_reader(const char *path, GError **error) {
    if (!check_kind(path, error) || (access(path, R_OK) != 0 && !refuse_path(path, "open", error)))
        return NULL;
    Db *db = is_shelved(path) ? open_path(path, SQLITE_OPEN_READONLY, "?immutable=1")
                              : open_path(path, SQLITE_OPEN_READWRITE, "");
    check_crawl(db);
    Db_script(db, "PRAGMA query_only = ON; PRAGMA temp_store = MEMORY");
    if (Db_check(db, error))
        return db;
    Db_close(db);
    return NULL;
}
