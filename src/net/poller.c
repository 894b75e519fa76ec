#include "net/poller.h"

#include <glib.h>
#include <netinet/tcp.h>
#include <stdbool.h>

typedef struct {
    uv_poll_t handle;
    Poller *poller;
    void *owner;
    curl_socket_t socket;
    int wanted, applied;
    uint16_t port;
    bool adopted, corked;
} Watched;

struct Poller {
    uv_loop_t *loop;
    SocketReady ready;
    GPtrArray *by_socket;     // Watched, or NULL
    GArray *changed, *corked; // curl_socket_t
    GHashTable *by_port;      // Watched
};

Poller *Poller_new(uv_loop_t *loop, SocketReady ready) {
    Poller *poller = g_new(Poller, 1);
    *poller = (Poller){loop,
                       ready,
                       g_ptr_array_new(),
                       g_array_new(FALSE, FALSE, sizeof(curl_socket_t)),
                       g_array_new(FALSE, FALSE, sizeof(curl_socket_t)),
                       g_hash_table_new(NULL, NULL)};
    return poller;
}

void Poller_free(Poller *poller) {
    for (guint socket = 0; socket < poller->by_socket->len; socket++)
        Poller_forget(poller, (curl_socket_t)socket);
    g_ptr_array_unref(poller->by_socket);
    g_array_unref(poller->changed);
    g_array_unref(poller->corked);
    g_hash_table_unref(poller->by_port);
    g_free(poller);
}

static Watched *find(const Poller *poller, curl_socket_t socket) {
    return (guint)socket < poller->by_socket->len ? poller->by_socket->pdata[socket] : NULL;
}

// NULL if the kernel will not watch it; its transfer then runs into its time-out.
static Watched *find_or_add(Poller *poller, curl_socket_t socket) {
    Watched *watched = find(poller, socket);
    if (watched)
        return watched;
    watched = g_new(Watched, 1);
    *watched = (Watched){.poller = poller, .socket = socket};
    if (uv_poll_init_socket(poller->loop, &watched->handle, socket) != 0) {
        g_free(watched);
        return NULL;
    }
    if ((guint)socket >= poller->by_socket->len)
        g_ptr_array_set_size(poller->by_socket, socket + 1);
    poller->by_socket->pdata[socket] = watched;
    return watched;
}

void Poller_adopt(Poller *poller, curl_socket_t socket) {
    Watched *watched = find_or_add(poller, socket);
    if (watched)
        watched->adopted = true;
}

static void free_handle(uv_handle_t *handle) {
    g_free(handle);
}

void Poller_forget(Poller *poller, curl_socket_t socket) {
    Watched *watched = find(poller, socket);
    if (!watched)
        return;
    poller->by_socket->pdata[socket] = NULL;
    g_hash_table_remove(poller->by_port, GUINT_TO_POINTER(watched->port));
    uv_close((uv_handle_t *)&watched->handle, free_handle);
}

void Poller_want(Poller *poller, curl_socket_t socket, int what, void *owner) {
    bool remove = what == CURL_POLL_REMOVE;
    Watched *watched = remove ? find(poller, socket) : find_or_add(poller, socket);
    if (!watched)
        return;
    if (remove && !watched->adopted) {
        Poller_forget(poller, socket);
        return;
    }
    watched->owner = owner;
    watched->wanted =
        (what & CURL_POLL_IN ? UV_READABLE : 0) | (what & CURL_POLL_OUT ? UV_WRITABLE : 0);
    g_array_append_val(poller->changed, socket);
}

static void on_events(uv_poll_t *handle, int status, int events) {
    Watched *watched = (Watched *)handle;
    if (status < 0) {
        // libuv has stopped watching. libcurl learns what is wrong by using the socket.
        events = watched->wanted;
        watched->applied = 0;
        g_array_append_val(watched->poller->changed, watched->socket);
    }
    if (watched->wanted)
        watched->poller->ready(watched->owner, watched->socket,
                               (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                                   (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

void Poller_apply(Poller *poller) {
    for (guint i = 0; i < poller->changed->len; i++) {
        Watched *watched = find(poller, g_array_index(poller->changed, curl_socket_t, i));
        if (!watched || watched->wanted == watched->applied)
            continue;
        watched->applied = watched->wanted;
        if (watched->wanted)
            uv_poll_start(&watched->handle, watched->wanted, on_events);
        else
            uv_poll_stop(&watched->handle);
    }
    g_array_set_size(poller->changed, 0);
}

void Poller_note_port(Poller *poller, curl_socket_t socket, uint16_t port) {
    Watched *watched = find(poller, socket);
    if (!watched || watched->port)
        return;
    watched->port = port;
    g_hash_table_insert(poller->by_port, GUINT_TO_POINTER(port), watched);
}

static void set_cork(Watched *watched, bool corked) {
    watched->corked = corked;
    setsockopt(watched->socket, IPPROTO_TCP, TCP_CORK, &(int){corked}, sizeof(int));
}

void Poller_cork(Poller *poller, uint16_t port) {
    Watched *watched = g_hash_table_lookup(poller->by_port, GUINT_TO_POINTER(port));
    if (!watched || watched->corked)
        return;
    set_cork(watched, true);
    g_array_append_val(poller->corked, watched->socket);
}

void Poller_uncork(Poller *poller) {
    for (; poller->corked->len > 0; g_array_remove_index_fast(poller->corked, 0)) {
        Watched *watched = find(poller, g_array_index(poller->corked, curl_socket_t, 0));
        if (watched)
            set_cork(watched, false);
    }
}
