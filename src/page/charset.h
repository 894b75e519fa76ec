// The web's character encodings, by the WHATWG Encoding standard. Any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Charset Charset; // static: never freed

const Charset *Charset_for_label(const char *label, size_t length); // NULL if unknown
const char *Charset_name(const Charset *charset);
bool Charset_is_utf8(const Charset *charset);

typedef enum { MARKUP_NONE, MARKUP_HTML, MARKUP_XML } Markup;

// A body as valid UTF-8 without a BOM. It may hold NUL, and need not end in one.
typedef struct {
    const char *text; // in the body itself when that needed no change, else in the scratch
    size_t length;
    const Charset *charset;
} Decoded;

// Decodes by the BOM, else the Content-Type's charset (`content_type` may be NULL), else what the
// markup declares, else as UTF-8 if it is that, else as windows-1252.
Decoded Charset_decode(const char *body, size_t length, const char *content_type, Markup markup,
                       GString *scratch);

// Appends UTF-8 text in `charset`, for a URL's query: what it lacks becomes %26%23NNN%3B.
void Charset_encode_query(const Charset *charset, const char *text, size_t length, GString *out);
