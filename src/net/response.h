// What one request brought, or has brought so far. It belongs to one thread at a time.
#pragma once

#include "base/clock.h"
#include "base/phase.h"
#include "base/verdict.h"
#include "net/budget.h"

#include <glib.h>

// Why a request was called off through no fault of the URL's.
typedef enum { SETBACK_NONE, SETBACK_MEMORY, SETBACK_DESCRIPTORS } Setback;

typedef struct {
    Reason reason;     // REASON_NONE if the server's answer is whole
    const char *cause; // static
    char *message;
    bool transient;   // another attempt may go better
    bool unreachable; // what a lost network looks like, unlike a refusal
    bool try_http1;
} Fault;

typedef struct {
    Micros started, ended;       // monotonic
    Micros entered[PHASE_COUNT]; // 0 for a phase that was passed over
    Phase phase;

    Setback setback;
    Fault fault;
    bool sent;         // the server may have seen the request
    bool peer_private; // it came from a private address
    bool multiplexed;

    int status;       // 0 until a final status line has come
    GString *headers; // "Name: value" lines, each ending in NUL; NULL before the first
    int64_t declared; // Content-Length, or -1
    size_t received;
    bool body_kept; // else it was not wanted, and `body` is empty
    char *body;
    size_t length, capacity;
    size_t needs; // after SETBACK_MEMORY, the room to have before trying again
    Budget *budget;
} Response;

void Response_add_header(Response *response, const char *line, size_t length);
// The value of the first header of that name after the value `after` (NULL: from the start).
const char *Response_next_header(const Response *response, const char *name, const char *after);
const char *Response_header(const Response *response, const char *name);
// Of several such headers the last counts, as in a browser. NULL if there is none.
const char *Response_content_type(const Response *response);

// How long Retry-After asks to wait; 0 if it is absent or invalid.
Micros Response_retry_after(const Response *response, Micros real_now);
// Time spent in each phase up to `now` or the end, or -1.
void Response_phase_spans(const Response *response, Micros now, Micros spans[PHASE_COUNT]);

// Makes room for `capacity` bytes of body, charged to the budget.
void Response_reserve(Response *response, size_t capacity);
void Response_drop_body(Response *response);
void Response_clear(Response *response);
