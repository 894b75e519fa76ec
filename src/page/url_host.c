#include "page/url_host.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <string.h>
#include <unicode/uidna.h>

// Four times what DNS allows. It bounds normalisation and Punycode, which are quadratic.
enum { INTERNATIONAL_MOST_BYTES = 1024 };

static bool append_ipv6(const char *text, size_t length, GString *out) {
    char copy[INET6_ADDRSTRLEN] = "";
    uint16_t pieces[8];
    if (length >= sizeof copy || memchr(text, '\0', length))
        return false;
    memcpy(copy, text, length);
    if (inet_pton(AF_INET6, copy, pieces) != 1)
        return false;

    // Not inet_ntop, which ends some addresses in dotted decimal.
    int gap = -1, gap_length = 1;
    for (int i = 0, run = 0; i < 8; i++) {
        run = pieces[i] ? 0 : run + 1;
        if (run > gap_length) {
            gap = i + 1 - run;
            gap_length = run;
        }
    }
    g_string_append_c(out, '[');
    for (int i = 0; i < 8; i++) {
        if (i == gap) {
            g_string_append(out, i ? ":" : "::");
            i += gap_length - 1;
        } else {
            g_string_append_printf(out, i < 7 ? "%x:" : "%x", ntohs(pieces[i]));
        }
    }
    g_string_append_c(out, ']');
    return true;
}

// Decimal, octal or hexadecimal. Negative if it is none; all above 32 bits come out as 2^32.
static int64_t ipv4_number(const char *at, const char *end) {
    if (at == end)
        return -1;
    int radix = *at == '0' ? 8 : 10;
    if (end - at >= 2 && at[0] == '0' && at[1] == 'x') {
        radix = 16;
        at += 2;
    }
    int64_t number = 0;
    for (; at < end; at++) {
        int digit = g_ascii_xdigit_value(*at);
        if (digit < 0 || digit >= radix)
            return -1;
        number = MIN(number * radix + digit, INT64_C(1) << 32);
    }
    return number;
}

static const char *before_final_dot(const char *host, size_t length) {
    return host + length - (length && host[length - 1] == '.');
}

bool UrlHost_is_ipv4(const char *host, size_t length) {
    const char *end = before_final_dot(host, length), *label = end;
    bool digits_only = true;
    while (label > host && label[-1] != '.') {
        label--;
        digits_only &= *label >= '0' && *label <= '9';
    }
    return label < end && (digits_only || (*label == '0' && ipv4_number(label, end) >= 0));
}

static void append_dotted(uint32_t address, GString *out) {
    for (int shift = 24; shift >= 0; shift -= 8) {
        unsigned byte = address >> shift & 0xFF;
        for (unsigned unit = 100; unit; unit /= 10)
            if (byte >= unit || unit == 1)
                g_string_append_c(out, (char)('0' + byte / unit % 10));
        if (shift)
            g_string_append_c(out, '.');
    }
}

// Rewrites the end of `out`, such as 0x7f.1, as four decimal numbers.
static bool rewrite_ipv4(GString *out, size_t start) {
    const char *at = out->str + start, *end = before_final_dot(at, out->len - start);
    uint32_t address = 0;
    for (int bits_left = 32; bits_left > 0; bits_left -= 8) {
        const char *dot = memchr(at, '.', (size_t)(end - at));
        int64_t number = ipv4_number(at, dot ? dot : end);
        if (number < 0 || number >> (dot ? 8 : bits_left))
            return false;
        if (!dot) {
            append_dotted(address | (uint32_t)number, g_string_truncate(out, start));
            return true;
        }
        address |= (uint32_t)number << (bits_left - 8);
        at = dot + 1;
    }
    return false;
}

static UIDNA *idna; // ICU lets threads share it

static void open_idna(void) {
    UErrorCode status = U_ZERO_ERROR;
    idna = uidna_openUTS46(UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII,
                           &status);
}

// Rewrites the end of `out`, a name with percent escapes or other scripts, in plain ASCII.
static bool rewrite_international(GString *out, size_t start) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static const uint32_t tolerated =
        UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG | UIDNA_ERROR_DOMAIN_NAME_TOO_LONG |
        UIDNA_ERROR_LEADING_HYPHEN | UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
    g_autofree char *name = g_uri_unescape_segment(out->str + start, out->str + out->len, NULL);
    if (!name || strlen(name) > INTERNATIONAL_MOST_BYTES)
        return false;
    g_string_truncate(out, start);
    if (g_str_is_ascii(name)) {
        g_string_append(out, name);
        return true;
    }

    pthread_once(&once, open_idna);
    char ascii[2 * INTERNATIONAL_MOST_BYTES];
    UIDNAInfo info = UIDNA_INFO_INITIALIZER;
    UErrorCode status = U_ZERO_ERROR;
    int32_t length =
        idna ? uidna_nameToASCII_UTF8(idna, name, -1, ascii, sizeof ascii, &info, &status) : 0;
    if (U_FAILURE(status) || info.errors & ~tolerated)
        return false;
    g_string_append_len(out, ascii, length);
    return true;
}

// Lowers the case of the end of `out`. False at a byte that no finished name may hold.
static bool lower_name(GString *out, size_t start) {
    static const bool forbidden[128] = {
        ['#'] = true, ['%'] = true, ['/'] = true,  [':'] = true, ['<'] = true,
        ['>'] = true, ['?'] = true, ['@'] = true,  ['['] = true, [']'] = true,
        ['^'] = true, ['|'] = true, ['\\'] = true,
    };
    for (char *at = out->str + start, *end = out->str + out->len; at < end; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte <= ' ' || byte > '~' || forbidden[byte])
            return false;
        if (byte >= 'A' && byte <= 'Z')
            *at = (char)(byte | 0x20);
    }
    return out->len > start;
}

bool UrlHost_append(const char *host, size_t length, GString *out) {
    if (length && host[0] == '[')
        return host[length - 1] == ']' && append_ipv6(host + 1, length - 2, out);

    size_t start = out->len;
    g_string_append_len(out, host, (gssize)length);
    if (!lower_name(out, start) && (memchr(host, '\0', length) ||
                                    !rewrite_international(out, start) || !lower_name(out, start)))
        return false;
    return !UrlHost_is_ipv4(out->str + start, out->len - start) || rewrite_ipv4(out, start);
}

bool UrlHost_is_loopback(const char *host, size_t length) {
    if (UrlHost_is_ipv4(host, length))
        return strncmp(host, "127.", 4) == 0;
    const char *end = before_final_dot(host, length);
    const char *dot = memrchr(host, '.', (size_t)(end - host)), *label = dot ? dot + 1 : host;
    return (end - label == 9 && memcmp(label, "localhost", 9) == 0) ||
           (length == 5 && memcmp(host, "[::1]", 5) == 0);
}
