#include "store/db.h"

int64_t Db_number(Db *db, const char *sql, Params params) {
    g_autoptr(Rows) rows = Db_query(db, sql, params);
    return Rows_next(rows) ? rows->cells[0].number : 0;
}

void Db_fail(Db *db, ErrorCode code, const char *format, ...) {
    if (db->fault)
        return;
    va_list arguments;
    va_start(arguments, format);
    db->fault = g_error_new_valist(CRAWLTOP_ERROR, (int)code, format, arguments);
    va_end(arguments);
}

void Db_damaged(Db *db) {
    Db_fail(db, ERROR_FAILURE, "%s is damaged", db->name);
}

bool Db_check(const Db *db, GError **error) {
    if (db->fault)
        g_propagate_error(error, g_error_copy(db->fault));
    return !db->fault;
}

bool Db_take_fault(Db *db, GError **error) {
    bool sound = Db_check(db, error);
    g_clear_error(&db->fault);
    return sound;
}
