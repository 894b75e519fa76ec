#include "export/writer.h"

enum { LONGEST_TABLE_NAME = 63 };

typedef Writer *DatabaseOpener(const Database *database, GError **error);

// NULL where the library was not found at build time.
#ifndef HAVE_PQ
#define PostgresWriter_open NULL
#endif
#ifndef HAVE_MONGOC
#define MongoWriter_open NULL
#endif

static const struct {
    const char *scheme, *library;
    DatabaseOpener *open;
} DATABASES[] = {
    {"postgres", "libpq", PostgresWriter_open},
    {"postgresql", "libpq", PostgresWriter_open},
    {"mongodb", "libmongoc", MongoWriter_open},
    {"mongodb+srv", "libmongoc", MongoWriter_open},
};

// The host and database of a URL. With a stray @, part of a password would pass for them, in the
// libraries' messages too, so such a URL gives NULL.
static char *public_part(const char *after_scheme) {
    const char *at_sign = strrchr(after_scheme, '@');
    if (at_sign && after_scheme + strcspn(after_scheme, "@/?") != at_sign)
        return NULL;
    const char *host = at_sign ? at_sign + 1 : after_scheme;
    return g_strndup(host, strcspn(host, "?"));
}

static Writer *open_database(const char *url, const char *scheme, DatabaseOpener *open,
                             const Settings *settings, GError **error) {
    g_autofree char *place = public_part(url + strlen(scheme) + strlen("://"));
    g_autofree char *table = g_strconcat(settings->name ? settings->name : "crawltop",
                                         settings->items ? "_items" : "_records", NULL);
    g_autofree char *label = place ? g_strdup_printf("%s of %s://%s", table, scheme, place) : NULL;
    if (!place)
        Error_set(error, ERROR_USAGE,
                  "--output %s://...: in a user name or password, write @ as %%40, / as %%2F "
                  "and ? as %%3F",
                  scheme);
    else if (strlen(table) > LONGEST_TABLE_NAME)
        Error_set(error, ERROR_USAGE, "--name %s is too long to name a table", settings->name);
    else
        return open(&(Database){url, label, table, settings->items}, error);
    return NULL;
}

Writer *Writer_open(const char *destination, const Settings *settings, GError **error) {
    g_autofree char *scheme = g_uri_parse_scheme(destination);
    if (!scheme || !g_str_has_prefix(destination + strlen(scheme), "://"))
        return TextWriter_open(destination, settings->format, error);
    for (size_t i = 0; i < G_N_ELEMENTS(DATABASES); i++) {
        if (!g_str_equal(scheme, DATABASES[i].scheme))
            continue;
        if (DATABASES[i].open)
            return open_database(destination, scheme, DATABASES[i].open, settings, error);
        Error_set(error, ERROR_USAGE, "--output %s://...: this crawltop was built without %s",
                  scheme, DATABASES[i].library);
        return NULL;
    }
    Error_set(error, ERROR_USAGE, "--output %s://...: only postgres:// and mongodb:// are known",
              scheme);
    return NULL;
}

void Writer_free(Writer *writer) {
    writer->operations->clear(writer);
    g_free(writer->label);
    g_free(writer);
}

bool Writer_fail(const Writer *writer, GError **error, ErrorCode code, const char *why) {
    const char *option = writer->kind == WRITER_BODIES ? "--save " : "--output ";
    return Error_set(error, code, "cannot write %s%s: %s", code == ERROR_USAGE ? option : "",
                     writer->label, why);
}
