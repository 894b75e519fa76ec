#include "net/response.h"

#include <curl/curl.h>

enum { USUAL_HEADER_BYTES = 500 };
#define LONGEST_RETRY_AFTER_SECONDS (7 * 24 * HOUR / SECOND)

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static const char *after_blanks(const char *text) {
    while (is_blank(*text))
        text++;
    return text;
}

void Response_add_header(Response *response, const char *line, size_t length) {
    if (!response->headers)
        response->headers = g_string_sized_new(USUAL_HEADER_BYTES);
    GString *headers = response->headers;
    length = strnlen(line, length);
    if (headers->len > 0 && length > 0 && is_blank(*line)) { // libcurl does not unfold
        for (; length > 0 && is_blank(*line); length--)
            line++;
        headers->str[headers->len - 1] = ' ';
    }
    g_string_append_len(headers, line, (gssize)length);
    g_string_append_c(headers, '\0');
}

const char *Response_next_header(const Response *response, const char *name, const char *after) {
    if (!response->headers)
        return NULL;
    size_t length = strlen(name);
    const char *end = response->headers->str + response->headers->len;
    const char *line = after ? after + strlen(after) + 1 : response->headers->str;
    for (; line < end; line += strlen(line) + 1) {
        if (line + length >= end || (line[length] != ':' && !is_blank(line[length])) ||
            g_ascii_strncasecmp(line, name, length) != 0)
            continue;
        const char *colon = after_blanks(line + length);
        if (*colon == ':')
            return after_blanks(colon + 1);
    }
    return NULL;
}

const char *Response_header(const Response *response, const char *name) {
    return Response_next_header(response, name, NULL);
}

// Whether `later` only names the same type again, and so leaves the charset as it was.
static bool repeats_type(const char *earlier, const char *later) {
    size_t length = strlen(later);
    return g_ascii_strncasecmp(earlier, later, length) == 0 && strcspn(earlier, "; \t") == length;
}

const char *Response_content_type(const Response *response) {
    const char *type = NULL;
    for (const char *value = NULL;
         (value = Response_next_header(response, "Content-Type", value));) {
        if (!type || (strchr(value, '/') && *value != '*' && !repeats_type(type, value)))
            type = value;
    }
    return type;
}

Micros Response_retry_after(const Response *response, Micros real_now) {
    const char *value = Response_header(response, "Retry-After");
    if (!value)
        return 0;
    int64_t seconds = 0;
    if (value[strspn(value, "0123456789")] == '\0') {
        seconds = g_ascii_strtoll(value, NULL, 10);
    } else if (g_ascii_isalpha(*value)) {
        // A date is measured on the server's clock, which may differ from ours.
        const char *date = Response_header(response, "Date");
        time_t server_now = date ? curl_getdate(date, NULL) : -1;
        seconds = curl_getdate(value, NULL) - (server_now > 0 ? server_now : real_now / SECOND);
    }
    return CLAMP(seconds, 0, LONGEST_RETRY_AFTER_SECONDS) * SECOND;
}

void Response_phase_spans(const Response *response, Micros now, Micros spans[PHASE_COUNT]) {
    Micros end = response->ended ? response->ended : now;
    for (int phase = PHASE_COUNT - 1; phase >= 0; phase--) {
        Micros entered = response->entered[phase];
        spans[phase] = entered ? MAX(end - entered, 0) : -1;
        end = entered ? entered : end;
    }
}

void Response_reserve(Response *response, size_t capacity) {
    if (capacity <= response->capacity)
        return;
    response->budget->used += capacity - response->capacity;
    response->body = g_realloc(response->body, capacity);
    response->capacity = capacity;
}

void Response_drop_body(Response *response) {
    if (!response->body)
        return;
    response->budget->used -= response->capacity;
    g_clear_pointer(&response->body, g_free);
    response->length = response->capacity = 0;
}

void Response_clear(Response *response) {
    Response_drop_body(response);
    if (response->headers)
        g_string_free(response->headers, TRUE);
    g_free(response->fault.message);
}
