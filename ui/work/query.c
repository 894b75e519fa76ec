#include "ui/work/query.h"

RecordQuery Query_copy(const RecordQuery *query) {
    RecordQuery copy = *query;
    copy.failure.cause = g_strdup(query->failure.cause);
    copy.failure.url = g_strdup(query->failure.url);
    copy.containing = g_strdup(query->containing);
    return copy;
}

void Query_clear(RecordQuery *copy) {
    g_free((char *)copy->failure.cause);
    g_free((char *)copy->failure.url);
    g_free((char *)copy->containing);
}

bool Query_equal(const RecordQuery *a, const RecordQuery *b) {
    return a->order == b->order && a->outcomes == b->outcomes && a->changed == b->changed &&
           a->bodies == b->bodies && a->failure.reason == b->failure.reason &&
           a->failure.status == b->failure.status &&
           !g_strcmp0(a->failure.cause, b->failure.cause) &&
           !g_strcmp0(a->failure.url, b->failure.url) && !g_strcmp0(a->containing, b->containing);
}
