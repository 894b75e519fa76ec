#include "page/url.h"

#include "page/url_host.h"

#include <stdint.h>
#include <string.h>

// What a byte means in each part of a URL.
enum {
    ESCAPE_IN_PATH = 1 << 0,
    ESCAPE_IN_QUERY = 1 << 1,
    ENDS_SEGMENT = 1 << 2, // and the authority
    IN_SCHEME = 1 << 3,
    DROPPED = 1 << 4, // tabs and line breaks, wherever they are
    BY_CHARSET = 1 << 5,
};

#define IS_BINARY(c) ((c) < ' ' || (c) > '~')
#define IS_UNSAFE(c)                                                                               \
    (IS_BINARY(c) || (c) == ' ' || (c) == '"' || (c) == '<' || (c) == '>' || (c) == '#')
#define IS_ALNUM(c) ((((c) | 0x20) >= 'a' && ((c) | 0x20) <= 'z') || ((c) >= '0' && (c) <= '9'))
#define CLASS(c)                                                                                   \
    ((IS_UNSAFE(c) || (c) == '^' || (c) == '`' || (c) == '{' || (c) == '}') * ESCAPE_IN_PATH |     \
     (IS_UNSAFE(c) || (c) == '\'') * ESCAPE_IN_QUERY |                                             \
     ((c) == '/' || (c) == '\\' || (c) == '?') * ENDS_SEGMENT |                                    \
     (IS_ALNUM(c) || (c) == '+' || (c) == '-' || (c) == '.') * IN_SCHEME |                         \
     ((c) == '\t' || (c) == '\n' || (c) == '\r') * DROPPED | IS_BINARY(c) * BY_CHARSET)
#define CLASS_4(c) CLASS(c), CLASS((c) + 1), CLASS((c) + 2), CLASS((c) + 3)
#define CLASS_16(c) CLASS_4(c), CLASS_4((c) + 4), CLASS_4((c) + 8), CLASS_4((c) + 12)
#define CLASS_64(c) CLASS_16(c), CLASS_16((c) + 16), CLASS_16((c) + 32), CLASS_16((c) + 48)

// NOLINTNEXTLINE(misc-redundant-expression): each byte is compared with itself once
static const uint8_t classes[256] = {CLASS_64(0), CLASS_64(64), CLASS_64(128), CLASS_64(192)};

// A link that is being read from left to right.
typedef struct {
    const char *at, *end;
    const Charset *charset; // NULL for UTF-8
    char **credentials;     // or NULL
    GString *out;
} Parser;

static inline unsigned class_of(char byte) {
    return classes[(unsigned char)byte];
}

static inline unsigned classes_in(const char *at, const char *end) {
    unsigned found = 0;
    for (; end - at >= 4; at += 4)
        found |= class_of(at[0]) | class_of(at[1]) | class_of(at[2]) | class_of(at[3]);
    for (; at < end; at++)
        found |= class_of(*at);
    return found;
}

static inline bool slash_at(const Parser *parser, ptrdiff_t offset) {
    return parser->end - parser->at > offset &&
           (parser->at[offset] == '/' || parser->at[offset] == '\\');
}

// Makes room for `most` more bytes, to be written at the result and then kept with keep_until().
static inline char *make_room(GString *out, size_t most) {
    size_t length = out->len;
    if (length + most >= out->allocated_len)
        g_string_truncate(g_string_set_size(out, length + most), length);
    return out->str + length;
}

static inline void keep_until(GString *out, char *end) {
    *end = '\0';
    out->len = (size_t)(end - out->str);
}

static inline void append(GString *out, const char *bytes, size_t length) {
    keep_until(out, mempcpy(make_room(out, length), bytes, length));
}

static inline char *write_escaped(char *to, char byte) {
    static const char digits[] = "0123456789ABCDEF";
    to[0] = '%';
    to[1] = digits[(unsigned char)byte >> 4];
    to[2] = digits[byte & 15];
    return to + 3;
}

// 1 for "." and 2 for "..", however they are spelled. 0 for other segments.
static inline int count_dots(const char *at, const char *end) {
    int dots = 0;
    for (; at < end; dots++) {
        if (*at == '.')
            at++;
        else if (*at == '%' && end - at >= 3 && at[1] == '2' && (at[2] | 0x20) == 'e')
            at += 3;
        else
            return 0;
    }
    return dots <= 2 ? dots : 0;
}

// Goes on with the path that starts at `root` in the output, which so far ends in a slash.
static void read_path(Parser *parser, size_t root) {
    const char *at = parser->at, *end = parser->end;
    char *to = make_room(parser->out, 3 * (size_t)(end - at));
    const char *first_segment = parser->out->str + root + 1;
    for (bool more = true; more; at += more) {
        char *segment = to;
        for (; at < end; at++) {
            char byte = *at;
            if (G_LIKELY(!(class_of(byte) & (ESCAPE_IN_PATH | ENDS_SEGMENT))))
                *to++ = byte;
            else if (class_of(byte) & ENDS_SEGMENT)
                break;
            else
                to = write_escaped(to, byte);
        }
        more = at < end && *at != '?';
        int dots = count_dots(segment, to);
        if (dots)
            to = segment;
        else if (more)
            *to++ = '/';
        if (dots == 2 && to > first_segment)
            for (to--; to[-1] != '/';)
                to--;
    }
    keep_until(parser->out, to);
    parser->at = at;
}

static void append_query(const char *at, size_t length, GString *out) {
    char *to = make_room(out, 3 * length);
    for (const char *end = at + length; at < end; at++) {
        if (class_of(*at) & ESCAPE_IN_QUERY)
            to = write_escaped(to, *at);
        else
            *to++ = *at;
    }
    keep_until(out, to);
}

static void append_encoded_query(const Parser *parser) {
    // Where the Encoding standard's encoders differ from ICU's.
    static const struct {
        const char *charsets, *character, *stand_in;
    } exceptions[] = {
        {"Shift_JIS EUC-JP ISO-2022-JP", "\u2212", "\uFF0D"},
        {"GBK gb18030", "\uE5E5", "%26%2358853%3B"},
        {"ISO-2022-JP", "\x0E", "\uFFFD"},
        {"ISO-2022-JP", "\x0F", "\uFFFD"},
        {"ISO-2022-JP", "\x1B", "\uFFFD"},
    };
    g_autoptr(GString) text = g_string_new_len(parser->at, parser->end - parser->at);
    for (size_t i = 0; i < G_N_ELEMENTS(exceptions); i++) {
        if (!strstr(exceptions[i].charsets, Charset_name(parser->charset)) ||
            !strstr(text->str, exceptions[i].character))
            continue;
        g_auto(GStrv) pieces = g_strsplit(text->str, exceptions[i].character, 0);
        g_autofree char *replaced = g_strjoinv(exceptions[i].stand_in, pieces);
        g_string_assign(text, replaced);
    }
    g_autoptr(GString) encoded = g_string_new(NULL);
    Charset_encode_query(parser->charset, text->str, text->len, encoded);
    append_query(encoded->str, encoded->len, parser->out);
}

// Reads all that is left: nothing, or a question mark and what follows it.
static void read_query(const Parser *parser) {
    size_t length = (size_t)(parser->end - parser->at);
    if (!length)
        return;
    if (parser->charset && classes_in(parser->at, parser->end) & BY_CHARSET &&
        !Charset_is_utf8(parser->charset))
        append_encoded_query(parser);
    else
        append_query(parser->at, length, parser->out);
}

// A percent sign that starts no escape stands for itself, as people type passwords.
static char *unescape_credentials(const char *at, const char *end) {
    GString *plain = g_string_new(NULL);
    bool has_password = memchr(at, ':', (size_t)(end - at));
    while (at < end) {
        if (*at == '%' && end - at >= 3 && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2])) {
            int byte = g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]);
            g_string_append_c(plain, (char)byte);
            at += 3;
        } else {
            g_string_append_c(plain, *at++);
        }
    }
    if (!has_password)
        g_string_append_c(plain, ':');
    return g_string_free(plain, plain->len == 1);
}

static bool append_port(const char *at, const char *end, bool https, GString *out) {
    while (end - at > 1 && *at == '0')
        at++;
    int port = 0;
    for (const char *digit = at; digit < end; digit++) {
        port = port * 10 + (*digit - '0');
        if (*digit < '0' || *digit > '9' || port > UINT16_MAX)
            return false;
    }
    if (at < end && port != (https ? 443 : 80)) {
        append(out, ":", 1);
        append(out, at, (size_t)(end - at));
    }
    return true;
}

static bool read_origin(Parser *parser, bool https) {
    while (slash_at(parser, 0))
        parser->at++;
    const char *start = parser->at, *host = start, *colon = NULL, *end = start;
    for (; end < parser->end && !(class_of(*end) & ENDS_SEGMENT); end++) {
        if (*end == '@')
            host = end + 1;
        if (*end == ':' || *end == '@' || *end == ']')
            colon = *end == ':' ? end : NULL;
    }
    parser->at = end;

    append(parser->out, https ? "https://" : "http://", https ? 8 : 7);
    if (!UrlHost_append(host, (size_t)((colon ? colon : end) - host), parser->out) ||
        (colon && !append_port(colon + 1, end, https, parser->out)))
        return false;
    if (host > start && parser->credentials)
        *parser->credentials = unescape_credentials(start, host - 1);
    return true;
}

// With its colon. 0 if there is none.
static inline size_t scheme_length(const char *start, const char *end) {
    const char *at = start;
    while (at < end && class_of(*at) & IN_SCHEME)
        at++;
    return at < end && *at == ':' && g_ascii_isalpha(*start) ? (size_t)(at + 1 - start) : 0;
}

bool Url_has_scheme(const char *text, size_t length) {
    size_t colon = length > 4 && (text[4] | 0x20) == 's' ? 5 : 4;
    return length > colon && text[colon] == ':' && (text[0] | 0x20) == 'h' &&
           (text[1] | 0x20) == 't' && (text[2] | 0x20) == 't' && (text[3] | 0x20) == 'p';
}

// Reads a link with neither a host nor a leading slash.
static void read_relative(Parser *parser, const Url *base) {
    if (parser->at == parser->end || *parser->at == '?') {
        append(parser->out, base->text, parser->at == parser->end ? base->length : base->query);
    } else {
        const char *slash = memrchr(base->text, '/', base->query);
        size_t root = parser->out->len + base->path;
        append(parser->out, base->text, (size_t)(slash + 1 - base->text));
        read_path(parser, root);
    }
}

static bool read_url(Parser *parser, const Url *base) {
    size_t scheme = scheme_length(parser->at, parser->end);
    if (scheme ? !Url_has_scheme(parser->at, scheme) : !base)
        return false;
    bool https = scheme ? scheme == strlen("https:") : base->https;
    parser->at += scheme;

    bool has_host = !base || https != base->https || (slash_at(parser, 0) && slash_at(parser, 1));
    if (has_host || slash_at(parser, 0)) {
        if (!has_host)
            append(parser->out, base->text, base->path);
        else if (!read_origin(parser, https))
            return false;
        parser->at += slash_at(parser, 0);
        append(parser->out, "/", 1);
        read_path(parser, parser->out->len - 1);
    } else {
        read_relative(parser, base);
    }
    read_query(parser);
    return true;
}

static inline void trim(Parser *parser) {
    while (parser->at < parser->end && (unsigned char)*parser->at <= ' ')
        parser->at++;
    while (parser->at < parser->end && (unsigned char)parser->end[-1] <= ' ')
        parser->end--;
}

static bool parse(Parser parser, const Url *base) {
    trim(&parser);
    const char *fragment = memchr(parser.at, '#', (size_t)(parser.end - parser.at));
    if (fragment)
        parser.end = fragment;

    char *joined = NULL;
    if (G_UNLIKELY(classes_in(parser.at, parser.end) & DROPPED)) {
        char *to = joined = g_malloc((size_t)(parser.end - parser.at));
        for (const char *at = parser.at; at < parser.end; at++)
            if (!(class_of(*at) & DROPPED))
                *to++ = *at;
        parser.at = joined;
        parser.end = to;
    }

    size_t length_before = parser.out->len;
    bool valid = read_url(&parser, base);
    if (!valid)
        g_string_truncate(parser.out, length_before);
    if (G_UNLIKELY(joined))
        g_free(joined);
    return valid;
}

Url Url_split(const char *clean, size_t length) {
    Url url = {.text = clean, .length = length, .https = clean[4] == 's'};
    url.host = url.https ? 8 : 7;
    const char *path = memchr(clean + url.host, '/', length - url.host), *port = path;
    while (port[-1] >= '0' && port[-1] <= '9')
        port--;
    url.path = (size_t)(path - clean);
    url.host_end = port[-1] == ':' ? (size_t)(port - 1 - clean) : url.path;
    const char *query = memchr(path, '?', length - url.path);
    url.query = query ? (size_t)(query - clean) : length;
    return url;
}

bool Url_resolve(const Url *base, const char *link, size_t length, const Charset *charset,
                 GString *out) {
    return parse((Parser){.at = link, .end = link + length, .charset = charset, .out = out}, base);
}

bool Url_resolve_location(const Url *base, const char *location, GString *out) {
    return Url_resolve(base, location, strlen(location), NULL, out);
}

// Whether text without an http scheme starts with a host, and not with a path, another scheme or a
// user name.
static bool starts_with_host(const char *text, const char *end) {
    size_t authority = strcspn(text, "/\\?#"), scheme = scheme_length(text, end);
    bool is_port = scheme && g_ascii_isdigit(text[scheme]);
    return authority && *text != '.' && !memchr(text, '@', authority) && (!scheme || is_port);
}

static bool parse_with_scheme(const char *scheme, const char *typed, GString *out) {
    g_autofree char *whole = g_strconcat(scheme, typed, NULL);
    return Url_resolve(NULL, whole, strlen(whole), NULL, out);
}

bool Url_from_user(const char *typed, GString *out, char **credentials) {
    if (credentials)
        *credentials = NULL;
    Parser parser = {typed, typed + strlen(typed), .credentials = credentials, .out = out};
    trim(&parser);
    if (Url_has_scheme(parser.at, (size_t)(parser.end - parser.at)))
        return parse(parser, NULL);

    size_t start = out->len;
    typed = parser.at + (slash_at(&parser, 0) && slash_at(&parser, 1) ? 2 : 0);
    if (!starts_with_host(typed, parser.end) || !parse_with_scheme("https://", typed, out))
        return false;
    Url url = Url_split(out->str + start, out->len - start);
    const char *host = url.text + url.host;
    size_t host_length = url.host_end - url.host;
    // To the standard, 12.5 is the address 12.0.0.5. To a user it is a number.
    if (UrlHost_is_ipv4(host, host_length) && strncmp(typed, host, host_length) != 0) {
        g_string_truncate(out, start);
        return false;
    }
    if (url.host_end == url.path && !UrlHost_is_loopback(host, host_length))
        return true;
    return parse_with_scheme("http://", typed, g_string_truncate(out, start));
}

void Url_add_param(GString *url, const char *key_and_value) {
    const char *query = strchr(url->str, '?');
    if (!query)
        g_string_append_c(url, '?');
    else if (query[1] && url->str[url->len - 1] != '&')
        g_string_append_c(url, '&');
    g_auto(GStrv) parts = g_strsplit(key_and_value, "=", 2);
    for (char **part = parts; *part; part++) {
        if (part > parts)
            g_string_append_c(url, '=');
        g_string_append_uri_escaped(url, *part, NULL, FALSE);
    }
}
