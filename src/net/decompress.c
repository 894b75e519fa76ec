#include "net/decompress.h"

#include <string.h>

#define ZLIB_CONST
#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

enum { MOST_LAYERS = 4 };

typedef enum { CODING_NONE, CODING_GZIP, CODING_DEFLATE, CODING_BROTLI, CODING_ZSTD } Coding;

// One layer of compression that is being undone.
typedef struct {
    const uint8_t *in;
    size_t in_left;
    GString *out;
    size_t most;
} Stream;

// Also true of bytes that end inside the magic number: they are a stream that was cut off.
static bool starts_with(const Stream *stream, const char *magic) {
    return stream->in_left && memcmp(stream->in, magic, MIN(stream->in_left, strlen(magic))) == 0;
}

static bool at_gzip_member(const Stream *stream) {
    return starts_with(stream, "\x1F\x8B");
}

static bool at_zstd_frame(const Stream *stream) {
    bool skippable = stream->in_left >= 4 && stream->in[0] >> 4 == 5 &&
                     memcmp(stream->in + 1, "\x2A\x4D\x18", 3) == 0;
    return skippable || starts_with(stream, "\x28\xB5\x2F\xFD");
}

static bool at_zlib_header(const Stream *stream) {
    const uint8_t *in = stream->in;
    return stream->in_left >= 2 && (in[0] & 0x8F) == Z_DEFLATED && (in[0] << 8 | in[1]) % 31 == 0;
}

// How much may be written at the end of the output: at most one byte more than its limit allows,
// which tells a body that just fits from one that does not.
static size_t make_room(const Stream *stream) {
    GString *out = stream->out;
    size_t length = out->len, allowed = MIN(stream->most - length, (size_t)INT_MAX) + 1;
    size_t wanted = MIN(4 * stream->in_left + 4096, allowed);
    if (length + wanted >= out->allocated_len)
        g_string_truncate(g_string_set_size(out, length + wanted), length);
    return MIN(out->allocated_len - 1 - length, allowed);
}

static uint8_t *output_end(const Stream *stream) {
    return (uint8_t *)stream->out->str + stream->out->len;
}

// False once the output is past its limit.
static bool advance(Stream *stream, size_t read, size_t written) {
    stream->in += read;
    stream->in_left -= read;
    size_t length = stream->out->len + written;
    g_string_set_size(stream->out, MIN(length, stream->most));
    return length <= stream->most;
}

static Reason run_zlib(Stream *stream, z_stream *zlib, bool has_members) {
    for (;;) {
        size_t room = make_room(stream);
        zlib->next_in = stream->in;
        zlib->avail_in = (uInt)MIN(stream->in_left, (size_t)INT_MAX);
        zlib->next_out = output_end(stream);
        zlib->avail_out = (uInt)room;
        int status = inflate(zlib, Z_NO_FLUSH);
        if (!advance(stream, (size_t)(zlib->next_in - stream->in), room - zlib->avail_out))
            return REASON_TOO_LARGE;
        if (status == Z_STREAM_END && !(has_members && at_gzip_member(stream)))
            return REASON_NONE;
        if (status == Z_STREAM_END)
            inflateReset(zlib);
        else if (status != Z_OK)
            return status == Z_BUF_ERROR ? REASON_INCOMPLETE : REASON_DECODE;
    }
}

static Reason undo_deflate(Stream *stream) {
    bool is_gzip = at_gzip_member(stream);
    int framing = is_gzip ? MAX_WBITS + 16 : at_zlib_header(stream) ? MAX_WBITS : -MAX_WBITS;
    z_stream zlib = {0};
    if (inflateInit2(&zlib, framing) != Z_OK)
        return REASON_DECODE;
    Reason reason = run_zlib(stream, &zlib, is_gzip);
    inflateEnd(&zlib);
    return reason;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BrotliDecoderState, BrotliDecoderDestroyInstance)

static Reason undo_brotli(Stream *stream) {
    g_autoptr(BrotliDecoderState) brotli = BrotliDecoderCreateInstance(NULL, NULL, NULL);
    while (brotli) {
        size_t room = make_room(stream), room_left = room, in_left = stream->in_left;
        const uint8_t *in = stream->in;
        uint8_t *to = output_end(stream);
        BrotliDecoderResult result =
            BrotliDecoderDecompressStream(brotli, &in_left, &in, &room_left, &to, NULL);
        if (!advance(stream, stream->in_left - in_left, room - room_left))
            return REASON_TOO_LARGE;
        if (result == BROTLI_DECODER_RESULT_SUCCESS)
            return REASON_NONE;
        if (result == BROTLI_DECODER_RESULT_NEEDS_MORE_INPUT)
            return REASON_INCOMPLETE;
        if (result == BROTLI_DECODER_RESULT_ERROR)
            break;
    }
    return REASON_DECODE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ZSTD_DCtx, ZSTD_freeDCtx)

static Reason undo_zstd(Stream *stream) {
    g_autoptr(ZSTD_DCtx) zstd = ZSTD_createDCtx();
    while (zstd) {
        ZSTD_inBuffer in = {.src = stream->in, .size = stream->in_left};
        ZSTD_outBuffer out = {.size = make_room(stream)};
        out.dst = output_end(stream);
        size_t wanted = ZSTD_decompressStream(zstd, &out, &in);
        if (ZSTD_isError(wanted))
            break;
        if (!advance(stream, in.pos, out.pos))
            return REASON_TOO_LARGE;
        if (!wanted && !at_zstd_frame(stream))
            return REASON_NONE;
        if (wanted && !stream->in_left && out.pos < out.size)
            return REASON_INCOMPLETE;
    }
    return REASON_DECODE;
}

// Compressed bytes do not go on for long without a control character or broken UTF-8.
static bool is_text(const char *bytes, size_t length) {
    for (size_t i = 0; i < MIN(length, (size_t)1024); i++)
        if ((unsigned char)bytes[i] < ' ' && !g_ascii_isspace(bytes[i]) && bytes[i] != '\x1B')
            return false;
    // Long text may be in another charset, but does not start as a stored block's header does.
    const char *valid_end = NULL;
    return g_utf8_validate_len(bytes, MIN(length, (size_t)256), &valid_end) ||
           (length >= 256 && valid_end - bytes >= 4);
}

static Reason restart(Stream *stream, const Stream *start, Reason (*undo)(Stream *)) {
    *stream = *start;
    g_string_truncate(stream->out, 0);
    return undo(stream);
}

// Labels are often untrue, so a magic number counts for more. Text that is no stream is left alone.
static Reason undo_layer(Coding label, size_t most, const char **body, size_t *length,
                         GString *out) {
    const Stream start = {(const uint8_t *)*body, *length, out, most};
    Stream stream = start;
    bool has_magic = at_gzip_member(&start) || at_zstd_frame(&start);
    Reason reason = REASON_DECODE;
    if (label == CODING_BROTLI)
        reason = restart(&stream, &start, undo_brotli);
    if (label != CODING_BROTLI || (has_magic && (reason != REASON_NONE || stream.in_left)))
        reason = restart(&stream, &start, at_zstd_frame(&start) ? undo_zstd : undo_deflate);

    // Deflate and Brotli have no magic number, and their first few bytes can look like text.
    bool may_be_cut_off = *length < 8 && (label == CODING_DEFLATE || label == CODING_BROTLI);
    bool is_whole_stream = reason == REASON_NONE && !stream.in_left;
    if (!is_whole_stream && !has_magic && !may_be_cut_off && is_text(*body, *length))
        return REASON_NONE;
    *body = out->str;
    *length = out->len;
    // Many a first byte is by chance an empty stream, with all the rest as its stray bytes.
    return reason == REASON_NONE && !has_magic && !out->len && stream.in_left ? REASON_DECODE
                                                                              : reason;
}

static Coding coding_named(const char *name, size_t length) {
    static const struct {
        const char *name;
        Coding coding;
    } codings[] = {{"gzip", CODING_GZIP},       {"x-gzip", CODING_GZIP},
                   {"deflate", CODING_DEFLATE}, {"x-deflate", CODING_DEFLATE},
                   {"br", CODING_BROTLI},       {"zstd", CODING_ZSTD}};
    for (size_t i = 0; i < G_N_ELEMENTS(codings); i++)
        if (strlen(codings[i].name) == length &&
            !g_ascii_strncasecmp(name, codings[i].name, length))
            return codings[i].coding;
    return CODING_NONE;
}

Reason Decompress_body(const char *encoding, size_t most, const char **body, size_t *length,
                       GString *scratch) {
    Coding layers[MOST_LAYERS];
    size_t count = 0;
    for (const char *at = encoding; at && *at;) {
        size_t name_length = strcspn(at, ",; \t\"");
        Coding coding = coding_named(at, name_length);
        if (coding != CODING_NONE && count == MOST_LAYERS)
            return REASON_DECODE;
        if (coding != CODING_NONE)
            layers[count++] = coding;
        at += MAX(name_length, (size_t)1);
    }

    Reason reason = REASON_NONE;
    while (count && *length && (reason == REASON_NONE || reason == REASON_TOO_LARGE)) {
        g_autofree char *copy = *body == scratch->str ? g_memdup2(*body, *length) : NULL;
        const char *layer = copy ? copy : *body;
        Reason result = undo_layer(layers[--count], most, &layer, length, scratch);
        if (copy && layer == copy)
            g_string_append_len(g_string_truncate(scratch, 0), copy, (gssize)*length);
        *body = copy ? scratch->str : layer;
        if (reason == REASON_NONE)
            reason = result;
    }
    if (*length > most) {
        *length = most;
        return REASON_TOO_LARGE;
    }
    return reason;
}
