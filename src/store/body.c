#include "store/body.h"

#include "base/error.h"

#include <zstd.h>

// A negative level skips the Huffman tables. Making them is half the cost of a small page, which
// they barely shrink, and a tenth of the cost of a large one, which they shrink by a fifth.
static int level_for(size_t length) {
    return length < 4096 ? -1 : 1;
}

struct BodyCodec {
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
};

BodyCodec *BodyCodec_new(void) {
    return g_new0(BodyCodec, 1);
}

void BodyCodec_free(BodyCodec *codec) {
    if (!codec)
        return;
    ZSTD_freeCCtx(codec->packer);
    ZSTD_freeDCtx(codec->unpacker);
    g_free(codec);
}

GBytes *BodyCodec_pack(BodyCodec *codec, const char *body, size_t length) {
    if (!codec->packer)
        codec->packer = ZSTD_createCCtx();
    size_t room = ZSTD_compressBound(length);
    void *frame = g_malloc(room);
    size_t size = ZSTD_compressCCtx(codec->packer, frame, room, body, length, level_for(length));
    if (ZSTD_isError(size)) // with room for the worst case, only for want of memory
        g_error("cannot compress a body: %s", ZSTD_getErrorName(size));
    return g_bytes_new_take(g_realloc(frame, size), size);
}

bool BodyCodec_unpack(BodyCodec *codec, const void *packed, size_t length, GString *body,
                      GError **error) {
    // No frame expands further than this, so a larger size is damage and is not allocated.
    unsigned long long most = (unsigned long long)length * (ZSTD_BLOCKSIZE_MAX / 4);
    unsigned long long size = ZSTD_getFrameContentSize(packed, length);
    if (size > most)
        return Error_set(error, ERROR_FAILURE, "a stored body is damaged");
    if (!codec->unpacker)
        codec->unpacker = ZSTD_createDCtx();
    g_string_set_size(body, size);
    size_t written = ZSTD_decompressDCtx(codec->unpacker, body->str, size, packed, length);
    if (ZSTD_isError(written))
        return Error_set(error, ERROR_FAILURE, "a stored body is damaged: %s",
                         ZSTD_getErrorName(written));
    return true;
}
