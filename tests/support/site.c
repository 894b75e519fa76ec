#include "support/site.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { THREAD_STACK = 512 << 10 };

struct Site {
    SiteRoute *routes;
    struct sockaddr_in address;
    char *host;
    int holder; // bound, and never listening: it keeps the port while the site is stopped
    int listener;
    pthread_t acceptor;

    pthread_mutex_t lock; // for all below
    pthread_cond_t changed;
    bool running, gate_open;
    GPtrArray *connections, *log;
    GHashTable *counts; // by target
    unsigned accepted, active, peak;
};

typedef struct {
    SiteCall call; // first, so that a call leads back here
    pthread_t thread;
    int socket;
    unsigned number;
    bool answering, replied;
    bool ended; // under the site's lock
} Connection;

typedef struct {
    SiteRequest request; // first, likewise
    GHashTable *headers; // by their names in lower case
} Entry;

static unsigned living_sites;

static void free_entry(void *pointer) {
    Entry *entry = pointer;
    g_free(entry->request.method);
    g_free(entry->request.target);
    g_free(entry->request.headers);
    g_free(entry->request.body);
    g_hash_table_unref(entry->headers);
    g_free(entry);
}

const char *SiteRequest_header(const SiteRequest *request, const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_hash_table_lookup(((const Entry *)request)->headers, lower);
}

static bool read_line(FILE *stream, GString *line) {
    g_string_truncate(line, 0);
    for (int byte; (byte = getc_unlocked(stream)) != EOF;) {
        g_string_append_c(line, (char)byte);
        if (byte == '\n')
            return true;
    }
    return false;
}

static void read_headers(FILE *stream, Entry *entry) {
    g_autoptr(GString) line = g_string_new(NULL);
    GString *all = g_string_new(NULL);
    while (read_line(stream, line) && strchr(line->str, ':')) {
        g_string_append(all, line->str);
        char *colon = strchr(line->str, ':');
        *colon = '\0';
        if (!SiteRequest_header(&entry->request, line->str))
            g_hash_table_insert(entry->headers, g_ascii_strdown(line->str, -1),
                                g_strdup(g_strstrip(colon + 1)));
    }
    entry->request.headers = g_string_free(all, FALSE);
}

static Entry *read_request(FILE *stream) {
    g_autoptr(GString) line = g_string_new(NULL);
    if (!read_line(stream, line))
        return NULL;
    const char *first = strchr(line->str, ' '), *last = strrchr(line->str, ' ');
    if (first == last)
        return NULL;
    Entry *entry = g_new0(Entry, 1);
    SiteRequest *request = &entry->request;
    request->at = g_get_monotonic_time();
    request->method = g_strndup(line->str, (size_t)(first - line->str));
    request->target = g_strndup(first + 1, (size_t)(last - first - 1));
    entry->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    read_headers(stream, entry);
    const char *announced = SiteRequest_header(request, "Content-Length");
    size_t length = announced ? g_ascii_strtoull(announced, NULL, 10) : 0;
    request->body = g_malloc0(length + 1);
    request->body_length = fread(request->body, 1, length, stream);
    return entry;
}

static void note_arrival(Connection *connection, SiteRequest *request) {
    Site *site = connection->call.site;
    pthread_mutex_lock(&site->lock);
    request->connection = connection->number;
    request->nth = GPOINTER_TO_UINT(g_hash_table_lookup(site->counts, request->target)) + 1;
    g_hash_table_insert(site->counts, request->target, GUINT_TO_POINTER(request->nth));
    g_ptr_array_add(site->log, request);
    site->active++;
    site->peak = MAX(site->peak, site->active);
    pthread_mutex_unlock(&site->lock);
    connection->call.request = request;
    connection->answering = connection->replied = false;
}

// Before the first byte leaves, or a client's next request could be counted beside this one.
static void note_answer(Connection *connection) {
    Site *site = connection->call.site;
    pthread_mutex_lock(&site->lock);
    site->active -= !connection->answering;
    pthread_mutex_unlock(&site->lock);
    connection->answering = true;
}

bool SiteCall_send(SiteCall *call, const void *bytes, size_t length) {
    Connection *connection = (Connection *)call;
    note_answer(connection);
    for (size_t done = 0; done < length;) {
        ssize_t sent =
            send(connection->socket, (const char *)bytes + done, length - done, MSG_NOSIGNAL);
        if (sent < 0)
            return false;
        done += (size_t)sent;
    }
    return true;
}

void SiteCall_reply(SiteCall *call, const SiteRoute *answer) {
    const char *body = answer->raw ? answer->raw : answer->body ? answer->body : "";
    size_t length = answer->length ? answer->length : strlen(body);
    if (answer->raw) {
        SiteCall_send(call, body, length);
        return;
    }
    const char *type = answer->type ? answer->type : "text/html; charset=utf-8";
    g_autoptr(GString) response = g_string_new(NULL);
    g_string_printf(response, "HTTP/1.1 %d X\r\n", answer->status ? answer->status : 200);
    if (*type)
        g_string_append_printf(response, "Content-Type: %s\r\n", type);
    g_string_append_printf(response, "Content-Length: %zu\r\n%s\r\n", length,
                           answer->headers ? answer->headers : "");
    if (strcmp(call->request->method, "HEAD") != 0)
        g_string_append_len(response, body, (gssize)length);
    ((Connection *)call)->replied = SiteCall_send(call, response->str, response->len);
}

void SiteCall_html(SiteCall *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *body = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    SiteCall_reply(call, &(SiteRoute){.body = body});
}

static bool await(Site *site, Micros span, bool for_gate) {
    Micros end = g_get_monotonic_time() + span;
    struct timespec until = {end / SECOND, end % SECOND * 1000};
    pthread_mutex_lock(&site->lock);
    while (site->running && !(for_gate && site->gate_open) && g_get_monotonic_time() < end)
        pthread_cond_timedwait(&site->changed, &site->lock, &until);
    bool running = site->running;
    pthread_mutex_unlock(&site->lock);
    return running;
}

bool SiteCall_sleep(SiteCall *call, Micros span) {
    return await(call->site, span, false);
}

bool SiteCall_await_gate(SiteCall *call) {
    return await(call->site, HOUR, true);
}

static bool target_fits(const char *pattern, const char *target) {
    if (!pattern)
        return true;
    if (strcmp(pattern, "*") == 0)
        return strcmp(target, "/robots.txt") != 0;
    return strchr(pattern, '*') ? g_pattern_match_simple(pattern, target)
                                : strcmp(pattern, target) == 0;
}

static const SiteRoute *find_route(const Site *site, const SiteRequest *request) {
    static const SiteRoute NOT_FOUND = {.status = 404};
    for (const SiteRoute *route = site->routes; route->target; route++)
        if (target_fits(route->target, request->target) &&
            (!route->times || request->nth <= route->times))
            return route;
    return &NOT_FOUND;
}

static void answer_request(SiteCall *call) {
    const SiteRoute *route = find_route(call->site, call->request);
    call->context = route->context;
    if ((route->gated && !SiteCall_await_gate(call)) || !SiteCall_sleep(call, route->delay))
        return;
    if (route->handler)
        route->handler(call);
    else
        SiteCall_reply(call, route);
}

static void *serve_connection(void *pointer) {
    Connection *connection = pointer;
    Site *site = connection->call.site;
    FILE *stream = fdopen(connection->socket, "r");
    for (Entry *entry; (entry = read_request(stream));) {
        note_arrival(connection, &entry->request);
        answer_request(&connection->call);
        note_answer(connection);
        if (!connection->replied)
            break;
    }
    pthread_mutex_lock(&site->lock);
    connection->ended = true;
    pthread_mutex_unlock(&site->lock);
    // A process that is being started may hold a copy of the socket, which close() would leave
    // open.
    shutdown(connection->socket, SHUT_RDWR);
    fclose(stream);
    return NULL;
}

static void join_connection(void *pointer) {
    pthread_join(((Connection *)pointer)->thread, NULL);
    g_free(pointer);
}

static void start_connection(Site *site, int socket) {
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    Connection *connection = g_new0(Connection, 1);
    connection->call.site = site;
    connection->socket = socket;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, THREAD_STACK);
    pthread_mutex_lock(&site->lock);
    for (guint i = site->connections->len; i-- > 0;)
        if (((Connection *)site->connections->pdata[i])->ended)
            g_ptr_array_remove_index_fast(site->connections, i);
    connection->number = ++site->accepted;
    g_ptr_array_add(site->connections, connection);
    if (pthread_create(&connection->thread, &small, serve_connection, connection) != 0)
        g_error("the test site ran out of threads");
    pthread_mutex_unlock(&site->lock);
    pthread_attr_destroy(&small);
}

static void *accept_connections(void *pointer) {
    Site *site = pointer;
    while (await(site, 0, false)) {
        int socket = accept4(site->listener, NULL, NULL, SOCK_CLOEXEC);
        if (socket >= 0)
            start_connection(site, socket);
    }
    return NULL;
}

static int bind_socket(Site *site) {
    int bound = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    socklen_t size = sizeof site->address;
    setsockopt(bound, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    assert_int_equal(bind(bound, (struct sockaddr *)&site->address, size), 0);
    assert_int_equal(getsockname(bound, (struct sockaddr *)&site->address, &size), 0);
    return bound;
}

static void announce(Site *site, bool *flag, bool value) {
    pthread_mutex_lock(&site->lock);
    *flag = value;
    pthread_cond_broadcast(&site->changed);
    pthread_mutex_unlock(&site->lock);
}

void Site_restart(Site *site) {
    Site_stop(site);
    site->listener = bind_socket(site);
    assert_int_equal(listen(site->listener, SOMAXCONN), 0);
    announce(site, &site->running, true);
    assert_int_equal(pthread_create(&site->acceptor, NULL, accept_connections, site), 0);
}

void Site_stop(Site *site) {
    if (!site->running)
        return;
    shutdown(site->listener, SHUT_RDWR);
    announce(site, &site->running, false);
    pthread_join(site->acceptor, NULL);
    close(site->listener);
    pthread_mutex_lock(&site->lock);
    for (guint i = 0; i < site->connections->len; i++) {
        const Connection *connection = site->connections->pdata[i];
        if (!connection->ended)
            shutdown(connection->socket, SHUT_RDWR);
    }
    pthread_mutex_unlock(&site->lock);
    g_ptr_array_set_size(site->connections, 0);
}

static void free_site(void *pointer) {
    Site *site = pointer;
    Site_stop(site);
    close(site->holder);
    g_ptr_array_unref(site->connections);
    g_hash_table_unref(site->counts);
    g_ptr_array_unref(site->log);
    pthread_cond_destroy(&site->changed);
    pthread_mutex_destroy(&site->lock);
    g_free(site->routes);
    g_free(site);
    living_sites--;
}

Site *Site_start(const char *address, const SiteRoute *routes) {
    size_t count = 1;
    while (routes[count - 1].target)
        count++;
    Site *site = g_new0(Site, 1);
    site->routes = g_memdup2(routes, count * sizeof *routes);
    site->connections = g_ptr_array_new_with_free_func(join_connection);
    site->log = g_ptr_array_new_with_free_func(free_entry);
    site->counts = g_hash_table_new(g_str_hash, g_str_equal);
    pthread_mutex_init(&site->lock, NULL);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&site->changed, &monotonic);

    site->address.sin_family = AF_INET;
    site->address.sin_addr.s_addr = htonl(INADDR_LOOPBACK + living_sites++);
    if (address)
        assert_true(g_str_has_prefix(address, "127.") &&
                    inet_aton(address, &site->address.sin_addr));
    site->holder = bind_socket(site);
    site->host =
        Lab_text("%s:%u", inet_ntoa(site->address.sin_addr), ntohs(site->address.sin_port));
    Site_restart(Lab_keep(site, free_site));
    return site;
}

void Site_open_gate(Site *site) {
    announce(site, &site->gate_open, true);
}

void Site_close_gate(Site *site) {
    announce(site, &site->gate_open, false);
}

const char *Site_host(const Site *site) {
    return site->host;
}

const char *Site_url(const Site *site, const char *path) {
    return Lab_text("http://%s%s", site->host, path);
}

static GPtrArray *requests_for(Site *site, const char *target) {
    GPtrArray *found = g_ptr_array_new();
    pthread_mutex_lock(&site->lock);
    for (guint i = 0; i < site->log->len; i++)
        if (target_fits(target, ((SiteRequest *)site->log->pdata[i])->target))
            g_ptr_array_add(found, site->log->pdata[i]);
    pthread_mutex_unlock(&site->lock);
    return found;
}

size_t Site_count(Site *site, const char *target) {
    g_autoptr(GPtrArray) found = requests_for(site, target);
    return found->len;
}

const SiteRequest *Site_request(Site *site, const char *target, size_t index) {
    g_autoptr(GPtrArray) found = requests_for(site, target);
    if (index >= found->len)
        Lab_fail(__FILE__, __LINE__, "only %u requests for %s", found->len,
                 target ? target : "all");
    return found->pdata[index];
}

const char *Site_targets(Site *site) {
    g_autoptr(GPtrArray) found = requests_for(site, "*");
    for (guint i = 0; i < found->len; i++)
        found->pdata[i] = ((SiteRequest *)found->pdata[i])->target;
    return Lab_join_sorted(found);
}

static unsigned read_locked(Site *site, const unsigned *figure) {
    pthread_mutex_lock(&site->lock);
    unsigned value = *figure;
    pthread_mutex_unlock(&site->lock);
    return value;
}

unsigned Site_active(Site *site) {
    return read_locked(site, &site->active);
}

unsigned Site_peak(Site *site) {
    return read_locked(site, &site->peak);
}

void Site_reset_peak(Site *site) {
    pthread_mutex_lock(&site->lock);
    site->peak = site->active;
    pthread_mutex_unlock(&site->lock);
}
