#include "base/verdict.h"

#include <glib.h>

#define REASON_ROW(constant, name, title) {name, title},
static const struct {
    const char *name;
    const char *title;
} REASON_ROWS[] = {REASONS(REASON_ROW)};

const char *Outcome_name(Outcome outcome) {
    static const char *const NAMES[] = {"ok", "failed", "skipped"};
    return NAMES[outcome];
}

const char *Reason_name(Reason reason) {
    return REASON_ROWS[reason].name;
}

const char *Reason_title(Reason reason) {
    return REASON_ROWS[reason].title;
}

bool Reason_parse(const char *name, Reason *reason) {
    for (Reason each = REASON_HTTP; each < REASON_COUNT; each++) {
        if (g_str_equal(name, Reason_name(each))) {
            *reason = each;
            return true;
        }
    }
    return false;
}

const char *Change_name(Change change) {
    static const char *const NAMES[] = {NULL, "new", "changed", "same", "gone"};
    return NAMES[change];
}
