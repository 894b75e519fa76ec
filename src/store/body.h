// Stored bodies are zstd frames. A codec belongs to one thread.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct BodyCodec BodyCodec;

BodyCodec *BodyCodec_new(void);
void BodyCodec_free(BodyCodec *codec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BodyCodec, BodyCodec_free)

GBytes *BodyCodec_pack(BodyCodec *codec, const char *body, size_t length);
// Replaces the content of `body`.
bool BodyCodec_unpack(BodyCodec *codec, const void *packed, size_t length, GString *body,
                      GError **error);
