// Undoes a Content-Encoding as servers really send it. Any thread.
#pragma once

#include "base/verdict.h"

#include <glib.h>

// The value for Accept-Encoding.
#define DECOMPRESS_ACCEPTED "gzip, deflate, br, zstd"

// Points `*body` and `*length` at the decoded bytes: in `scratch`, or unchanged if `encoding` is
// NULL or meaningless. Returns REASON_NONE, or REASON_INCOMPLETE, REASON_DECODE or
// REASON_TOO_LARGE; with the last, the first `most` bytes are there.
Reason Decompress_body(const char *encoding, size_t most, const char **body, size_t *length,
                       GString *scratch);
