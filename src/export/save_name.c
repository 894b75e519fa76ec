#include "export/save_name.h"

#include "base/hash.h"
#include "page/url.h"

#include <inttypes.h>

enum { LONGEST_PART = 80, MOST_FOLDERS = 12, LONGEST_ENDING = 8 };

static void append_part(GString *out, const char *start, const char *end) {
    g_autofree char *unescaped = g_uri_unescape_segment(start, end, NULL);
    g_autofree char *text =
        unescaped ? g_utf8_make_valid(unescaped, -1) : g_utf8_make_valid(start, end - start);
    size_t limit = out->len + LONGEST_PART;
    for (const char *at = text; *at && out->len < limit; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool kept = g_unichar_isalnum(character) || g_unichar_ismark(character) ||
                    (at > text && (*at == '.' || *at == '-'));
        g_string_append_unichar(out, kept ? character : '_');
    }
}

// Where the ending of a name starts, at its dot; or `end`.
static const char *find_ending(const char *name, const char *end) {
    const char *at = end;
    while (at > name && g_ascii_isalnum(at[-1]))
        at--;
    return at > name + 1 && at < end && at[-1] == '.' && end - at <= LONGEST_ENDING ? at - 1 : end;
}

// So that /page.php opens as HTML, and /report as a PDF.
static const char *ending_for(const char *content_type) {
    static const char *const ENDINGS[][2] = {
        {"text/html", ".html"}, {"application/json", ".json"}, {"application/pdf", ".pdf"},
        {"image/jpeg", ".jpg"}, {"image/png", ".png"},         {"image/webp", ".webp"},
    };
    for (size_t i = 0; content_type && i < G_N_ELEMENTS(ENDINGS); i++) {
        if (g_ascii_strncasecmp(content_type, ENDINGS[i][0], strlen(ENDINGS[i][0])) == 0)
            return ENDINGS[i][1];
    }
    return NULL;
}

static void append_name(GString *out, const Record *record) {
    Url url = Url_split(record->url, strlen(record->url));
    const char *name = url.text + url.path + 1, *end = url.text + url.query;
    append_part(out, url.text + url.host, url.text + url.path);
    int folders = 0;
    for (const char *slash; (slash = memchr(name, '/', (size_t)(end - name))); name = slash + 1) {
        if (slash > name && folders++ < MOST_FOLDERS)
            append_part(g_string_append_c(out, '/'), name, slash);
    }

    g_string_append(out, name < end ? "/" : "/index");
    const char *own_ending = find_ending(name, end);
    append_part(out, name, own_ending);
    g_string_append_printf(out, "~%016" PRIx64, Hash_bytes(url.text, url.length));
    const char *ending = ending_for(record->content_type);
    if (ending)
        g_string_append(out, ending);
    else
        g_string_append_len(out, own_ending, end - own_ending);
}

bool SaveName_find(GString *out, const char *folder, const Record *record, bool has_body) {
    if (record->outcome != OUTCOME_OK)
        return false;
    append_name(g_string_truncate(out, 0), record);
    g_autofree char *path = has_body ? NULL : g_build_filename(folder, out->str, NULL);
    return has_body || g_file_test(path, G_FILE_TEST_EXISTS);
}
