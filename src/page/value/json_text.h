// Writes JSON that every reader of it accepts: compact, and with no NUL, lone surrogate or number
// out of range. Any thread.
#pragma once

#include "page/json.h"

// `text` is valid UTF-8. A NUL in it becomes U+FFFD.
void JsonText_append_string(GString *out, const char *text, size_t length);

// The shortest digits that read back the same; null for NaN and the infinities.
void JsonText_append_double(GString *out, double number);

// `scratch` is overwritten.
void JsonText_append_value(GString *out, const Json *json, JsonId id, GString *scratch);
