#include "cli/demo/demo.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/thread.h"
#include "cli/demo/shop.h"

#include <arpa/inet.h>
#include <errno.h>
#include <inttypes.h>
#include <microhttpd.h>
#include <string.h>

enum { PIECE_BYTES = 24 * 1024, MOST_CONNECTIONS = 4096, THREAD_STACK_BYTES = 512 * 1024 };

typedef struct {
    Demo *demo;
    struct MHD_Daemon *daemon;
    Shop shop;
} Host;

struct Demo {
    pthread_mutex_t lock; // for `stopping` and the shops
    pthread_cond_t stopped;
    bool stopping;
    Host main, outlet;
};

// A body on its way out.
typedef struct {
    Demo *demo;
    Answer answer;
} Delivery;

// Each connection has a thread, which may wait. False if the demo stops meanwhile.
static bool linger(Demo *demo, Micros span) {
    Micros end = g_get_monotonic_time() + span;
    pthread_mutex_lock(&demo->lock);
    while (!demo->stopping && g_get_monotonic_time() < end)
        Thread_wait_until(&demo->stopped, &demo->lock, end);
    bool running = !demo->stopping;
    pthread_mutex_unlock(&demo->lock);
    return running;
}

static ssize_t deliver_piece(void *context, uint64_t offset, char *to, size_t room) {
    const Delivery *delivery = context;
    const Answer *answer = &delivery->answer;
    size_t end = answer->cut_off ? answer->body->len / 2 : answer->body->len;
    if (offset >= end || !linger(delivery->demo, answer->trickle))
        return MHD_CONTENT_READER_END_WITH_ERROR;
    size_t length = MIN(room, end - offset);
    memcpy(to, answer->body->str + offset, length);
    return (ssize_t)length;
}

static void free_delivery(void *context) {
    g_string_free(((Delivery *)context)->answer.body, TRUE);
    g_free(context);
}

// Adds the headers, and returns the status.
static unsigned describe(struct MHD_Response *response, const Answer *answer,
                         const char *known_tag) {
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, answer->type);
    if (*answer->location)
        MHD_add_response_header(response, MHD_HTTP_HEADER_LOCATION, answer->location);
    if (answer->status == MHD_HTTP_TOO_MANY_REQUESTS)
        MHD_add_response_header(response, MHD_HTTP_HEADER_RETRY_AFTER, "2");
    if (answer->status != MHD_HTTP_OK)
        return answer->status;
    g_autofree char *tag =
        g_strdup_printf("\"%016" PRIx64 "\"", Hash_bytes(answer->body->str, answer->body->len));
    MHD_add_response_header(response, MHD_HTTP_HEADER_ETAG, tag);
    return g_strcmp0(tag, known_tag) == 0 ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK;
}

static enum MHD_Result serve(void *context, struct MHD_Connection *connection, const char *path,
                             const char *method G_GNUC_UNUSED, const char *version G_GNUC_UNUSED,
                             const char *upload G_GNUC_UNUSED, size_t *upload_length,
                             void **state) {
    // Answering before the whole request is read would close the connection.
    if (!*state || *upload_length) {
        *state = context;
        *upload_length = 0;
        return MHD_YES;
    }
    Host *host = context;
    const char *page = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "page");
    Delivery *delivery = g_new(Delivery, 1);
    pthread_mutex_lock(&host->demo->lock);
    *delivery =
        (Delivery){host->demo, Shop_answer(&host->shop, path, page, g_get_monotonic_time())};
    pthread_mutex_unlock(&host->demo->lock);

    struct MHD_Response *response = NULL;
    if (linger(host->demo, delivery->answer.delay))
        response = MHD_create_response_from_callback(delivery->answer.body->len, PIECE_BYTES,
                                                     deliver_piece, delivery, free_delivery);
    if (!response) {
        free_delivery(delivery);
        return MHD_NO;
    }
    const char *tag =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_IF_NONE_MATCH);
    enum MHD_Result result =
        MHD_queue_response(connection, describe(response, &delivery->answer, tag), response);
    MHD_destroy_response(response);
    return result;
}

static bool open_host(Host *host, uint16_t port, GError **error) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    sigset_t before = Thread_block_signals();
    pthread_mutex_lock(&host->demo->lock);
    host->daemon =
        MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
                         port, NULL, NULL, serve, host, MHD_OPTION_SOCK_ADDR, &address,
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                         MHD_OPTION_THREAD_STACK_SIZE, (size_t)THREAD_STACK_BYTES, MHD_OPTION_END);
    int fault = errno;
    if (host->daemon)
        g_snprintf(host->shop.range.url, sizeof host->shop.range.url, "http://127.0.0.1:%u/",
                   MHD_get_daemon_info(host->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    pthread_mutex_unlock(&host->demo->lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return host->daemon || Error_set(error, ERROR_FAILURE, "cannot serve the demo on port %u: %s",
                                     port, g_strerror(fault));
}

Demo *Demo_start(uint16_t port, GError **error) {
    Demo *demo = g_new0(Demo, 1);
    pthread_mutex_init(&demo->lock, NULL);
    pthread_cond_init(&demo->stopped, NULL);

    demo->main.demo = demo->outlet.demo = demo;
    demo->main.shop.range = (Range){"Practice Shop", .first = 1, .count = SHOP_PRODUCTS};
    demo->outlet.shop.range =
        (Range){"Practice Outlet", .first = SHOP_PRODUCTS + 1, .count = OUTLET_PRODUCTS};
    demo->outlet.shop.most_a_second = 4;
    if (open_host(&demo->main, port, error) && open_host(&demo->outlet, 0, error))
        return demo;
    Demo_stop(demo);
    return NULL;
}

void Demo_stop(Demo *demo) {
    if (!demo)
        return;
    pthread_mutex_lock(&demo->lock);
    demo->stopping = true;
    pthread_cond_broadcast(&demo->stopped);
    pthread_mutex_unlock(&demo->lock);
    g_clear_pointer(&demo->main.daemon, MHD_stop_daemon);
    g_clear_pointer(&demo->outlet.daemon, MHD_stop_daemon);
    pthread_cond_destroy(&demo->stopped);
    pthread_mutex_destroy(&demo->lock);
    g_free(demo);
}

const char *Demo_url(const Demo *demo) {
    return demo->main.shop.range.url;
}

const char *Demo_outlet_url(const Demo *demo) {
    return demo->outlet.shop.range.url;
}

Settings *Demo_settings(const Demo *demo) {
    const char *const options[][2] = {
        {"url", Demo_url(demo)},
        {"url", Demo_outlet_url(demo)},
        {"follow", ".pages a"}, // all at once, so that the queue shows how much is left
        {"detail", ".product a"},
        {"field", "name=h1"},
        {"field", "price:number=.price"},
        {"field", "stock=.stock"},
        {"concurrency", "8"},
        {"per-host", "64"}, // or two hosts would share the slots, and `+` would not help the shop
        {"timeout", "6s"},
        {"db", ":memory:"}, // the shop is gone afterwards, so there is nothing to resume
    };
    Settings *settings = Settings_new();
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autoptr(GError) error = NULL;
        if (!Settings_set(settings, options[i][0], options[i][1], &error))
            g_error("%s", error->message);
    }
    return settings;
}
