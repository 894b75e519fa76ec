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

Fault Fault_from_curl(CURLcode code, const char *detail, Phase phase, int os_error, bool proxied) {
    Fault fault = classify(code, detail, phase, os_error, proxied);
    fault.try_http1 = code == CURLE_HTTP2 || code == CURLE_HTTP2_STREAM;
    g_autofree char *text = g_utf8_make_valid(*detail ? detail : curl_easy_strerror(code), -1);
    fault.message = g_strdup_printf("%s (curl error %d)", g_strchomp(text), (int)code);
    return fault;
}
