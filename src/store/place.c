#include "store/backend.h"

bool StorePlace_is_shared(const StorePlace *place) {
    return g_str_has_prefix(place->path, "postgres://") ||
           g_str_has_prefix(place->path, "postgresql://");
}

static char *remove_matches(const char *text, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
}

char *StorePlace_show(const StorePlace *place) {
    if (!StorePlace_is_shared(place))
        return g_strdup(place->path);
    // libpq unescapes a parameter's name, so any name with an escape may be a password's.
    g_autofree char *plain =
        remove_matches(place->path, "(?<=[?&])(\\w*password|[\\w%]*%[\\w%]*)=[^&]*&?");
    // Up to the last @, since people leave @, / and ? in passwords unescaped.
    g_autofree char *shown =
        remove_matches(plain, "^\\w+://[^:/?[]*\\K:(?!\\d+(/\\w*)?\\?\\w+=).*(?=@)");
    return remove_matches(shown, "[?&]$");
}

const Backend *StorePlace_backend(const StorePlace *place, GError **error) {
    if (!StorePlace_is_shared(place))
        return &SQLITE_BACKEND;
#ifdef HAVE_PQ
    (void)error;
    return &POSTGRES_BACKEND;
#else
    Error_set(error, ERROR_USAGE,
              "this crawltop was built without PostgreSQL: install libpq-dev and build it again");
    return NULL;
#endif
}

void StorePlace_refuse_taken(const StorePlace *place, Db *db) {
    g_autofree char *shown = StorePlace_show(place);
    bool named = StorePlace_is_shared(place) && place->name;
    Db_fail(db, ERROR_USAGE,
            "%s already holds a crawl: continue it with `crawltop resume %s%s%s`, or choose "
            "another %s",
            db->name, shown, named ? " --name " : "", named ? place->name : "",
            StorePlace_is_shared(place) ? "--name" : "--db");
}
