#include "crawl/source/feeder.h"

#include "base/error.h"
#include "crawl/facts.h"
#include "crawl/source/pattern.h"
#include "page/url.h"

#include <inttypes.h>

enum {
    MOST_LANES = 128, // of one pattern
    FIRST_HELPING = 128,
    HELPING = 1024,
    LOW_BACKLOG = 2048,
    AMPLE_QUEUE = 50000, // past this, only a host that is known to be running low gets more
};

// A stretch of one typed URL's expansions. A pattern over several hosts has several, so that its
// first host does not keep the others waiting.
typedef struct {
    uint32_t number; // of the typed URL
    uint64_t first, next, end;
    char *host; // of the next URL
    bool started;
} Lane;

typedef struct {
    char *text;
    Pattern *pattern; // NULL if it is taken literally
} Typed;

struct Feeder {
    GArray *typed, *lanes;
    GHashTable *backlogs; // of the lanes' hosts
    uint64_t queued, remaining;
    GString *expansion, *url;
};

static bool expand(Feeder *feeder, uint32_t number, uint64_t index, char **login, GError **error) {
    const Typed *typed = &g_array_index(feeder->typed, Typed, number);
    if (typed->pattern)
        Pattern_expand(typed->pattern, index, feeder->expansion);
    g_string_truncate(feeder->url, 0);
    return Giver_clean(typed->pattern ? feeder->expansion->str : typed->text, feeder->url, login,
                       error);
}

static bool add_lanes(Feeder *feeder, uint32_t number, GError **error) {
    const Pattern *pattern = g_array_index(feeder->typed, Typed, number).pattern;
    uint64_t count = pattern ? Pattern_count(pattern) : 1;
    uint64_t run = pattern ? Pattern_run_length(pattern) : 1;
    uint64_t hosts = count / run;
    uint64_t length = count <= FIRST_HELPING ? count : (hosts + MOST_LANES - 1) / MOST_LANES * run;
    for (uint64_t first = 0; first < count; first += length) {
        Lane lane = {number, first, first, .end = MIN(first + length, count)};
        g_array_append_val(feeder->lanes, lane);
    }
    feeder->remaining += count;
    for (uint64_t index = 0; index < MIN(count, FIRST_HELPING); index++) {
        if (!expand(feeder, number, index, NULL, error))
            return false;
    }
    return expand(feeder, number, count - 1, NULL, error);
}

// `urls.txt` would pass for a host's name.
static bool refuse_file_name(const char *text, GError **error) {
    if (strstr(text, "://") || !g_file_test(text, G_FILE_TEST_IS_REGULAR))
        return true;
    return Error_set(error, ERROR_USAGE,
                     "'%s' is a file; use --input for a list of URLs, `resume` for a crawl, or "
                     "write https:// before a host's name",
                     text);
}

static bool read_settings(Feeder *feeder, const Settings *settings, GError **error) {
    for (guint i = 0; i < settings->urls->len; i++) {
        Typed typed = {g_strdup(settings->urls->pdata[i]), NULL};
        bool parsed = settings->no_patterns || (typed.pattern = Pattern_parse(typed.text, error));
        g_array_append_val(feeder->typed, typed);
        if (!parsed || !refuse_file_name(typed.text, error) || !add_lanes(feeder, i, error))
            return false;
    }
    for (guint i = 0; i < settings->sitemaps->len; i++) {
        if (!Giver_clean(settings->sitemaps->pdata[i], feeder->url, NULL, error)) {
            g_prefix_error(error, "--sitemap: ");
            return false;
        }
    }
    return true;
}

Feeder *Feeder_new(const Settings *settings, GError **error) {
    Feeder *feeder = g_new(Feeder, 1);
    *feeder = (Feeder){
        .typed = g_array_new(FALSE, FALSE, sizeof(Typed)),
        .lanes = g_array_new(FALSE, FALSE, sizeof(Lane)),
        .backlogs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .expansion = g_string_new(NULL),
        .url = g_string_new(NULL),
    };
    if (!read_settings(feeder, settings, error))
        g_clear_pointer(&feeder, Feeder_free);
    return feeder;
}

void Feeder_free(Feeder *feeder) {
    for (guint i = 0; i < feeder->typed->len; i++) {
        Typed *typed = &g_array_index(feeder->typed, Typed, i);
        g_free(typed->text);
        g_clear_pointer(&typed->pattern, Pattern_free);
    }
    for (guint i = 0; i < feeder->lanes->len; i++)
        g_free(g_array_index(feeder->lanes, Lane, i).host);
    g_array_unref(feeder->typed);
    g_array_unref(feeder->lanes);
    g_hash_table_unref(feeder->backlogs);
    g_string_free(feeder->expansion, TRUE);
    g_string_free(feeder->url, TRUE);
    g_free(feeder);
}

void Feeder_learn(Feeder *feeder, const char *key, const char *value) {
    const char *number = Fact_suffix(key, FACT_CURSOR);
    guint64 index;
    if (!number || !g_ascii_string_to_unsigned(number, 10, 0, G_MAXUINT, &index, NULL) ||
        index >= feeder->lanes->len)
        return;
    Lane *lane = &g_array_index(feeder->lanes, Lane, index);
    uint64_t next = CLAMP(g_ascii_strtoull(value, NULL, 10), lane->next, lane->end);
    feeder->remaining -= next - lane->next;
    lane->next = next;
}

void Feeder_begin(Feeder *feeder, Giver *giver) {
    for (guint i = 0; i < feeder->lanes->len; i++) {
        const Lane *lane = &g_array_index(feeder->lanes, Lane, i);
        g_autofree char *login = NULL;
        if (!expand(feeder, lane->number, lane->first, &login, NULL))
            continue;
        Scope_add(giver->scope, feeder->url->str, ROOT_SECRETS | ROOT_FOLDER);
        if (login)
            Scope_add_login(giver->scope, feeder->url->str, login);
    }
    const GPtrArray *sitemaps = giver->rules->settings->sitemaps;
    for (guint i = 0; i < sitemaps->len; i++) {
        g_autofree char *login = NULL;
        g_string_truncate(feeder->url, 0);
        if (Giver_clean(sitemaps->pdata[i], feeder->url, &login, NULL))
            Giver_give_sitemap(giver, feeder->url->str, login);
    }
}

static void note_backlog(Feeder *feeder, const char *host, uint64_t backlog) {
    g_hash_table_insert(feeder->backlogs, g_strdup(host), GSIZE_TO_POINTER(backlog));
}

void Feeder_hear(Feeder *feeder, const StoreNews *news) {
    feeder->queued = news->totals.queued;
    for (guint i = 0; feeder->remaining > 0 && i < news->hosts->len; i++) {
        const HostNews *host = &g_array_index(news->hosts, HostNews, i);
        if (host->lease != HOST_OURS)
            g_hash_table_remove(feeder->backlogs, host->name);
        else
            note_backlog(feeder, host->name, host->backlog);
    }
}

static bool is_hungry(const Feeder *feeder, const Lane *lane) {
    void *backlog;
    if (!lane->started || feeder->queued < LOW_BACKLOG)
        return true;
    if (lane->host && g_hash_table_lookup_extended(feeder->backlogs, lane->host, NULL, &backlog))
        return GPOINTER_TO_SIZE(backlog) < LOW_BACKLOG;
    return feeder->queued < AMPLE_QUEUE;
}

static void aim(Feeder *feeder, Lane *lane) {
    g_clear_pointer(&lane->host, g_free);
    if (lane->next < lane->end && expand(feeder, lane->number, lane->next, NULL, NULL)) {
        Url url = Url_split(feeder->url->str, feeder->url->len);
        lane->host = g_strndup(url.text + url.host, url.path - url.host);
    }
}

static void feed_lane(Feeder *feeder, guint index, Giver *giver) {
    Lane *lane = &g_array_index(feeder->lanes, Lane, index);
    uint64_t count = MIN(lane->started ? HELPING : FIRST_HELPING, lane->end - lane->next);
    for (uint64_t i = lane->next; i < lane->next + count; i++) {
        g_autofree char *login = NULL;
        g_autoptr(GError) error = NULL;
        if (expand(feeder, lane->number, i, &login, &error))
            Giver_give(giver, feeder->url->str, login, false, POSITION_TYPED(lane->number, i));
        else
            Log_write(LOG_WARNING, NULL, "%s", error->message);
    }
    lane->started = true;
    lane->next += count;
    feeder->remaining -= count;
    feeder->queued += count;
    aim(feeder, lane);
    g_autofree char *key = g_strdup_printf(FACT_CURSOR "%u", index);
    g_autofree char *value = g_strdup_printf("%" PRIu64, lane->next);
    Store_put_fact(giver->store, key, value);
}

bool Feeder_feed(Feeder *feeder, Giver *giver) {
    bool fed = false;
    for (guint i = 0; feeder->remaining > 0 && i < feeder->lanes->len; i++) {
        const Lane *lane = &g_array_index(feeder->lanes, Lane, i);
        if (lane->next < lane->end && is_hungry(feeder, lane)) {
            feed_lane(feeder, i, giver);
            fed = true;
        }
    }
    return fed;
}

uint64_t Feeder_remaining(const Feeder *feeder) {
    return feeder->remaining;
}
