// What a piece of the screen is. Drawing names roles, and a theme gives them colours.
#pragma once

// X(constant, name in a theme). States and phases are in the order of CrawlState and Phase.
#define ROLES(X)                                                                                   \
    X(TEXT, "text")                                                                                \
    X(DIM, "dim")                                                                                  \
    X(STRONG, "strong")                                                                            \
    X(HOST, "host")                                                                                \
    X(GOOD, "good")                                                                                \
    X(WARNING, "warning")                                                                          \
    X(BAD, "bad")                                                                                  \
    X(MATCH, "match")                                                                              \
    X(RULE, "rule")                                                                                \
    X(TITLE, "title")                                                                              \
    X(FOCUS, "focus")                                                                              \
    X(HEADING, "heading")                                                                          \
    X(SELECTED, "selected")                                                                        \
    X(BAR, "bar")                                                                                  \
    X(TAB, "tab")                                                                                  \
    X(KEY, "key")                                                                                  \
    X(RUNNING, "running")                                                                          \
    X(PAUSED, "paused")                                                                            \
    X(FINISHED, "finished")                                                                        \
    X(STOPPED, "stopped")                                                                          \
    X(DNS, "dns")                                                                                  \
    X(CONNECT, "connect")                                                                          \
    X(TLS, "tls")                                                                                  \
    X(WAIT, "wait")                                                                                \
    X(DOWNLOAD, "download")                                                                        \
    X(LOW, "low")                                                                                  \
    X(MIDDLE, "middle")                                                                            \
    X(HIGH, "high")

#define ROLE_CONSTANT(constant, name) ROLE_##constant,
typedef enum { ROLES(ROLE_CONSTANT) ROLE_COUNT } Role;
