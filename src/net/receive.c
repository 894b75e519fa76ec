#include "net/receive.h"

#include "base/format.h"

enum {
    MOST_HEADER_BYTES = 256 * 1024,
    WORTH_DRAINING = 64 * 1024, // an unwanted body that costs less than a new connection
    ALWAYS_AFFORDABLE = 16 * 1024,
};

static bool refuse_size(Response *response, const char *what, size_t most) {
    response->fault = (Fault){
        .reason = REASON_TOO_LARGE,
        .cause = "too large",
        .message = g_strdup_printf("the %s larger than %s", what, Format_bytes(most).text),
    };
    return false;
}

// Past the budget the request is called off, and starts again when `needs` bytes are free.
// Pausing it would use up its time-out, and HTTP/2 would go on buffering inside libcurl.
static bool make_room(Transfer *transfer, size_t capacity, size_t needs) {
    Response *response = transfer->response;
    if (capacity > response->capacity && capacity > ALWAYS_AFFORDABLE && transfer->repeatable &&
        capacity - response->capacity > Budget_room(response->budget)) {
        response->setback = SETBACK_MEMORY;
        response->needs = needs;
        return false;
    }
    Response_reserve(response, capacity);
    return true;
}

static bool wants_body(const Transfer *transfer) {
    const Response *response = transfer->response;
    if (response->status / 100 != 2 || response->status == 204)
        return false;
    if (transfer->wish == KEEP_IF_TEXT)
        return transfer->profile->is_text(Response_content_type(response));
    return transfer->wish == KEEP_ALL || transfer->wish == KEEP_START;
}

// Such an answer to a request for the whole page is as good as one that was cut off.
static bool is_unasked_part(const Transfer *transfer) {
    if (transfer->response->status != 206 || transfer->asked_for_range)
        return false;
    const char *range = Response_header(transfer->response, "Content-Range");
    const char *total = range ? strchr(range, '/') : NULL;
    if (!total)
        return range != NULL;
    g_autofree char *whole =
        g_strdup_printf("bytes 0-%" G_GINT64_FORMAT "/", g_ascii_strtoll(total + 1, NULL, 10) - 1);
    return !g_str_has_prefix(range, whole);
}

static bool end_headers(Transfer *transfer) {
    Response *response = transfer->response;
    transfer->headers_done = true;
    const char *length = Response_header(response, "Content-Length");
    if (length && g_ascii_isdigit(*length) && !Response_header(response, "Transfer-Encoding"))
        response->declared = g_ascii_strtoll(length, NULL, 10);

    response->body_kept = wants_body(transfer);
    transfer->satisfied = !response->body_kept;
    if (!response->body_kept)
        return response->declared <= WORTH_DRAINING;
    if (is_unasked_part(transfer)) {
        response->fault = (Fault){REASON_INCOMPLETE, "only a part",
                                  g_strdup("the server sent only a part of the body (HTTP 206)"),
                                  .transient = true};
        return false;
    }
    if (response->declared < 0)
        return true;
    if ((uint64_t)response->declared > transfer->most && transfer->wish != KEEP_START)
        return refuse_size(response, "body is", transfer->most);
    size_t size = MIN((size_t)response->declared, transfer->most);
    return make_room(transfer, size, size);
}

static void read_status(Response *response, const char *line, size_t length) {
    const char *space = memchr(line, ' ', length);
    int status = 0;
    for (const char *at = space ? space + 1 : line; at < line + length && status < 100; at++)
        status = status * 10 + MAX(g_ascii_digit_value(*at), 0);
    response->status = status >= 200 ? status : 0;
    response->multiplexed = line[5] != '1';
    if (response->headers)
        g_string_truncate(response->headers, 0);
}

bool Receive_header(Transfer *transfer, const char *line, size_t length) {
    Response *response = transfer->response;
    if (transfer->headers_done) // a trailer
        return true;
    while (length > 0 && g_ascii_isspace(line[length - 1]))
        length--;
    if (length == 0)
        return !response->status || end_headers(transfer);
    if (!response->status && length > 8 && g_ascii_strncasecmp(line, "HTTP/", 5) == 0)
        read_status(response, line, length);
    else if (response->headers && response->headers->len + length > MOST_HEADER_BYTES)
        return refuse_size(response, "headers are", MOST_HEADER_BYTES);
    else
        Response_add_header(response, line, length);
    return true;
}

bool Receive_body(Transfer *transfer, const char *bytes, size_t length) {
    Response *response = transfer->response;
    response->received += length;
    if (!response->body_kept)
        return response->received <= WORTH_DRAINING;
    if (response->received > transfer->most) {
        if (transfer->wish != KEEP_START)
            return refuse_size(response, "body is", transfer->most);
        length = transfer->most - response->length;
        transfer->satisfied = true;
    }
    size_t size = response->length + length;
    if (size > response->capacity &&
        !make_room(transfer, MIN(2 * size, transfer->most), MIN(8 * size, transfer->most)))
        return false;
    if (length > 0)
        memcpy(response->body + response->length, bytes, length);
    response->length = size;
    return !transfer->satisfied;
}
