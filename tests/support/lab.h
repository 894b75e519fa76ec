// Short tests. TEST(name) { ... } registers itself, and a program without a main() of its own runs
// them all, or those that match its argument. Each runs in a new scratch folder, which is the
// working directory, and all that the support library hands out is freed when it ends.
// For the test's own thread.
//
//     TEST(follows_links) {
//         Site *site = SITE({"/", "<a href=/a>a</a>"}, {"/a", "<title>A</title>"});
//         cJSON *records = CRAWL(Site_url(site, "/"));
//         assert_json(Records_find(records, "/a"), "title", "'A'");
//         assert_string_equal(Site_targets(site), "/ /a");
//     }
#pragma once

#include "base/clock.h"
#include "support/testing.h"

#define TEST(name)                                                                                 \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void register_##name(void) {                               \
        Lab_register((struct CMUnitTest)lab_test(name));                                           \
    }                                                                                              \
    static void name(G_GNUC_UNUSED void **state)

// For a main() that lists its tests, in place of cmocka_unit_test.
#define lab_test(name) cmocka_unit_test_setup_teardown(name, Lab_set_up, Lab_tear_down)

int Lab_set_up(void **state);
int Lab_tear_down(void **state);
void Lab_register(struct CMUnitTest test);
// Runs the registered tests whose names match the pattern, or all for NULL. An exit status.
int Lab_run(const char *pattern);

// Frees `thing` when the test ends, latest first, and returns it.
void *Lab_keep(void *thing, GDestroyNotify free_thing);
char *Lab_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

const char *Lab_folder(void);
// Each returns what a test wants next: the path, or the content. A fault fails the test.
const char *Lab_write(const char *path, const char *text);
const char *Lab_write_bytes(const char *path, const void *bytes, size_t length);
char *Lab_read(const char *path, size_t *length); // `length` may be NULL
bool Lab_exists(const char *path);
// The names in a folder, sorted and parted by spaces.
char *Lab_list(const char *path);
char *Lab_join_sorted(GPtrArray *words);

// Generous, since only a failing test waits this long.
#define PATIENCE (60 * SECOND)

#define wait_until(condition)                                                                      \
    for (Micros began_ = g_get_monotonic_time(); !(condition);)                                    \
    Lab_wait(began_, #condition, __FILE__, __LINE__)

void Lab_wait(Micros began, const char *what, const char *file, int line);
// Fails the test, blaming that line.
G_NORETURN void Lab_fail(const char *file, int line, const char *format, ...) G_GNUC_PRINTF(3, 4);
