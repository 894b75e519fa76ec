// Watches libcurl's sockets on a libuv loop. libcurl stops watching a connection when a request
// ends and starts again with the next, so changes are gathered, and those that cancel out cost no
// system call. Requests that share a connection are gathered too. Network thread only.
#pragma once

#include <curl/curl.h>
#include <stdint.h>
#include <uv.h>

typedef struct Poller Poller;

// `events` are CURL_CSELECT_ bits; `owner` is what Poller_want was last given for the socket.
typedef void (*SocketReady)(void *owner, curl_socket_t socket, int events);

Poller *Poller_new(uv_loop_t *loop, SocketReady ready);
void Poller_free(Poller *poller);

// Promises that Poller_forget is called before this socket is closed.
void Poller_adopt(Poller *poller, curl_socket_t socket);
void Poller_forget(Poller *poller, curl_socket_t socket);

// `what` is a CURL_POLL_ value.
void Poller_want(Poller *poller, curl_socket_t socket, int what, void *owner);
// Call before the loop waits.
void Poller_apply(Poller *poller);

// libcurl names the connection that it is about to reuse only by its local port.
void Poller_note_port(Poller *poller, curl_socket_t socket, uint16_t port);
// What is sent from that port waits for Poller_uncork, and then leaves in few packets.
void Poller_cork(Poller *poller, uint16_t port);
void Poller_uncork(Poller *poller);
