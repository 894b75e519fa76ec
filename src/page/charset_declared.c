#include "page/charset_declared.h"

#include "page/charset_table.h"

static const Charset *charset_for(Slice label) {
    return Charset_for_label(label.start, Slice_length(label));
}

ALWAYS_INLINE Matches ends_parameter(Bytes bytes) {
    return Bytes_are_spaces(bytes) | (bytes == ';') | (bytes == ',');
}

// The charset after the first `key=`, in quotes or not.
static const Charset *charset_after(Slice text, const char *key) {
    for (; text.start < text.end; text.start++) {
        if ((*text.start | 0x20) != *key || !Slice_starts_with(text, key))
            continue;
        Slice value = {text.start + strlen(key), text.end};
        if (!Slice_take(&value, '='))
            continue;
        if (Slice_take(&value, '"') || Slice_take(&value, '\'')) {
            value.end = Slice_find(value, value.start[-1]);
            return value.end < text.end ? charset_for(value) : NULL;
        }
        value.end = Bytes_find(value.start, value.end, ends_parameter);
        return charset_for(value);
    }
    return NULL;
}

const Charset *Charset_in_content_type(Slice content_type) {
    return charset_after(content_type, "charset");
}

static const Charset *in_xml_declaration(Slice body) {
    body = Slice_skip_spaces(body);
    if (!Slice_starts_with(body, "<?xml"))
        return NULL;
    return charset_after((Slice){body.start, Slice_find(body, '>')}, "encoding");
}

const Charset *Charset_in_markup(Slice body, Markup markup) {
    if (markup == MARKUP_NONE)
        return NULL;
    if (Slice_length(body) >= 6 && memcmp(body.start, "<\0?\0x\0", 6) == 0)
        return Charset_named("utf-16le");
    if (Slice_length(body) >= 6 && memcmp(body.start, "\0<\0?\0x", 6) == 0)
        return Charset_named("utf-16be");
    const Charset *charset = in_xml_declaration(body);
    // A declaration that could be read as ASCII is not in UTF-16.
    return charset && charset->kind == CHARSET_UTF16 ? Charset_named("utf-8") : charset;
}
