// Copying the log beside a busy writer, watched through a layer over SQLite's files.
#include "store/sqlite/checkpointer.h"
#include "support/lab.h"

#include <stdatomic.h>

enum { CHECKPOINT_LOCK = 1, PAGE_BYTES = 4096, COMMITS = 60 };

static sqlite3_vfs *plain_system;
static const sqlite3_io_methods *plain_file;
static sqlite3_io_methods watched_file;

static _Thread_local bool is_writer, has_written;
static atomic_int useful_copies, idle_copies; // by the thread

static int watch_write(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset) {
    has_written = true;
    return plain_file->xWrite(file, bytes, length, offset);
}

// The thread is slow to begin, so that one copy serves requests that came after its own.
static int watch_lock(sqlite3_file *file, int lock, int count, int action) {
    if (!is_writer && lock == CHECKPOINT_LOCK && action & SQLITE_SHM_LOCK) {
        g_usleep(10 * MILLISECOND);
        has_written = false;
    } else if (!is_writer && lock == CHECKPOINT_LOCK) {
        ++*(has_written ? &useful_copies : &idle_copies);
    }
    return plain_file->xShmLock(file, lock, count, action);
}

static int open_watched(G_GNUC_UNUSED sqlite3_vfs *system, const char *name, sqlite3_file *file,
                        int flags, int *given_flags) {
    int status = plain_system->xOpen(plain_system, name, file, flags, given_flags);
    if (status != SQLITE_OK || !(flags & SQLITE_OPEN_MAIN_DB))
        return status;
    if (!plain_file) {
        plain_file = file->pMethods;
        watched_file = *plain_file;
        watched_file.xWrite = watch_write;
        watched_file.xShmLock = watch_lock;
    }
    file->pMethods = &watched_file;
    return status;
}

static void watch_files(void) {
    static sqlite3_vfs watched;
    plain_system = sqlite3_vfs_find(NULL);
    watched = *plain_system;
    watched.zName = "watched";
    watched.xOpen = open_watched;
    assert_int_equal(sqlite3_vfs_register(&watched, true), SQLITE_OK);
}

static int keep_cell(void *kept, G_GNUC_UNUSED int count, char **cells,
                     G_GNUC_UNUSED char **names) {
    *(const char **)kept = Lab_text("%s", cells[0]);
    return 0;
}

static const char *run(sqlite3 *db, const char *sql) {
    const char *cell = NULL;
    assert_int_equal(sqlite3_exec(db, sql, keep_cell, &cell, NULL), SQLITE_OK);
    return cell;
}

// Such a copy can meet the writer as it starts the log over, and SQLite then loses pages.
TEST(no_copy_begins_on_a_log_that_is_wholly_copied) {
    is_writer = true;
    watch_files();
    sqlite3 *db;
    assert_int_equal(sqlite3_open("c.crawl", &db), SQLITE_OK);
    run(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; CREATE TABLE counters (bytes)");
    Checkpointer *checkpointer = Checkpointer_new(db);
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int i = 0; i < COMMITS || useful_copies < 3; i++) {
        run(db, Lab_text("INSERT INTO counters VALUES (zeroblob(%d))",
                         PAGE_BYTES * g_rand_int_range(dice, 100, 300)));
        if (i % 3 == 2)
            g_usleep((gulong)g_rand_int_range(dice, 0, 60) * MILLISECOND);
        assert_in_range(i, 0, 10 * COMMITS);
    }
    Checkpointer_free(checkpointer);
    assert_int_equal(idle_copies, 0);
    assert_string_equal(run(db, "PRAGMA integrity_check"), "ok");
    sqlite3_close(db);
}
