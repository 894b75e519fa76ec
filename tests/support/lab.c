#include "support/lab.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_TESTS = 256 };

typedef struct {
    void *thing;
    GDestroyNotify free_thing;
} Kept;

static struct CMUnitTest tests[MOST_TESTS];
static size_t test_count;
static GSList *kept;
static char *folder, *home;

void Lab_register(struct CMUnitTest test) {
    g_assert(test_count < MOST_TESTS);
    tests[test_count++] = test;
}

int Lab_run(const char *pattern) {
    size_t chosen = 0;
    for (size_t i = 0; i < test_count; i++)
        if (!pattern || g_pattern_match_simple(pattern, tests[i].name))
            tests[chosen++] = tests[i];
    return chosen == 0 || _cmocka_run_group_tests("tests", tests, chosen, NULL, NULL) != 0;
}

int Lab_set_up(G_GNUC_UNUSED void **state) {
    home = g_get_current_dir();
    folder = g_dir_make_tmp("crawltop-test-XXXXXX", NULL);
    return folder ? chdir(folder) : -1;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

int Lab_tear_down(G_GNUC_UNUSED void **state) {
    while (kept) {
        Kept latest = *(Kept *)kept->data;
        g_free(kept->data);
        kept = g_slist_delete_link(kept, kept);
        latest.free_thing(latest.thing);
    }
    int fault = chdir(home) | nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&home, g_free);
    g_clear_pointer(&folder, g_free);
    return fault;
}

void *Lab_keep(void *thing, GDestroyNotify free_thing) {
    if (thing)
        kept = g_slist_prepend(kept, g_memdup2(&(Kept){thing, free_thing}, sizeof(Kept)));
    return thing;
}

char *Lab_text(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return Lab_keep(text, g_free);
}

const char *Lab_folder(void) {
    return folder;
}

const char *Lab_write_bytes(const char *path, const void *bytes, size_t length) {
    assert_true(g_file_set_contents_full(path, bytes, (gssize)length,
                                         G_FILE_SET_CONTENTS_CONSISTENT, 0644, NULL));
    return path;
}

const char *Lab_write(const char *path, const char *text) {
    return Lab_write_bytes(path, text, strlen(text));
}

char *Lab_read(const char *path, size_t *length) {
    char *content = NULL;
    if (!g_file_get_contents(path, &content, length, NULL))
        Lab_fail(__FILE__, __LINE__, "cannot read %s", path);
    return Lab_keep(content, g_free);
}

bool Lab_exists(const char *path) {
    return access(path, F_OK) == 0;
}

static int compare_words(const void *one, const void *other) {
    return strcmp(*(char *const *)one, *(char *const *)other);
}

char *Lab_join_sorted(GPtrArray *words) {
    g_ptr_array_sort(words, compare_words);
    GString *joined = g_string_new(NULL);
    for (guint i = 0; i < words->len; i++)
        g_string_append_printf(joined, "%s%s", i ? " " : "", (char *)words->pdata[i]);
    return Lab_keep(g_string_free(joined, FALSE), g_free);
}

char *Lab_list(const char *path) {
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    assert_non_null(entries);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(entries));)
        g_ptr_array_add(names, g_strdup(name));
    return Lab_join_sorted(names);
}

void Lab_wait(Micros began, const char *what, const char *file, int line) {
    Micros waited = g_get_monotonic_time() - began;
    if (waited > PATIENCE)
        Lab_fail(file, line, "waited in vain until %s", what);
    g_usleep((gulong)CLAMP(waited / 10, MILLISECOND, 50 * MILLISECOND));
}

void Lab_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}
