// An element's text as a reader sees it. Any thread.
#pragma once

#include "page/html/bytes.h"
#include <libxml/tree.h>

// Appends the text inside an element or a document: without scripts and styles, with blocks and
// lines apart, and with white space collapsed and trimmed.
void VisibleText_append(const xmlNode *root, GString *out);

// Appends any text with its white space collapsed and trimmed.
void VisibleText_append_collapsed(const char *text, GString *out);

// Copies text to `out` with each run of white space as one space, and none at its start unless
// `in_word`. Returns the copy's end. It may write BYTES past that, and read up to `readable_end`.
ALWAYS_INLINE char *VisibleText_collapse(char *out, bool in_word, Slice text,
                                         const char *readable_end) {
    while (text.start < text.end) {
        Bytes bytes = Bytes_load(text.start, readable_end);
        Matches are_spaces = Bytes_are_spaces(bytes);
        bytes = (bytes & ~(Bytes)are_spaces) | ((Bytes)are_spaces & ' ');
        memcpy(out, &bytes, BYTES);

        unsigned stop = 1U << MIN(Slice_length(text), BYTES);
        unsigned spaces = Matches_bits(are_spaces) & (stop - 1);
        int kept = __builtin_ctz((spaces & (spaces << 1 | !in_word)) | stop);
        out += kept;
        text.start += kept + __builtin_ctz(~(spaces >> kept));
        in_word = kept > 0 && !(spaces >> (kept - 1) & 1);
    }
    return out;
}
