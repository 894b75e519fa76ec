// Decodes the input as a page, and reads it with a tree and without. Its last byte may choose a
// charset, as a Content-Type would.
#include "../html/soundness.h"
#include "page/charset.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool is_utf8_but_for_nul(const char *text, size_t length) {
    for (const char *end = text + length; !g_utf8_validate_len(text, (size_t)(end - text), &text);)
        if (*text++)
            return false;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const content_types[] = {
        "charset=utf-8",  "charset=utf-16le",    "charset=utf-16be",       "charset=gbk",
        "charset=big5",   "charset=shift_jis",   "charset=euc-jp",         "charset=iso-2022-jp",
        "charset=euc-kr", "charset=iso-8859-16", "charset=x-user-defined", "charset=windows-874",
    };
    static HtmlParser *builder, *scanner;
    if (!builder) {
        builder = HtmlParser_new();
        scanner = HtmlParser_new();
    }
    const char *content_type = NULL;
    if (size > 0 && data[size - 1] < G_N_ELEMENTS(content_types))
        content_type = content_types[data[--size]];

    g_autoptr(GString) scratch = g_string_new(NULL);
    Decoded decoded = Charset_decode((const char *)data, size, content_type, MARKUP_HTML, scratch);
    if (!is_utf8_but_for_nul(decoded.text, decoded.length))
        g_error("the decoded text is not UTF-8");
    g_autoptr(GString) query = g_string_new(NULL);
    Charset_encode_query(decoded.charset, decoded.text, decoded.length, query);

    // An exact copy lets AddressSanitizer see any read past the end.
    g_autofree char *page = g_memdup2(decoded.text, decoded.length);
    const char *fault = find_fault(builder, scanner, page, decoded.length);
    if (fault)
        g_error("%s", fault);
    return 0;
}
