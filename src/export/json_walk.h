// Walks the JSON text of a record's data, which crawltop wrote and which ends in NUL. Values are
// handed on as they are written, so 64-bit integers stay exact. Unlike a parse, a walk takes no
// memory and has no limit that could lose a record. Any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>

// One value, with its quotes or brackets.
typedef struct {
    const char *text;
    size_t length;
} JsonSpan;

typedef struct {
    const char *at;
    JsonSpan key; // in an object
    JsonSpan value;
    bool in_object;
} JsonWalk;

// The value that starts at `text`.
JsonSpan JsonSpan_at(const char *text);
// Appends what a string stands for.
void JsonSpan_decode(JsonSpan string, GString *out);

// Starts before the first member of an object or array.
JsonWalk JsonWalk_enter(const char *container);
bool JsonWalk_next(JsonWalk *walk);
