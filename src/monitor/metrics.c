#include "monitor/metrics.h"

#include "base/error.h"
#include "base/thread.h"
#include "monitor/exposition.h"

#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <unistd.h>

enum { MOST_CONNECTIONS = 16, IDLE_SECONDS = 10 };

struct Metrics {
    int listener;
    struct MHD_Daemon *daemon; // once there is one, it owns the listener
};

static struct addrinfo *resolve(const char *address, GError **error) {
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : address;
    if (!g_ascii_string_to_unsigned(port, 10, 1, UINT16_MAX, NULL, NULL)) {
        Error_set(error, ERROR_USAGE, "--metrics %s: expected [HOST:]PORT, from 1 to 65535",
                  address);
        return NULL;
    }
    g_autofree char *host = g_strndup(address, colon ? (size_t)(colon - address) : 0);
    g_strstrip(g_strdelimit(host, "[]", ' '));
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    int fault = getaddrinfo(*host ? host : "127.0.0.1", port, &hints, &found);
    if (fault)
        Error_set(error, ERROR_USAGE, "--metrics %s: %s", address, gai_strerror(fault));
    return found;
}

Metrics *Metrics_listen(const char *address, GError **error) {
    struct addrinfo *found = resolve(address, error);
    if (!found)
        return NULL;
    Metrics *metrics = g_new0(Metrics, 1);
    metrics->listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (metrics->listener < 0 ||
        setsockopt(metrics->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(metrics->listener, found->ai_addr, found->ai_addrlen) != 0 ||
        listen(metrics->listener, SOMAXCONN) != 0) {
        Error_set(error, ERROR_USAGE, "--metrics %s: %s", address, g_strerror(errno));
        g_clear_pointer(&metrics, Metrics_stop);
    }
    freeaddrinfo(found);
    return metrics;
}

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status,
                               const char *text) {
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
                            "text/plain; version=0.0.4; charset=utf-8");
    enum MHD_Result queued = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method,
                                  G_GNUC_UNUSED const char *version,
                                  G_GNUC_UNUSED const char *upload,
                                  G_GNUC_UNUSED size_t *upload_size, G_GNUC_UNUSED void **state) {
    bool reads = g_str_equal(method, "GET") || g_str_equal(method, "HEAD");
    if (!reads || !g_str_equal(path, "/metrics"))
        return respond(connection, MHD_HTTP_NOT_FOUND, "Only GET /metrics is served.\n");
    Remote *crawl = context;
    g_autoptr(Snapshot) snapshot = crawl->snapshot(crawl, &(SnapshotQuery){0}, NULL);
    if (!snapshot)
        return respond(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "The crawl does not answer.\n");
    g_autofree char *text = Exposition_render(snapshot);
    return respond(connection, MHD_HTTP_OK, text);
}

void Metrics_serve(Metrics *metrics, Remote *crawl) {
    sigset_t before = Thread_block_signals();
    metrics->daemon =
        MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, on_request,
                         crawl, MHD_OPTION_LISTEN_SOCKET, metrics->listener,
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!metrics->daemon)
        Log_write(LOG_ERROR, NULL, "cannot serve --metrics: %s", g_strerror(errno));
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void Metrics_stop(Metrics *metrics) {
    if (!metrics)
        return;
    if (metrics->daemon)
        MHD_stop_daemon(metrics->daemon);
    else if (metrics->listener >= 0)
        close(metrics->listener);
    g_free(metrics);
}
