#include "net/profile.h"

#include "net/decompress.h"

#define CONNECT_TIMEOUT (10 * SECOND)
enum { RECEIVE_BUFFER_BYTES = 96 * 1024 };

static bool is_set(const char *variable) {
    const char *value = g_getenv(variable);
    return value && *value;
}

static bool sets_header(const GPtrArray *headers, const char *name_and_colon) {
    for (guint i = 0; i < headers->len; i++) {
        if (g_ascii_strncasecmp(headers->pdata[i], name_and_colon, strlen(name_and_colon)) == 0)
            return true;
    }
    return false;
}

Profile *Profile_new(const NetOptions *options) {
    static const char ACCEPT_ENCODING[] = "Accept-Encoding: " DECOMPRESS_ACCEPTED;
    bool proxies_all = options->proxy || is_set("all_proxy") || is_set("ALL_PROXY");
    Profile *profile = g_rc_box_new(Profile);
    *profile = (Profile){
        .agent = g_strdup(options->agent),
        .proxy = g_strdup(options->proxy),
        .cacert = g_strdup(options->cacert),
        .user = g_strdup(options->user),
        .plain_headers = curl_slist_append(NULL, ACCEPT_ENCODING),
        .has_range_header = sets_header(options->headers, "Range:"),
        .insecure = options->insecure,
        .timeout = options->timeout,
        .is_text = options->is_text,
        .proxies_http = proxies_all || is_set("http_proxy"),
        .proxies_https = proxies_all || is_set("https_proxy") || is_set("HTTPS_PROXY"),
        .has_proxy_exceptions = is_set("no_proxy") || is_set("NO_PROXY"),
    };
    if (!sets_header(options->headers, "Accept-Encoding:"))
        profile->secret_headers = curl_slist_append(NULL, ACCEPT_ENCODING);
    for (guint i = 0; i < options->headers->len; i++)
        profile->secret_headers =
            curl_slist_append(profile->secret_headers, options->headers->pdata[i]);
    return profile;
}

Profile *Profile_ref(Profile *profile) {
    return g_rc_box_acquire(profile);
}

static void clear(void *data) {
    Profile *profile = data;
    g_free(profile->agent);
    g_free(profile->proxy);
    g_free(profile->cacert);
    g_free(profile->user);
    curl_slist_free_all(profile->plain_headers);
    curl_slist_free_all(profile->secret_headers);
}

void Profile_unref(Profile *profile) {
    g_rc_box_release_full(profile, clear);
}

static void prepare_trust(const Profile *profile, CURL *easy) {
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYPEER, profile->insecure ? 0L : 1L);
    curl_easy_setopt(easy, CURLOPT_SSL_VERIFYHOST, profile->insecure ? 0L : 2L);
    if (profile->cacert || profile->insecure)
        curl_easy_setopt(easy, CURLOPT_CAINFO, profile->cacert);
    // With a folder as well as a bundle, libcurl parses the bundle anew for each connection.
    if (profile->cacert || curl_version_info(CURLVERSION_NOW)->cainfo)
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
}

void Profile_prepare(const Profile *profile, CURL *easy) {
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
#if CURL_AT_LEAST_VERSION(7, 87, 0)
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    // Without this, giving up on a stalled name lookup waits for it.
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
#else
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
    curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(easy, CURLOPT_HTTP_CONTENT_DECODING, 0L);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)RECEIVE_BUFFER_BYTES);
    curl_easy_setopt(easy, CURLOPT_COOKIEFILE, "");
    curl_easy_setopt(easy, CURLOPT_USERAGENT, profile->agent);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)MAX(profile->timeout / MILLISECOND, 1));
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS,
                     (long)MAX(MIN(profile->timeout, CONNECT_TIMEOUT) / MILLISECOND, 1));
    // An empty proxy spares libcurl reading the environment for each request.
    bool any_proxy = profile->proxies_http || profile->proxies_https;
    curl_easy_setopt(easy, CURLOPT_PROXY, any_proxy ? profile->proxy : "");
    prepare_trust(profile, easy);
}

static void shape_method(const Request *request, CURL *easy) {
    curl_easy_setopt(easy, CURLOPT_HTTPGET, 1L);
    if (request->body) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE, -1L);
        curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, request->body);
    }
    bool head = g_strcmp0(request->method, "HEAD") == 0;
    if (head)
        curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    // If a reused connection dies, libcurl silently sends the request again.
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, request->method && !head ? 1L : 0L);
}

static struct curl_slist *add_header(struct curl_slist *list, const char *name, const char *value) {
    if (!value || strpbrk(value, "\r\n"))
        return list;
    g_autofree char *line = g_strconcat(name, ": ", value, NULL);
    return curl_slist_append(list, line);
}

struct curl_slist *Profile_shape(const Profile *profile, const Request *request, CURL *easy) {
    shape_method(request, easy);
    bool secrets = request->with_secrets;
    const char *user = secrets ? profile->user : NULL;
    curl_easy_setopt(easy, CURLOPT_USERPWD, request->login ? request->login : user);
    curl_easy_setopt(easy, CURLOPT_PIPEWAIT, request->multiplex ? 1L : 0L);
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION,
                     (long)(request->http1_only ? CURL_HTTP_VERSION_1_1 : CURL_HTTP_VERSION_2TLS));

    struct curl_slist *shared = secrets ? profile->secret_headers : profile->plain_headers;
    struct curl_slist *own = add_header(NULL, "If-None-Match", request->etag);
    own = add_header(own, "If-Modified-Since", request->last_modified);
    for (const struct curl_slist *each = shared; own && each; each = each->next)
        own = curl_slist_append(own, each->data);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, own ? own : shared);
    return own;
}

bool Profile_is_proxy(const Profile *profile, bool https, int url_port, int port) {
    bool proxied = https ? profile->proxies_https : profile->proxies_http;
    return proxied && (port != url_port || !profile->has_proxy_exceptions);
}
