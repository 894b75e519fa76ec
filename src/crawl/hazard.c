#include "crawl/hazard.h"

#include "base/hash.h"
#include "page/url.h"

#include <pthread.h>

static bool has_repeated_run(const uint64_t *segments, size_t count) {
    for (size_t period = 1; period * (TRAP_MOST_REPEATS + 1) <= count; period++) {
        size_t alike = 0;
        for (size_t i = period; i < count; i++) {
            alike = segments[i] == segments[i - period] ? alike + 1 : 0;
            if (alike == period * TRAP_MOST_REPEATS)
                return true;
        }
    }
    return false;
}

const char *Hazard_trap(const char *url) {
    size_t length = strlen(url);
    if (length > TRAP_LONGEST_URL)
        return "the URL is longer than 8 KiB";
    Url parts = Url_split(url, length);
    uint64_t segments[TRAP_LONGEST_URL];
    size_t count = 0;
    for (size_t slash = parts.path; slash < parts.query;) {
        size_t size = strcspn(url + slash + 1, "/?");
        segments[count++] = Hash_bytes(url + slash + 1, size);
        slash += size + 1;
    }
    return has_repeated_run(segments, count) ? "its path repeats itself more than 8 times" : NULL;
}

static GRegex *logout_link;

// A whole segment or parameter, as in /sign_out, /logout.php, /customer-logout and ?action=logout,
// but not /how-to-log-out.
static void compile_logout_link(void) {
    logout_link = g_regex_new("[/?&=.]([a-z]+[-_])?(log|sign)[-_]?(out|off)(\\.[a-z]+)?([/?&=;]|$)",
                              G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
}

bool Hazard_logs_out(const char *url) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile_logout_link);
    return g_regex_match(logout_link, url + Url_split(url, strlen(url)).path, 0, NULL);
}
