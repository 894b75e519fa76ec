// The curl-multi event loop: one request in, one response out. It queues nothing and follows no
// redirect. All of it belongs to the thread that runs the libuv loop.
#pragma once

#include "net/request.h"
#include "net/response.h"

#include <uv.h>

typedef struct Net Net;
typedef struct Transfer Transfer;

// Called from Net_drive when a response is complete. It must not call into the Net.
typedef void (*ResponseDone)(void *owner, void *context);

// Raises the process's limit on descriptors as far as it may. `budget` must outlive the responses.
Net *Net_new(uv_loop_t *loop, Budget *budget, ResponseDone done, void *context);
// No transfer may be running. The loop must run once more, to close its handles.
void Net_free(Net *net);

// Applies to requests that start from now on.
void Net_configure(Net *net, const NetOptions *options);
// Forgets all cookies, and takes NAME=VALUE text, the name of a cookie file, or NULL.
void Net_set_cookies(Net *net, const char *cookie);

// How many requests at once the descriptors allow. It falls if they run out all the same.
uint32_t Net_most_requests(const Net *net);

// Fills `response` as the answer comes. The result is valid until `done` or Net_abort.
Transfer *Net_start(Net *net, const Request *request, Response *response, void *owner);
// Ends a transfer without calling `done`.
void Net_abort(Net *net, Transfer *transfer);

// Closes idle connections that so few URLs cannot use, rather than thousands at the very end.
void Net_close_surplus(Net *net, uint64_t urls_left);

// Sends what was started and reports what has ended.
void Net_drive(Net *net);
// Whether Net_drive has more to do at once.
bool Net_has_work(const Net *net);
// Call before the loop waits.
void Net_rest(Net *net);
