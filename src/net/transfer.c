#include "net/transfer.h"

#include "net/address.h"
#include "net/fault.h"
#include "net/receive.h"

#include <errno.h>
#include <netinet/in.h>
#include <unistd.h>

enum { SHAPE_UNIQUE = 1 << 3 };

static void enter(Transfer *transfer, Phase phase) {
    Response *response = transfer->response;
    if (!response)
        return;
    response->phase = phase;
    if (!response->entered[phase])
        response->entered[phase] = g_get_monotonic_time();
}

static int on_resolve(void *resolver, void *reserved, void *data) {
    (void)resolver, (void)reserved;
    enter(data, PHASE_DNS);
    return 0;
}

static CURLcode on_tls(CURL *easy, void *context, void *data) {
    (void)easy, (void)context;
    enter(data, PHASE_TLS);
    return CURLE_OK;
}

// Behind a proxy the address is the proxy's, and only the URL's own name can tell.
static bool admit_peer(Transfer *transfer, bool address_private, int port) {
    transfer->proxied = Profile_is_proxy(transfer->profile, transfer->https, transfer->port, port);
    transfer->response->peer_private = transfer->proxied ? transfer->name_private : address_private;
    transfer->refused_private = transfer->response->peer_private && !transfer->may_be_private;
    return !transfer->refused_private;
}

static curl_socket_t on_open(void *data, curlsocktype purpose, struct curl_sockaddr *peer) {
    (void)purpose;
    Transfer *transfer = data;
    enter(transfer, PHASE_CONNECT);
    // The port lies at the same place in IPv4 and IPv6 addresses.
    int port = ntohs(((const struct sockaddr_in *)&peer->addr)->sin_port);
    if (!admit_peer(transfer, Address_is_private(&peer->addr), port))
        return CURL_SOCKET_BAD;
    curl_socket_t opened = socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
    if (opened == CURL_SOCKET_BAD)
        transfer->lacked_descriptor |= errno == EMFILE || errno == ENFILE;
    else
        Poller_adopt(transfer->poller, opened);
    transfer->opened = opened;
    return opened;
}

static int on_close(void *poller, curl_socket_t socket) {
    Poller_forget(poller, socket);
    return close(socket);
}

// A pooled connection is not opened again, so its address is checked here too.
// NOLINTNEXTLINE(readability-non-const-parameter): libcurl's signature
static int on_connected(void *data, char *peer, char *local, int peer_port, int local_port) {
    (void)local;
    Transfer *transfer = data;
    if (!admit_peer(transfer, Address_name_is_private(peer, strlen(peer)), peer_port))
        return CURL_PREREQFUNC_ABORT;
    if (transfer->https)
        Poller_note_port(transfer->poller, transfer->opened, (uint16_t)local_port);
    if (transfer->multiplex)
        Poller_cork(transfer->poller, (uint16_t)local_port);
    enter(transfer, PHASE_WAIT);
    transfer->response->sent = true;
    return CURL_PREREQFUNC_OK;
}

static size_t on_header(char *line, size_t size, size_t count, void *data) {
    Transfer *transfer = data;
    enter(transfer, PHASE_DOWNLOAD);
    return Receive_header(transfer, line, size * count) ? size * count : 0;
}

static size_t on_body(char *bytes, size_t size, size_t count, void *data) {
    return Receive_body(data, bytes, size * count) ? size * count : 0;
}

Transfer *Transfer_new(Profile *profile, CURLSH *share, Poller *poller) {
    CURL *easy = curl_easy_init();
    if (!easy)
        g_error("out of memory");
    Transfer *transfer = g_new(Transfer, 1);
    *transfer = (Transfer){easy, Profile_ref(profile), poller, SHAPE_UNIQUE, .link.data = transfer};
    curl_easy_setopt(easy, CURLOPT_SHARE, share);
    Profile_prepare(profile, easy);
    curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->detail);
    curl_easy_setopt(easy, CURLOPT_RESOLVER_START_FUNCTION, on_resolve);
    curl_easy_setopt(easy, CURLOPT_RESOLVER_START_DATA, transfer);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, on_open);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETFUNCTION, on_close);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETDATA, poller);
    curl_easy_setopt(easy, CURLOPT_SSL_CTX_FUNCTION, on_tls);
    curl_easy_setopt(easy, CURLOPT_SSL_CTX_DATA, transfer);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    return transfer;
}

void Transfer_free(Transfer *transfer) {
    curl_easy_cleanup(transfer->easy);
    curl_slist_free_all(transfer->own_headers);
    Profile_unref(transfer->profile);
    g_free(transfer);
}

static void reshape(Transfer *transfer, const Request *request) {
    bool unique = request->method || request->etag || request->last_modified || request->login;
    unsigned shape = (unique ? SHAPE_UNIQUE : 0U) | (request->with_secrets ? 1U : 0U) |
                     (request->http1_only ? 2U : 0U) | (request->multiplex ? 4U : 0U);
    if (!unique && shape == transfer->shape)
        return;
    struct curl_slist *previous = transfer->own_headers;
    transfer->own_headers = Profile_shape(transfer->profile, request, transfer->easy);
    transfer->shape = shape;
    curl_slist_free_all(previous);
}

// Only a proxy hides the address, so only then is the name looked at.
static void read_host(Transfer *transfer, const char *host) {
    if (!transfer->profile->proxies_http && !transfer->profile->proxies_https)
        return;
    const char *colon = strrchr(host, ':');
    bool has_port = colon && !strchr(colon, ']');
    int usual_port = transfer->https ? 443 : 80;
    transfer->port = has_port ? (int)g_ascii_strtoll(colon + 1, NULL, 10) : usual_port;
    transfer->name_private =
        Address_name_is_private(host, has_port ? (size_t)(colon - host) : strlen(host));
}

bool Transfer_begin(Transfer *transfer, const Request *request, const char *cookie_text,
                    Response *response) {
    transfer->url = request->url;
    transfer->host = request->host;
    transfer->response = response;
    transfer->wish = request->wish;
    transfer->most = request->most;
    transfer->opened = CURL_SOCKET_BAD;
    transfer->multiplex = request->multiplex;
    transfer->https = request->url[4] == 's';
    transfer->may_be_private = request->may_be_private;
    transfer->repeatable = !request->method;
    transfer->asked_for_range = request->with_secrets && transfer->profile->has_range_header;
    transfer->proxied = transfer->lacked_descriptor = false;
    transfer->headers_done = transfer->satisfied = false;
    transfer->detail[0] = '\0';
    read_host(transfer, request->host);
    transfer->refused_private = transfer->name_private && !request->may_be_private;
    if (transfer->refused_private)
        return false;
    if (g_strcmp0(request->method, "HEAD") == 0)
        transfer->wish = KEEP_NOTHING;
    Response_reserve(response, request->expected);
    reshape(transfer, request);
    if (cookie_text || transfer->has_cookie_text)
        curl_easy_setopt(transfer->easy, CURLOPT_COOKIE, cookie_text);
    transfer->has_cookie_text = cookie_text != NULL;
    curl_easy_setopt(transfer->easy, CURLOPT_URL, request->url);
    return true;
}

// A lookup, or reading the CA bundle, fails like any other when no descriptor is left.
static bool descriptors_are_spent(void) {
    int pair[2];
    if (pipe(pair) != 0)
        return true;
    close(pair[0]);
    close(pair[1]);
    return false;
}

static void explain(Transfer *transfer, CURLcode code) {
    Response *response = transfer->response;
    if (transfer->refused_private) {
        response->fault = (Fault){
            .reason = REASON_PRIVATE_ADDRESS,
            .cause = "private address",
            .message = g_strdup("a public host led to a private address; see --allow-private"),
        };
    } else if (!response->sent && (transfer->lacked_descriptor || descriptors_are_spent())) {
        response->setback = SETBACK_DESCRIPTORS;
    } else {
        long os_error = 0;
        curl_easy_getinfo(transfer->easy, CURLINFO_OS_ERRNO, &os_error);
        response->fault = Fault_from_curl(code, transfer->detail, response->phase, (int)os_error,
                                          transfer->proxied);
    }
}

void Transfer_end(Transfer *transfer, CURLcode code) {
    Response *response = transfer->response;
    response->ended = g_get_monotonic_time();
    // libcurl can call an answer complete that stops inside its headers, or on a reset stream.
    if (code == CURLE_OK &&
        (!transfer->headers_done || response->declared > (int64_t)response->length))
        code = CURLE_PARTIAL_FILE;
    bool explained = response->fault.reason || response->setback;
    if (code != CURLE_OK && !transfer->satisfied && !explained)
        explain(transfer, code);
    if (response->fault.reason || response->setback || !response->body_kept)
        Response_drop_body(response);
    transfer->response = NULL;
}
