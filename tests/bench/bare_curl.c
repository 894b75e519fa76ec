// The floor for a crawler on libcurl: fetches the URLs on stdin, a line each, and drops the bodies.
//
//     bare_curl SLOTS [CERTIFICATES] < urls.txt
#include <curl/curl.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>

enum { EVENTS_AT_ONCE = 256 };

typedef struct {
    CURLM *multi;
    int poller;
    gint64 deadline; // monotonic microseconds, or -1
    int active, failed;
} Loop;

static size_t drop(G_GNUC_UNUSED const char *bytes, size_t size, size_t count,
                   G_GNUC_UNUSED void *context) {
    return size * count;
}

static int watch(G_GNUC_UNUSED CURL *easy, curl_socket_t socket, int wanted, void *context,
                 void *known) {
    Loop *loop = context;
    struct epoll_event event = {.data.fd = socket};
    event.events =
        (wanted & CURL_POLL_IN ? EPOLLIN : 0U) | (wanted & CURL_POLL_OUT ? EPOLLOUT : 0U);
    int change = wanted == CURL_POLL_REMOVE ? EPOLL_CTL_DEL : known ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    epoll_ctl(loop->poller, change, socket, &event);
    if (change == EPOLL_CTL_ADD)
        curl_multi_assign(loop->multi, socket, loop);
    return 0;
}

static int set_timer(G_GNUC_UNUSED CURLM *multi, long milliseconds, void *context) {
    ((Loop *)context)->deadline =
        milliseconds < 0 ? -1 : g_get_monotonic_time() + milliseconds * 1000;
    return 0;
}

static void start_next(Loop *loop, CURL *easy) {
    char url[8192];
    if (!fgets(url, sizeof url, stdin)) {
        curl_easy_cleanup(easy);
        return;
    }
    url[strcspn(url, "\n")] = '\0';
    curl_easy_setopt(easy, CURLOPT_URL, url);
    curl_multi_add_handle(loop->multi, easy);
    loop->active++;
}

static void turn(Loop *loop) {
    struct epoll_event events[EVENTS_AT_ONCE];
    gint64 wait =
        loop->deadline < 0 ? -1 : MAX(0, loop->deadline - g_get_monotonic_time() + 999) / 1000;
    int ready = epoll_wait(loop->poller, events, EVENTS_AT_ONCE, (int)wait), count = 0;
    for (int i = 0; i < ready; i++)
        curl_multi_socket_action(loop->multi, events[i].data.fd, 0, &count);
    if (loop->deadline >= 0 && loop->deadline <= g_get_monotonic_time()) {
        loop->deadline = -1;
        curl_multi_socket_action(loop->multi, CURL_SOCKET_TIMEOUT, 0, &count);
    }
    for (CURLMsg *done; (done = curl_multi_info_read(loop->multi, &count));) {
        CURL *easy = done->easy_handle;
        loop->failed += done->data.result != CURLE_OK;
        loop->active--;
        curl_multi_remove_handle(loop->multi, easy);
        start_next(loop, easy);
    }
}

int main(int count, char **values) {
    long slots = count > 1 ? g_ascii_strtoll(values[1], NULL, 10) : 0;
    if (slots < 1) {
        fputs("usage: bare_curl SLOTS [CERTIFICATES] < urls.txt\n", stderr);
        return 2;
    }
    Loop loop = {.multi = curl_multi_init(), .poller = epoll_create1(0), .deadline = -1};
    curl_multi_setopt(loop.multi, CURLMOPT_SOCKETFUNCTION, watch);
    curl_multi_setopt(loop.multi, CURLMOPT_SOCKETDATA, &loop);
    curl_multi_setopt(loop.multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(loop.multi, CURLMOPT_TIMERDATA, &loop);
    curl_multi_setopt(loop.multi, CURLMOPT_MAXCONNECTS, 4 * slots);
    for (long i = 0; i < slots; i++) {
        CURL *easy = curl_easy_init();
        curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, drop);
        curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
        if (count > 2) {
            curl_easy_setopt(easy, CURLOPT_CAINFO, values[2]);
            curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
            curl_easy_setopt(easy, CURLOPT_PIPEWAIT, 1L);
        }
        start_next(&loop, easy);
    }
    while (loop.active > 0)
        turn(&loop);
    curl_multi_cleanup(loop.multi);
    return loop.failed > 0;
}
