#include "page/charset_convert.h"

#include "page/charset_table.h"

#include <unicode/putil.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

static void replace_bytes(const void *name, UConverterToUnicodeArgs *args, const char *bytes,
                          int32_t length, UConverterCallbackReason reason, UErrorCode *status) {
    if (reason > UCNV_IRREGULAR)
        return;
    // Windows put the euro sign in GBK, where ICU's GB18030 has none.
    bool euro = length == 1 && *bytes == '\x80' && strcmp(name, "gb18030") == 0;
    UChar replacement = euro ? 0x20AC : 0xFFFD;
    *status = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(args, &replacement, 1, 0, status);
}

enum { REFERENCE_SIZE = sizeof "%26%231114111%3B" };

static int write_reference(char reference[REFERENCE_SIZE], gunichar character) {
    return g_snprintf(reference, REFERENCE_SIZE, "%%26%%23%u%%3B", character);
}

static void replace_character(G_GNUC_UNUSED const void *context, UConverterFromUnicodeArgs *args,
                              G_GNUC_UNUSED const UChar *units, G_GNUC_UNUSED int32_t unit_count,
                              UChar32 character, UConverterCallbackReason reason,
                              UErrorCode *status) {
    if (reason > UCNV_IRREGULAR)
        return;
    char reference[REFERENCE_SIZE];
    UChar wide[REFERENCE_SIZE];
    int length = write_reference(reference, (gunichar)character);
    u_charsToUChars(reference, wide, length);
    const UChar *source = wide;
    *status = U_ZERO_ERROR;
    ucnv_cbFromUWriteUChars(args, &source, wide + length, 0, status);
}

static GPrivate open_converters = G_PRIVATE_INIT((GDestroyNotify)g_hash_table_unref);

// `name` is static, and its address is the key.
static UConverter *converter_for(const char *name) {
    GHashTable *converters = g_private_get(&open_converters);
    if (!converters) {
        converters = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)ucnv_close);
        g_private_set(&open_converters, converters);
    }
    UConverter *converter = g_hash_table_lookup(converters, name);
    if (converter)
        return converter;
    UErrorCode status = U_ZERO_ERROR;
    converter = ucnv_open(name, &status);
    ucnv_setToUCallBack(converter, replace_bytes, name, NULL, NULL, &status);
    ucnv_setFromUCallBack(converter, replace_character, NULL, NULL, NULL, &status);
    if (U_FAILURE(status))
        g_error("ICU cannot convert %s: %s", name, u_errorName(status));
    g_hash_table_insert(converters, (char *)name, converter);
    return converter;
}

static void convert(const char *from, const char *to, Slice input, GString *out) {
    UConverter *source = converter_for(from), *target = converter_for(to);
    UChar pivot[2048], *pivot_read = pivot, *pivot_write = pivot;
    UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
    for (bool first = true; status == U_BUFFER_OVERFLOW_ERROR; first = false) {
        size_t used = out->len;
        g_string_set_size(out, used + MIN(Slice_length(input), G_MAXINT32 / 4) * 2 + 64);
        char *written = out->str + used;
        status = U_ZERO_ERROR;
        ucnv_convertEx(target, source, &written, out->str + out->len, &input.start, input.end,
                       pivot, &pivot_read, &pivot_write, pivot + G_N_ELEMENTS(pivot), (UBool)first,
                       true, &status);
        g_string_truncate(out, (size_t)(written - out->str));
    }
}

// An alias, so that mending UTF-8 has a converter for each side.
static const char utf8[] = "utf8";

void Charset_convert(const Charset *charset, Slice bytes, GString *out) {
    if (charset->decoder)
        convert(charset->decoder, utf8, bytes, out);
    else if (charset->kind == CHARSET_REPLACEMENT)
        g_string_append_unichar(out, 0xFFFD);
    else
        for (const char *at = bytes.start; at < bytes.end; at++)
            g_string_append_unichar(out, Charset_character(charset, (unsigned char)*at));
}

static void encode_character(const Charset *charset, gunichar character, GString *out) {
    for (unsigned byte = 0; byte <= UCHAR_MAX; byte++) {
        if (Charset_character(charset, (unsigned char)byte) == character) {
            g_string_append_c(out, (char)byte);
            return;
        }
    }
    char reference[REFERENCE_SIZE];
    g_string_append_len(out, reference, write_reference(reference, character));
}

void Charset_encode_query(const Charset *charset, const char *text, size_t length, GString *out) {
    switch (charset->kind) {
    case CHARSET_UTF8:
    case CHARSET_UTF16:
    case CHARSET_REPLACEMENT:
        g_string_append_len(out, text, (gssize)length);
        break;
    case CHARSET_EXTENDS_ASCII:
    case CHARSET_ESCAPED:
        convert(utf8, charset->encoder ? charset->encoder : charset->decoder,
                (Slice){text, text + length}, out);
        break;
    case CHARSET_ROMANIAN:
    case CHARSET_USER_DEFINED:
        for (const char *at = text; at < text + length; at = g_utf8_next_char(at))
            encode_character(charset, g_utf8_get_char(at), out);
        break;
    }
}
