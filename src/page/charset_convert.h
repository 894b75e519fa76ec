// Converts between UTF-8 and the other charsets. Any thread: each keeps its converters open.
#pragma once

#include "page/charset.h"
#include "page/html/bytes.h"

// Appends `bytes` as UTF-8, with U+FFFD for what is not valid in `charset`.
void Charset_convert(const Charset *charset, Slice bytes, GString *out);
