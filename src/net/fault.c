#include "net/fault.h"

#include <errno.h>

static Fault timed_out(Phase phase) {
    static const char *const CAUSES[PHASE_COUNT] = {"name lookup", "connecting", "TLS handshake",
                                                    "no first byte", "slow download"};
    return (Fault){REASON_TIMEOUT, CAUSES[phase], .transient = true,
                   .unreachable = phase < PHASE_WAIT};
}

static Fault not_connected(int os_error, bool proxied) {
    bool refused = os_error == ECONNREFUSED;
    const char *cause = refused ? "refused" : "unreachable";
    return (Fault){REASON_CONNECT, proxied ? "proxy down" : cause, .transient = true,
                   .unreachable = proxied || !refused};
}

static Fault bad_certificate(const char *detail) {
    const char *cause = "cert untrusted";
    if (strstr(detail, "expired"))
        cause = "cert expired";
    else if (strstr(detail, "subject name"))
        cause = "cert wrong name";
    return (Fault){.reason = REASON_TLS, .cause = cause};
}

static Fault broken_off(Phase phase) {
    if (phase == PHASE_DOWNLOAD)
        return (Fault){REASON_INCOMPLETE, "body cut off", .transient = true};
    return (Fault){REASON_CONNECT, "dropped", .transient = true};
}

static Fault classify(CURLcode code, const char *detail, Phase phase, int os_error, bool proxied) {
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
        return (Fault){REASON_DNS, "no such host", .unreachable = true};
    case CURLE_COULDNT_RESOLVE_PROXY:
    case CURLE_PROXY:
        return not_connected(0, true);
    case CURLE_COULDNT_CONNECT:
        return not_connected(os_error, proxied);
    case CURLE_OPERATION_TIMEDOUT:
        return timed_out(phase);
    case CURLE_PEER_FAILED_VERIFICATION:
        return bad_certificate(detail);
    case CURLE_SSL_CACERT_BADFILE:
        return (Fault){.reason = REASON_TLS, .cause = "bad CA file"};
    case CURLE_SSL_CONNECT_ERROR:
        return (Fault){REASON_TLS, "handshake", .transient = true};
    case CURLE_URL_MALFORMAT:
        return (Fault){.reason = REASON_DNS, .cause = "bad host name"};
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
        return (Fault){REASON_CONNECT, "not HTTP", .transient = true};
    case CURLE_BAD_CONTENT_ENCODING:
        return (Fault){.reason = REASON_DECODE, .cause = "bad encoding"};
    default:
        return broken_off(phase);
    }
}

// Before 8.6, libcurl reports this as a lack of memory.
static bool is_header_too_long(CURLcode code, Phase phase) {
#if CURL_AT_LEAST_VERSION(8, 6, 0)
    return code == CURLE_TOO_LARGE && phase >= PHASE_WAIT;
#else
    return code == CURLE_OUT_OF_MEMORY && phase >= PHASE_WAIT;
#endif
}

Fault Fault_from_curl(CURLcode code, const char *detail, Phase phase, int os_error, bool proxied) {
    if (is_header_too_long(code, phase))
        return (Fault){.reason = REASON_TOO_LARGE,
                       .cause = "too large",
                       .message = g_strdup("the headers are larger than libcurl takes")};
    Fault fault = classify(code, detail, phase, os_error, proxied);
    fault.try_http1 = code == CURLE_HTTP2 || code == CURLE_HTTP2_STREAM;
    g_autofree char *text = g_utf8_make_valid(*detail ? detail : curl_easy_strerror(code), -1);
    fault.message = g_strdup_printf("%s (curl error %d)", g_strchomp(text), (int)code);
    return fault;
}
