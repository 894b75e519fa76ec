#include "crawl/source/list_text.h"

#include "base/error.h"
#include "base/format.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <unicode/ucnv.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 * 1024, SIGNATURE_BYTES = 8, PIVOT_UNITS = 1024 };

struct ListText {
    int descriptor;
    const char *name;
    const ListVisitor *visitor;
    GError *error;
    bool started, ended;

    UConverter *source, *utf8; // NULL without a BOM
    UChar pivot[PIVOT_UNITS], *pivot_read, *pivot_written;

    GString *buffer;
    size_t start; // of the next line, in the buffer
    uint64_t lines_done;
    bool after_carriage_return;
    char chunk[CHUNK_BYTES];
};

ListText *ListText_new(int descriptor, const char *name, const ListVisitor *visitor) {
    ListText *text = g_new0(ListText, 1);
    text->descriptor = descriptor;
    text->name = name;
    text->visitor = visitor;
    text->pivot_read = text->pivot_written = text->pivot;
    text->buffer = g_string_new(NULL);
    return text;
}

void ListText_free(ListText *text) {
    ucnv_close(text->source);
    ucnv_close(text->utf8);
    g_clear_error(&text->error);
    g_string_free(text->buffer, TRUE);
    g_free(text);
}

// What a file with this start is, if it is plainly no list.
static const char *other_format(const char *bytes, size_t length) {
    static const char *const json = "JSON: pass its URLs one a line, as `jq -r` prints them";
    const struct {
        const char *magic, *advice;
    } formats[] = {
        {"PK\x03\x04", "a workbook (.xlsx, .ods) or another ZIP file: save the sheet as CSV"},
        {"\xD0\xCF\x11\xE0", "an Office file (.xls): save the sheet as CSV"},
        {"\x1F\x8B", "compressed: pass it through `zcat` to `-i -`"},
        {"%PDF-", "a PDF: save its URLs as plain text"},
        {"{\\rtf", "rich text: save it as plain text"},
        {"<?xml", "XML: a sitemap is read from its URL, with --sitemap"},
        {"[\"", json},
        {"[{", json},
        {"{\"", json},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (length >= strlen(formats[i].magic) &&
            memcmp(bytes, formats[i].magic, strlen(formats[i].magic)) == 0)
            return formats[i].advice;
    return memchr(bytes, '\0', MIN(length, (size_t)SIGNATURE_BYTES * 2))
               ? "binary, or UTF-16 without a byte-order mark: save it as UTF-8 text"
               : NULL;
}

static bool read_signature(ListText *text, size_t length) {
    UErrorCode status = U_ZERO_ERROR;
    const char *charset = ucnv_detectUnicodeSignature(text->chunk, (int32_t)length, NULL, &status);
    const char *format = charset ? NULL : other_format(text->chunk, length);
    if (format)
        return Error_set(&text->error, ERROR_USAGE, "%s is no list of URLs. It is %s", text->name,
                         format);
    if (charset) {
        text->source = ucnv_open(charset, &status);
        text->utf8 = ucnv_open("UTF-8", &status);
    }
    return U_SUCCESS(status) || Error_set(&text->error, ERROR_USAGE, "cannot read %s: %s",
                                          text->name, u_errorName(status));
}

static void append_chunk(ListText *text, size_t length) {
    GString *buffer = text->buffer;
    size_t before = buffer->len;
    if (text->source) {
        // No byte, nor a character left over from the last chunk, grows more than fourfold.
        g_string_set_size(buffer, before + 4 * (length + SIGNATURE_BYTES));
        char *to = buffer->str + before;
        const char *from = text->chunk;
        UErrorCode status = U_ZERO_ERROR;
        ucnv_convertEx(text->utf8, text->source, &to, buffer->str + buffer->len, &from,
                       from + length, text->pivot, &text->pivot_read, &text->pivot_written,
                       text->pivot + PIVOT_UNITS, false, (UBool)text->ended, &status);
        g_string_truncate(buffer, (size_t)(to - buffer->str));
    } else {
        g_string_append_len(buffer, text->chunk, (gssize)length);
    }
    // A NUL becomes a bad byte like any other.
    for (char *at = buffer->str + before; (at += strlen(at)) < buffer->str + buffer->len;)
        *at = '\xFF';
}

static bool read_more(ListText *text) {
    size_t length = 0;
    while (!text->ended && length < (text->started ? 1 : SIGNATURE_BYTES)) {
        struct pollfd input = {.fd = text->descriptor, .events = POLLIN};
        if (text->visitor->stalled && poll(&input, 1, 0) == 0)
            text->visitor->stalled(text->visitor->context);
        ssize_t got = read(text->descriptor, text->chunk + length, CHUNK_BYTES - length);
        if (got < 0 && errno != EINTR)
            return Error_set(&text->error, ERROR_USAGE, "cannot read %s: %s", text->name,
                             g_strerror(errno));
        text->ended = got == 0;
        length += (size_t)MAX(got, 0);
    }
    if (!text->started && !read_signature(text, length))
        return false;
    text->started = true;
    g_string_erase(text->buffer, 0, (gssize)text->start);
    text->start = 0;
    append_chunk(text, length);
    return true;
}

static char *line_start(const ListText *text) {
    return text->buffer->str + text->start;
}

// The byte at an offset from the line's start, read if need be. NUL past the end or the limit.
static char peek(ListText *text, size_t offset) {
    if (offset > LIST_MOST_LINE_BYTES)
        return '\0';
    while (text->start + offset >= text->buffer->len)
        if (text->ended || text->error || !read_more(text))
            return '\0';
    return line_start(text)[offset];
}

// The next offset at which peek() gives NUL or one of `bytes`.
static size_t find(ListText *text, size_t offset, const char *bytes) {
    for (size_t skipped = 1; skipped && peek(text, offset); offset += skipped)
        skipped = strcspn(line_start(text) + offset, bytes);
    return offset;
}

static bool opens_cell(const char *line, size_t quote) {
    if (g_str_has_prefix(line, "\xEF\xBB\xBF") && quote == 3)
        return true;
    while (quote && line[quote - 1] == ' ')
        quote--;
    return !quote || (strchr(",;\t", line[quote - 1]) && *line != '#');
}

// The offset after the cell that a quote opens. If nothing closes one, it was just a character.
static size_t skip_quoted(ListText *text, size_t quote) {
    size_t end = find(text, quote + 1, "\"");
    while (peek(text, end) && peek(text, end + 1) == '"')
        end = find(text, end + 2, "\"");
    if (!peek(text, end) || !strchr(",;\t\r\n ", peek(text, end + 1)))
        return quote + 1;
    for (const char *at = line_start(text) + quote; at < line_start(text) + end; at++)
        text->lines_done += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return end + 1;
}

bool ListText_next(ListText *text, ListLine *line, GError **error) {
    if (text->after_carriage_return && peek(text, 0) == '\n')
        text->start++;
    line->number = ++text->lines_done;
    size_t end = find(text, 0, "\r\n\"");
    while (peek(text, end) == '"') {
        end = opens_cell(line_start(text), end) ? skip_quoted(text, end) : end + 1;
        end = find(text, end, "\r\n\"");
    }

    char ending = peek(text, end);
    if (end > LIST_MOST_LINE_BYTES && !text->error)
        Error_set(&text->error, ERROR_USAGE, "%s:%" PRIu64 ": the line is longer than %s",
                  text->name, line->number, Format_bytes(LIST_MOST_LINE_BYTES).text);
    if (text->error) {
        g_propagate_error(error, g_steal_pointer(&text->error));
        return false;
    }
    line->text = line_start(text);
    line->length = end;
    line->text[end] = '\0';
    text->start += end + (ending != '\0');
    text->after_carriage_return = ending == '\r';
    return end || ending;
}
