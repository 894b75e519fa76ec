// An index over JSON text, which stays where it is: numbers keep every digit, and only the strings
// that are asked for are ever decoded. It belongs to one thread.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// Values are numbered in the text's order, so a container's members follow it. An object's are a
// key and a value in turn.
typedef uint32_t JsonId;

typedef struct {
    const char *text; // as written: the first byte tells the type
    uint32_t length;
    JsonId end; // the first value that is not this one or inside it
} JsonValue;

// A zeroed index is empty, and setting `count` to 0 empties it.
typedef struct {
    JsonValue *values;
    JsonId count, capacity;
} Json;

void Json_release(Json *json);

// Adds the values in valid UTF-8 text: one, or one a line. On failure nothing is added.
bool Json_parse(Json *json, const char *text, size_t length, GError **error);

static inline char Json_type(const Json *json, JsonId id) {
    return json->values[id].text[0];
}

static inline bool Json_is_number(const Json *json, JsonId id) {
    return Json_type(json, id) == '-' || g_ascii_isdigit(Json_type(json, id));
}

// Walks a container's values, without the keys: the first is `Json_next(json, id, id)`.
// Returns 0 after the last, and at once for what is no container.
JsonId Json_next(const Json *json, JsonId container, JsonId previous);

// The value of an object's member, or 0. Of two with the same name, the last counts.
JsonId Json_member(const Json *json, JsonId object, const char *name);

double Json_number(const Json *json, JsonId number);

// Appends a string's text. An escaped NUL or half a surrogate pair becomes U+FFFD.
void Json_append_text(const Json *json, JsonId string, GString *out);
