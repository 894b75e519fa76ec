// The Encoding standard's encodings, for the files that implement charset.h. Any thread.
#pragma once

#include "page/charset.h"

typedef enum {
    CHARSET_UTF8,
    CHARSET_EXTENDS_ASCII, // text without a byte above 127 is ASCII
    CHARSET_ESCAPED,       // ISO-2022-JP
    CHARSET_UTF16,
    CHARSET_REPLACEMENT, // unsafe to read: any text is one U+FFFD
    CHARSET_ROMANIAN,    // this and the next have one byte a character, and ICU lacks them
    CHARSET_USER_DEFINED,
} CharsetKind;

struct Charset {
    const char *name;
    CharsetKind kind;
    const char *decoder; // ICU's names
    const char *encoder; // NULL if the same
    const char *labels;  // each between spaces
};

// For a label that is known to exist.
const Charset *Charset_named(const char *label);

// The character for a byte in a charset that ICU lacks.
gunichar Charset_character(const Charset *charset, unsigned char byte);
