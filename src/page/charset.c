#include "page/charset.h"

#include "page/charset_convert.h"
#include "page/charset_declared.h"
#include "page/charset_table.h"
#include "page/charset_utf8.h"

static const Charset *take_byte_order_mark(Slice *body) {
    static const struct {
        const char *mark;
        const char *label;
    } marks[] = {{"\xEF\xBB\xBF", "utf-8"}, {"\xFE\xFF", "utf-16be"}, {"\xFF\xFE", "utf-16le"}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (Slice_starts_with(*body, marks[i].mark)) {
            body->start += strlen(marks[i].mark);
            return Charset_named(marks[i].label);
        }
    }
    return NULL;
}

static bool needs_no_change(const Charset *charset, Slice bytes) {
    switch (charset->kind) {
    case CHARSET_UTF8:
        return Utf8_is_valid(bytes);
    case CHARSET_ESCAPED:
    case CHARSET_UTF16:
    case CHARSET_REPLACEMENT:
        return bytes.start == bytes.end;
    default:
        return Utf8_is_ascii(bytes);
    }
}

Decoded Charset_decode(const char *body, size_t length, const char *content_type, Markup markup,
                       GString *scratch) {
    Slice bytes = length ? (Slice){body, body + length} : Slice_of("");
    const Charset *charset = take_byte_order_mark(&bytes);
    if (!charset && content_type)
        charset = Charset_in_content_type(Slice_of(content_type));
    if (!charset)
        charset = Charset_in_markup(bytes, markup);

    const Charset *tried = charset ? charset : Charset_named("utf-8");
    if (needs_no_change(tried, bytes))
        return (Decoded){bytes.start, Slice_length(bytes), tried};
    if (!charset)
        charset = Charset_named("windows-1252");
    g_string_truncate(scratch, 0);
    Charset_convert(charset, bytes, scratch);
    return (Decoded){scratch->str, scratch->len, charset};
}
