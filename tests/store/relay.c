#include "relay.h"

#include "support/lab.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SOCKETS = 16 };

struct Relay {
    const char *url;
    struct sockaddr_in server;
    // The listener, nothing, and then pairs: a client and its server.
    struct pollfd sockets[SOCKETS];
    pthread_t thread;
    atomic_int countdown;
    atomic_bool holds_replies;
};

static void close_pair(Relay *relay, int either) {
    for (int i = either & ~1; i <= (either | 1); i++) {
        close(relay->sockets[i].fd);
        relay->sockets[i] = (struct pollfd){.fd = -1};
    }
}

static bool accept_pair(Relay *relay) {
    int client = accept(relay->sockets[0].fd, NULL, NULL);
    if (client < 0)
        return false;
    int at = 2;
    while (relay->sockets[at].fd >= 0 && at < SOCKETS - 2)
        at += 2;
    int server = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    relay->sockets[at] = (struct pollfd){client, POLLIN, 0};
    relay->sockets[at + 1] = (struct pollfd){server, POLLIN, 0};
    if (connect(server, (struct sockaddr *)&relay->server, sizeof relay->server) != 0)
        close_pair(relay, at);
    return true;
}

static void pass_on(Relay *relay, int from) {
    char bytes[65536];
    while (from % 2 == 1 && relay->holds_replies)
        g_usleep(MILLISECOND);
    ssize_t count = read(relay->sockets[from].fd, bytes, sizeof bytes);
    if (count <= 0 || --relay->countdown == 0 ||
        send(relay->sockets[from ^ 1].fd, bytes, (size_t)count, MSG_NOSIGNAL) != count)
        close_pair(relay, from);
}

static void *work(void *data) {
    Relay *relay = data;
    while (poll(relay->sockets, SOCKETS, -1) > 0) {
        for (int i = 2; i < SOCKETS; i++)
            if (relay->sockets[i].revents)
                pass_on(relay, i);
        if (relay->sockets[0].revents && !accept_pair(relay))
            break;
    }
    return NULL;
}

static void stop(void *data) {
    Relay *relay = data;
    relay->holds_replies = false;
    shutdown(relay->sockets[0].fd, SHUT_RDWR);
    pthread_join(relay->thread, NULL);
    for (int i = 0; i < SOCKETS; i += 2)
        close_pair(relay, i);
    g_free(relay);
}

Relay *Relay_start(const char *server_url) {
    g_autoptr(GUri) uri = g_uri_parse(server_url, G_URI_FLAGS_NONE, NULL);
    Relay *relay = g_new0(Relay, 1);
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    relay->server = own;
    relay->server.sin_port = htons((uint16_t)g_uri_get_port(uri));
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(listener, (struct sockaddr *)&own, sizeof own), 0);
    assert_int_equal(listen(listener, SOCKETS), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&own, &(socklen_t){sizeof own}), 0);
    relay->url = Lab_text("postgres://postgres@127.0.0.1:%d/postgres", ntohs(own.sin_port));
    for (int i = 0; i < SOCKETS; i++)
        relay->sockets[i] = (struct pollfd){i == 0 ? listener : -1, POLLIN, 0};
    assert_int_equal(pthread_create(&relay->thread, NULL, work, relay), 0);
    return Lab_keep(relay, stop);
}

const char *Relay_url(const Relay *relay) {
    return relay->url;
}

void Relay_cut(Relay *relay, int nth) {
    relay->countdown = nth;
}

void Relay_hold_replies(Relay *relay, bool hold) {
    relay->holds_replies = hold;
}
