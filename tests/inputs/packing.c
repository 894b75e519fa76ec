#include "packing.h"

#define ZLIB_CONST
#include <brotli/encode.h>
#include <zlib.h>
#include <zstd.h>

static size_t deflate_into(GString *out, int framing, const char *bytes, size_t length) {
    z_stream zlib = {.next_in = (const Bytef *)bytes,
                     .avail_in = (uInt)length,
                     .next_out = (Bytef *)out->str,
                     .avail_out = (uInt)out->len};
    deflateInit2(&zlib, Z_BEST_SPEED, Z_DEFLATED, framing, 8, Z_DEFAULT_STRATEGY);
    deflate(&zlib, Z_FINISH);
    deflateEnd(&zlib);
    return zlib.total_out;
}

GString *Packing_apply(Packing packing, const char *bytes, size_t length) {
    static const int framings[] = {MAX_WBITS + 16, MAX_WBITS, -MAX_WBITS};
    size_t size = length + length / 8 + 1024;
    GString *out = g_string_set_size(g_string_new(NULL), size);
    if (packing == PACK_ZSTD)
        size = ZSTD_compress(out->str, size, bytes, length, 1);
    else if (packing == PACK_BROTLI)
        BrotliEncoderCompress(4, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, length,
                              (const uint8_t *)bytes, &size, (uint8_t *)out->str);
    else
        size = deflate_into(out, framings[packing], bytes, length);
    return g_string_truncate(out, size);
}

const char *Packing_label(Packing packing) {
    static const char *const labels[] = {"gzip", "deflate", "deflate", "br", "zstd"};
    return labels[packing];
}
