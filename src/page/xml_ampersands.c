#include "page/xml_ampersands.h"

#include "page/html/unescape.h"

typedef struct {
    Slice whole;
    GHashTable *declared; // names of the text's own entities, once one has been asked for
    GString *out;
    const char *copied; // up to here
} Mending;

static const char *after(const char *at, const char *end, const char *mark) {
    const char *found = memmem(at, (size_t)(end - at), mark, strlen(mark));
    return found ? found + strlen(mark) : end;
}

static const char *end_of_name(const char *at, const char *end) {
    while (at < end && (g_ascii_isalnum(*at) || (*at & 0x80) || (*at && strchr("#-._:", *at))))
        at++;
    return at;
}

static GHashTable *find_declared(Slice text) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *at = text.start; (at = after(at, text.end, "<!ENTITY")) < text.end;) {
        at = Slice_skip_spaces((Slice){at, text.end}).start;
        g_hash_table_add(names, g_strndup(at, (size_t)(end_of_name(at, text.end) - at)));
    }
    return names;
}

// `name` ends with its semicolon.
static bool is_known_to_xml(Mending *mending, Slice name) {
    static const char *const BUILT_IN[] = {"amp;", "lt;", "gt;", "quot;", "apos;"};
    size_t length = Slice_length(name);
    for (size_t i = 0; i < G_N_ELEMENTS(BUILT_IN); i++)
        if (length == strlen(BUILT_IN[i]) && memcmp(name.start, BUILT_IN[i], length) == 0)
            return true;
    if (*name.start == '#')
        return true;
    if (!mending->declared)
        mending->declared = find_declared(mending->whole);
    g_autofree char *bare = g_strndup(name.start, length - 1);
    return length > 1 && g_hash_table_contains(mending->declared, bare);
}

static void replace(Mending *mending, Slice old, const char *characters) {
    if (!mending->out)
        mending->out = g_string_sized_new(Slice_length(mending->whole));
    g_string_append_len(mending->out, mending->copied, old.start - mending->copied);
    mending->copied = old.end;
    if (!characters)
        g_string_append(mending->out, "&amp;");
    for (const char *at = characters; at && *at; at = g_utf8_next_char(at))
        g_string_append_printf(mending->out, "&#%u;", g_utf8_get_char(at));
}

static void mend(Mending *mending, const char *ampersand) {
    Slice name = {ampersand + 1, end_of_name(ampersand + 1, mending->whole.end)};
    bool is_reference = name.end < mending->whole.end && *name.end++ == ';';
    if (is_reference && is_known_to_xml(mending, name))
        return;
    const char *characters = is_reference ? Html_entity(name) : NULL;
    replace(mending, (Slice){ampersand, characters ? name.end : name.start}, characters);
}

// Past the "<", or past all of a part in which an ampersand stands for itself.
static const char *skip_markup(Slice text) {
    if (Slice_starts_with(text, "<![cdata["))
        return after(text.start, text.end, "]]>");
    if (Slice_starts_with(text, "<!--"))
        return after(text.start, text.end, "-->");
    if (Slice_starts_with(text, "<?"))
        return after(text.start, text.end, "?>");
    return text.start + 1;
}

ALWAYS_INLINE Matches begin_markup(Bytes bytes) {
    return (bytes == '&') | (bytes == '<');
}

GString *Xml_mend_ampersands(const char **text, size_t *length) {
    const char *end = *text + *length;
    Mending mending = {.whole = {*text, end}, .copied = *text};
    for (const char *at = *text; (at = Bytes_find(at, end, begin_markup)) < end;) {
        if (*at == '&')
            mend(&mending, at++);
        else
            at = skip_markup((Slice){at, end});
    }
    g_clear_pointer(&mending.declared, g_hash_table_unref);
    if (mending.out) {
        g_string_append_len(mending.out, mending.copied, end - mending.copied);
        *text = mending.out->str;
        *length = mending.out->len;
    }
    return mending.out;
}
