// Turns a match into the JSON value that is stored. One thread, the document's.
#pragma once

#include "page/document.h"
#include "page/select/match.h"

typedef enum {
    VALUE_TEXT,
    VALUE_NUMBER,
    VALUE_URL,
    VALUE_HTML,
    VALUE_MARKDOWN,
    VALUE_TYPE_COUNT
} ValueType;

const char *ValueType_name(ValueType type);

// Overwrites `scratch` with a match's text. False if it has none: a number, a boolean, or JSON
// other than a string.
bool Value_text(Document *document, const Match *match, GString *scratch);

// Appends the value, which is null if the match has none of this type. `scratch` is overwritten.
void Value_append(Document *document, const Match *match, ValueType type, GString *scratch,
                  GString *out);
