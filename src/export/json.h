// Walks and writes the JSON text of a record's data. Values are handed on as they are written,
// because a parse into doubles would round 64-bit integers. The text must end in NUL. Any thread.
#pragma once

#include <cJSON.h>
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
// Appends what a string stands for, with U+FFFD for NUL and for half a surrogate pair.
void JsonSpan_decode(JsonSpan string, GString *out);

// Starts before the first member of an object or array.
JsonWalk JsonWalk_enter(const char *container);
bool JsonWalk_next(JsonWalk *walk);

void Json_append(GString *out, cJSON *item);
void Json_append_string(GString *out, const char *text);
