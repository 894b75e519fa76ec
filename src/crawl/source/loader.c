#include "crawl/source/loader.h"

#include "base/error.h"
#include "crawl/facts.h"
#include "crawl/source/list.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { URLS_PER_SYNC = 4096 };
#define COMMIT_EVERY (SECOND / 2)

typedef struct {
    const Loader *loader;
    const char *name;
    uint32_t number;
    uint64_t count;
    bool has_logins;
    Micros committed_at;
    GError *error;
} Load;

// Nothing is wanted yet, so the news holds no claims.
static bool store_so_far(Load *load, bool durable) {
    Scope_save(load->loader->giver->scope, load->loader->giver->store);
    StoreNews *news = Store_sync(load->loader->giver->store, durable, &load->error);
    if (!news)
        return false;
    load->loader->heard(news, load->loader->context);
    if (durable) {
        load->committed_at = g_get_monotonic_time();
        load->loader->listener.progress(load->name, load->count, load->loader->listener.context);
    }
    return true;
}

static bool on_url(const char *url, size_t length, const char *login, void *context) {
    (void)length;
    Load *load = context;
    if (load->error)
        return false;
    load->has_logins |= login != NULL;
    Giver_give(load->loader->giver, url, login, false, POSITION_LISTED(load->number, load->count));
    if (++load->count % URLS_PER_SYNC != 0)
        return true;
    return store_so_far(load, g_get_monotonic_time() - load->committed_at > COMMIT_EVERY);
}

static void on_warning(const char *message, void *context) {
    const Load *load = context;
    load->loader->listener.warn(message, load->loader->listener.context);
}

static void on_stalled(void *context) {
    Load *load = context;
    if (!load->error)
        store_so_far(load, true);
}

static void note_list(const Load *load, const char *key, bool read) {
    g_autofree char *value = g_strdup_printf("%u%s", load->number, read ? " read" : "");
    Store_put_fact(load->loader->giver->store, key, value);
}

static bool read_list(Load *load, int descriptor, const char *key, GError **error) {
    note_list(load, key, false);
    ListVisitor visitor = {
        .url = on_url, .warn = on_warning, .context = load, .stalled = on_stalled};
    bool read = List_read(descriptor, load->name, &visitor, error);
    if (load->error) {
        g_clear_error(error);
        g_propagate_error(error, load->error);
        return false;
    }
    // Passwords are not stored, so a file that holds some is read on every run.
    if (read)
        note_list(load, key, !load->has_logins);
    return read;
}

static bool is_plain_file(const char *path) {
    return !g_str_equal(path, "-") && !g_str_has_prefix(path, "/dev/") &&
           !g_str_has_prefix(path, "/proc/") && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool load_list(Load *load, const char *path, GError **error) {
    ListsAre lists = load->loader->lists;
    bool is_stdin = g_str_equal(path, "-");
    g_autofree char *whole_path = is_stdin ? g_strdup(path) : g_canonicalize_filename(path, NULL);
    g_autofree char *as_text = g_strescape(whole_path, NULL); // a path need not be UTF-8
    g_autofree char *key = g_strconcat(FACT_LIST, as_text, NULL);
    const char *known = lists == LISTS_NEW ? NULL : g_hash_table_lookup(load->loader->facts, key);
    bool was_read = known && g_str_has_suffix(known, "read");
    load->name = is_stdin ? "stdin" : path;
    if (known && !is_plain_file(path)) {
        g_autofree char *warning = g_strdup_printf(
            "%s cannot be read again; going on with the URLs that were stored", load->name);
        if (!was_read)
            on_warning(warning, load);
        return true;
    }
    if (was_read && lists == LISTS_RESUMED)
        return true;
    if (known)
        load->number = (uint32_t)g_ascii_strtoull(known, NULL, 10);

    int descriptor = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return Error_set(error, ERROR_USAGE, "--input: cannot read %s: %s", path,
                         g_strerror(errno));
    bool read = read_list(load, descriptor, key, error);
    close(descriptor);
    return read;
}

static void count_list(void *key, void *value, void *count) {
    (void)value;
    *(uint32_t *)count += g_str_has_prefix(key, FACT_LIST) ? 1 : 0;
}

bool Loader_load(const Loader *loader, GError **error) {
    uint32_t earlier = 0;
    g_hash_table_foreach(loader->facts, count_list, &earlier);
    const GPtrArray *inputs = loader->giver->rules->settings->inputs;
    for (guint i = 0; i < inputs->len; i++) {
        Load load = {loader, .number = earlier + i, .committed_at = g_get_monotonic_time()};
        if (!load_list(&load, inputs->pdata[i], error))
            return false;
    }
    return true;
}
