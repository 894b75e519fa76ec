// How a URL ended. The numbers are part of the stored format: add to the end, never reorder.
#pragma once

#include <stdbool.h>

typedef enum { OUTCOME_OK, OUTCOME_FAILED, OUTCOME_SKIPPED, OUTCOME_COUNT } Outcome;

// X(constant, name in records, title on screen)
#define REASONS(X)                                                                                 \
    X(NONE, NULL, "OK")                                                                            \
    X(HTTP, "http", "HTTP")                                                                        \
    X(DNS, "dns", "DNS")                                                                           \
    X(CONNECT, "connect", "Connect")                                                               \
    X(TLS, "tls", "TLS")                                                                           \
    X(TIMEOUT, "timeout", "Timeout")                                                               \
    X(INCOMPLETE, "incomplete", "Cut off")                                                         \
    X(DECODE, "decode", "Decode")                                                                  \
    X(TOO_LARGE, "too_large", "Size")                                                              \
    X(REDIRECT_LOOP, "redirect_loop", "Redirect")                                                  \
    X(PRIVATE_ADDRESS, "private_address", "Private")                                               \
    X(ROBOTS, "robots", "Robots")                                                                  \
    X(EXTRACT, "extract", "Extract")                                                               \
    X(CANCELLED, "cancelled", "Cancel")                                                            \
    X(SCOPE, "scope", "Scope")                                                                     \
    X(DUPLICATE, "duplicate", "Duplicate")                                                         \
    X(LOGOUT, "logout", "Logout")                                                                  \
    X(TRAP, "trap", "Trap")

#define REASON_CONSTANT(constant, name, title) REASON_##constant,
typedef enum { REASONS(REASON_CONSTANT) REASON_COUNT } Reason;

// What a refresh found. CHANGE_NONE in a crawl that was never refreshed.
typedef enum { CHANGE_NONE, CHANGE_NEW, CHANGE_CHANGED, CHANGE_SAME, CHANGE_GONE } Change;

const char *Outcome_name(Outcome outcome);
const char *Reason_name(Reason reason); // NULL for REASON_NONE
const char *Reason_title(Reason reason);
bool Reason_parse(const char *name, Reason *reason);
const char *Change_name(Change change); // NULL for CHANGE_NONE
