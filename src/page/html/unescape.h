// Turns source text into what it stands for: the standard's newline normalisation, its treatment
// of NUL, and its character reference states. Any thread.
#pragma once

#include "page/html/arena.h"

typedef enum {
    TEXT_PLAIN,     // known to need no change
    TEXT_DATA,      // references; NUL is left to the tree builder
    TEXT_CDATA,     // NUL is left to the tree builder
    TEXT_RCDATA,    // references
    TEXT_ATTRIBUTE, // references, but for those that look like a URL's parameters
    TEXT_RAW,
} TextKind;

// The bytes without which text of any kind stands for itself.
ALWAYS_INLINE Matches Bytes_are_escapes(Bytes bytes) {
    return (bytes == '&') | (bytes == '\r') | (bytes == 0);
}

// What a name stands for, given with its semicolon: "eacute;". NULL if HTML has no such name.
const char *Html_entity(Slice name);

// Returns `source` itself, or text in the arena.
Slice Html_unescape(Slice source, TextKind kind, Arena *arena);
