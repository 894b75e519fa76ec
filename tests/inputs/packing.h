// Compressed bodies for tests.
#pragma once

#include <glib.h>

typedef enum { PACK_GZIP, PACK_ZLIB, PACK_RAW, PACK_BROTLI, PACK_ZSTD, PACK_COUNT } Packing;

GString *Packing_apply(Packing packing, const char *bytes, size_t length);
const char *Packing_label(Packing packing); // for Content-Encoding
