#include "settings/secret.h"

#include "settings/value.h"

#include <string.h>

#define CASELESS (G_REGEX_CASELESS | G_REGEX_RAW)

// Short words count only when they stand alone: `author` and `passenger` are no secrets.
static const char SECRET_KEY[] =
    "pass(w|phrase|code)|pwd|secret|token|credential|signature|(api|access|auth|private).?key|"
    "sess(ion)?.?id|(?<![a-z])(pass|pw|key|auth|authorization|sig|otp|pin|jwt|sid)(?![a-z])";

// A key in a form, JSON or XML, or a multipart field's name.
static const char KEY_IN_BODY[] =
    "(?|name=\"([^\"]{1,99})\"|(?<![][\\w.%-])([][\\w.%-]++)[\\\\\"']*+\\s*+[=:>])";

// Headers that are known to hold no secret. Any other may.
static const char *const PLAIN_HEADERS[] = {
    "accept",
    "accept-*",
    "access-control-*",
    "age",
    "allow",
    "alt-svc",
    "cache-control",
    "connection",
    "content-*",
    "date",
    "dnt",
    "etag",
    "expires",
    "from",
    "host",
    "if-*",
    "keep-alive",
    "last-modified",
    "link",
    "location",
    "origin",
    "pragma",
    "priority",
    "range",
    "ratelimit-*",
    "referer",
    "referrer-policy",
    "retry-after",
    "sec-ch-*",
    "sec-fetch-*",
    "server",
    "strict-transport-security",
    "te",
    "transfer-encoding",
    "upgrade-insecure-requests",
    "user-agent",
    "vary",
    "via",
    "x-cache",
    "x-content-type-options",
    "x-frame-options",
    "x-powered-by",
    "x-ratelimit-*",
    "x-requested-with",
    "x-robots-tag",
};

bool Settings_header_is_plain(const char *name, size_t length) {
    for (size_t i = 0; i < G_N_ELEMENTS(PLAIN_HEADERS); i++) {
        const char *plain = PLAIN_HEADERS[i];
        size_t stem = strcspn(plain, "*");
        bool fits = plain[stem] ? length > stem : length == stem;
        if (fits && g_ascii_strncasecmp(name, plain, stem) == 0)
            return true;
    }
    return false;
}

static bool key_is_secret(const char *key, size_t length) {
    g_autofree char *alone = g_strndup(key, length);
    return g_regex_match_simple(SECRET_KEY, alone, CASELESS, 0);
}

static bool body_has_secret(const char *body) {
    g_autoptr(GRegex) keys = g_regex_new(KEY_IN_BODY, CASELESS, 0, NULL);
    g_autoptr(GString) found = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(keys, body, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *key = g_match_info_fetch(match, 1);
        g_string_append_printf(found, "%s\n", key);
    }
    return key_is_secret(found->str, found->len);
}

// Where `user:password@` is in a URL; `end` is the `@`, or NULL without one.
typedef struct {
    const char *start, *end;
} Login;

static Login find_login(const char *url, bool is_web_page) {
    const char *slash = url + strcspn(url, "/\\@");
    bool has_scheme = slash > url && slash[-1] == ':' && *slash != '@';
    const char *start = has_scheme ? slash + strspn(slash, "/\\") : url;
    const char *end = memrchr(start, '@', strcspn(start, is_web_page ? "/\\?#" : "/"));
    // People paste a proxy's or a database's password without escaping it.
    if (!end && !is_web_page)
        end = memrchr(start, '@', strcspn(start, "?"));
    return (Login){start, end};
}

static char *hide_login(const char *url, bool is_web_page, const char *mask) {
    Login login = find_login(url, is_web_page);
    if (!login.end)
        return g_strdup(url);
    return g_strdup_printf("%.*s%s%s", (int)(login.start - url), url, mask ? mask : "",
                           login.end + !mask);
}

static void append_query(GString *url, const char *query, const char *mask) {
    g_auto(GStrv) pairs = g_strsplit(query, "&", -1);
    char joint = '?';
    for (char **pair = pairs; *pair; pair++) {
        bool is_secret = g_regex_match_simple("^[^=]*password=|token:", *pair, CASELESS, 0);
        if (is_secret && !mask)
            continue;
        int kept = (int)(is_secret ? strcspn(*pair, "=") + 1 : strlen(*pair));
        g_string_append_printf(url, "%c%.*s%s", joint, kept, *pair, is_secret ? mask : "");
        joint = '&';
    }
}

// The user's name stays: libpq looks the password up by it.
static char *hide_database_password(const char *place, const char *mask) {
    if (!strstr(place, "://"))
        return g_strdup(place);
    Login login = find_login(place, false);
    const char *host = login.end ? login.end : login.start;
    const char *colon = memchr(login.start, ':', (size_t)(host - login.start));
    GString *url = g_string_new_len(place, (colon ? colon : host) - place);
    if (colon && mask)
        g_string_append_printf(url, ":%s", mask);
    size_t before_query = strcspn(host, "?");
    g_string_append_len(url, host, (gssize)before_query);
    if (host[before_query])
        append_query(url, host + before_query + 1, mask);
    return g_string_free(url, FALSE);
}

bool Secret_is_in(const Option *option, const char *value) {
    size_t name = Value_name_length(option, value);
    switch (option->type) {
    case OPTION_LOGIN:
        return true;
    case OPTION_COOKIE:
        return !Value_is_path(option, value) || strpbrk(value, "\r\n");
    case OPTION_HEADER:
        if (value[name] != ':')
            return strcmp(value + name, ";") != 0;
        return strpbrk(value, "\r\n") ||
               (!Settings_header_is_plain(value, name) && !Value_is_removal(option, value));
    case OPTION_PARAM:
        return key_is_secret(value, name);
    case OPTION_BODY:
        return body_has_secret(value);
    case OPTION_URL:
    case OPTION_PROXY:
        return find_login(value, option->type == OPTION_URL).end != NULL;
    case OPTION_PLACE: {
        g_autofree char *without = hide_database_password(value, NULL);
        return strcmp(without, value) != 0;
    }
    default:
        return false;
    }
}

char *Secret_mask(const Option *option, const char *value) {
    if (!Secret_is_in(option, value))
        return g_strdup(value);
    int name = (int)Value_name_length(option, value);
    if (option->type == OPTION_HEADER && value[name] == ':')
        return g_strdup_printf("%.*s: " SECRET_MASK, name, value);
    if (option->type == OPTION_PARAM && value[name] == '=')
        return g_strdup_printf("%.*s=" SECRET_MASK, name, value);
    if (option->type == OPTION_URL || option->type == OPTION_PROXY)
        return hide_login(value, option->type == OPTION_URL, SECRET_MASK);
    if (option->type == OPTION_PLACE)
        return hide_database_password(value, SECRET_MASK);
    return g_strdup(SECRET_MASK);
}

bool Secret_is_masked(const Option *option, const char *value) {
    if (!strstr(value, SECRET_MASK) || !Secret_is_in(option, value))
        return Option_is(option, TRAIT_SECRET) && strcmp(value, SECRET_MASK) == 0;
    g_autofree char *masked = Secret_mask(option, value);
    return strcmp(masked, value) == 0;
}

char *Secret_remove(const Option *option, const char *value) {
    if (option->type == OPTION_URL)
        return hide_login(value, true, NULL);
    if (option->type == OPTION_PLACE)
        return hide_database_password(value, NULL);
    return Secret_is_in(option, value) ? NULL : g_strdup(value);
}
