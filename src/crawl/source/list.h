// Reads URL lists as people save them, in flat memory.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    // A clean URL, and the "user:password" it was written with or NULL. False stops the reading.
    bool (*url)(const char *url, size_t length, const char *credentials, void *context);
    void (*warn)(const char *message, void *context); // "FILE:LINE: ..."
    void *context;
    void (*stalled)(void *context); // optional: it is about to wait for more input
} ListVisitor;

// `name` is for messages. A list that is unreadable, ambiguous or without any URL is ERROR_USAGE.
bool List_read(int descriptor, const char *name, const ListVisitor *visitor, GError **error);
