#include "base/error.h"
#include "base/thread.h"
#include "monitor/control.h"
#include "monitor/snapshot_shape.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>
#include <uv.h>

// Clients use the crawler's descriptors, so a new one pushes out the oldest of this many.
enum { MOST_CLIENTS = 32 };

struct ControlServer {
    Remote *crawl;
    pthread_t thread;
    uv_loop_t loop;
    uv_pipe_t listener;
    uv_async_t stop;
    GQueue clients; // oldest first
    char buffer[1 << 16];
};

typedef struct {
    ControlServer *server;
    uv_pipe_t pipe;
    uv_write_t write;
    GString *text; // the request, then the answer
} Client;

static void free_client(uv_handle_t *handle) {
    Client *client = handle->data;
    g_string_free(client->text, TRUE);
    g_free(client);
}

static void dismiss(Client *client) {
    if (g_queue_remove(&client->server->clients, client))
        uv_close((uv_handle_t *)&client->pipe, free_client);
}

static int descriptor_of(const Client *client) {
    int descriptor = -1;
    uv_fileno((const uv_handle_t *)&client->pipe, &descriptor);
    return descriptor;
}

static bool obey(Remote *crawl, const char *request, char **answer, GError **error) {
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    if (request[0] == ASK_COMMAND) {
        Command command;
        return Command_from_json(&command, request + 1, strings, error) &&
               crawl->send(crawl, &command, answer, error);
    }
    SnapshotQuery query = {0};
    if (request[0] != ASK_SNAPSHOT || !Shape_from_json(&QUERY_SHAPE, &query, request + 1, strings))
        return Error_set(error, ERROR_USAGE, "the crawler does not understand this request");
    g_autoptr(Snapshot) snapshot = crawl->snapshot(crawl, &query, error);
    *answer = snapshot ? Snapshot_to_json(snapshot) : NULL;
    return snapshot != NULL;
}

static void on_answered(uv_write_t *write, G_GNUC_UNUSED int status) {
    dismiss(write->handle->data);
}

static void answer_client(Client *client) {
    g_autofree char *answer = NULL;
    g_autoptr(GError) error = NULL;
    if (obey(client->server->crawl, client->text->str, &answer, &error))
        g_string_printf(client->text, "%c%s", ANSWER_DONE, answer ? answer : "");
    else
        g_string_printf(client->text, "%c%s",
                        error->code == ERROR_USAGE ? ANSWER_REFUSED : ANSWER_FAILED,
                        error->message);
    uv_buf_t bytes = {.base = client->text->str, .len = client->text->len};
    if (uv_write(&client->write, (uv_stream_t *)&client->pipe, &bytes, 1, on_answered) != 0)
        dismiss(client);
}

// One that gave up on a suspended crawler was told that its command failed: it must not run now.
static bool has_left(const Client *client) {
    struct pollfd hangup = {.fd = descriptor_of(client)};
    return poll(&hangup, 1, 0) > 0;
}

static void lend_buffer(uv_handle_t *handle, G_GNUC_UNUSED size_t wanted, uv_buf_t *buffer) {
    ControlServer *server = ((Client *)handle->data)->server;
    *buffer = uv_buf_init(server->buffer, sizeof server->buffer);
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer) {
    Client *client = stream->data;
    if (length >= 0 && client->text->len <= CONTROL_LONGEST_REQUEST)
        g_string_append_len(client->text, buffer->base, length);
    else if (length == UV_EOF && !has_left(client))
        answer_client(client);
    else
        dismiss(client);
}

static bool is_welcome(const Client *client) {
    uid_t user = Control_peer(descriptor_of(client));
    return user == geteuid() || user == 0;
}

static void on_connection(uv_stream_t *listener, int status) {
    if (status != 0)
        return;
    ControlServer *server = listener->data;
    Client *client = g_new(Client, 1);
    *client = (Client){.server = server, .pipe.data = client, .text = g_string_new(NULL)};
    uv_pipe_init(&server->loop, &client->pipe, 0);
    g_queue_push_tail(&server->clients, client);
    uv_stream_t *stream = (uv_stream_t *)&client->pipe;
    if (uv_accept(listener, stream) != 0 || !is_welcome(client) ||
        uv_read_start(stream, lend_buffer, on_read) != 0)
        dismiss(client);
    else if (server->clients.length > MOST_CLIENTS)
        dismiss(g_queue_peek_head(&server->clients));
}

static void close_handle(uv_handle_t *handle, G_GNUC_UNUSED void *context) {
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void on_stop(uv_async_t *stop) {
    uv_stop(stop->loop);
}

static void *run_loop(void *argument) {
    ControlServer *server = argument;
    uv_run(&server->loop, UV_RUN_DEFAULT);
    return NULL;
}

static void free_server(ControlServer *server) {
    while (server->clients.length > 0)
        dismiss(g_queue_peek_head(&server->clients));
    uv_walk(&server->loop, close_handle, NULL);
    run_loop(server);
    uv_loop_close(&server->loop);
    g_free(server);
}

// Returns a libuv status. libuv 1.44 cannot bind an abstract name itself.
static int serve_at(ControlServer *server, const ControlAddress *address) {
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -errno;
    uv_pipe_init(&server->loop, &server->listener, 0);
    int status = uv_pipe_open(&server->listener, listener);
    if (status == 0 &&
        bind(listener, (const struct sockaddr *)&address->socket, address->length) != 0)
        status = -errno;
    if (status == 0)
        status = uv_listen((uv_stream_t *)&server->listener, SOMAXCONN, on_connection);
    if (status == 0)
        status = uv_async_init(&server->loop, &server->stop, on_stop);
    return status == 0 ? -Thread_try_start(&server->thread, "control", run_loop, server) : status;
}

ControlServer *ControlServer_start(const StorePlace *place, Remote *crawl, GError **error) {
    ControlAddress address;
    if (!ControlAddress_find(&address, place->path, error))
        return NULL;
    ControlServer *server = g_new0(ControlServer, 1);
    server->crawl = crawl;
    server->listener.data = server;
    int status = uv_loop_init(&server->loop);
    if (status != 0)
        g_free(server);
    else if ((status = serve_at(server, &address)) != 0)
        free_server(server);
    else
        return server;
    Error_set(error, ERROR_FAILURE, "cannot open the control socket of %s: %s", place->path,
              uv_strerror(status));
    return NULL;
}

void ControlServer_stop(ControlServer *server) {
    if (!server)
        return;
    uv_async_send(&server->stop);
    pthread_join(server->thread, NULL);
    free_server(server);
}
