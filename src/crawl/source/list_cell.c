#include "crawl/source/list_cell.h"

#include "page/url.h"

#include <libpsl.h>
#include <string.h>

// The length of the blank character that starts `text`, or 0.
static size_t blank_length(const char *text, size_t length) {
    if ((unsigned char)*text < 0x80)
        return *text <= ' ';
    gunichar character = g_utf8_get_char_validated(text, (gssize)length);
    bool is_blank = g_unichar_validate(character) &&
                    (g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT);
    return is_blank ? (size_t)g_unichar_to_utf8(character, NULL) : 0;
}

char *ListCell_trim(char *text, size_t *length) {
    char *end = text + *length;
    for (size_t blank = 1; blank && text < end; text += blank)
        blank = blank_length(text, (size_t)(end - text));
    while (text < end) {
        char *last = (unsigned char)end[-1] < 0x80 ? end - 1 : g_utf8_find_prev_char(text, end);
        if (!last || blank_length(last, (size_t)(end - last)) != (size_t)(end - last))
            break;
        end = last;
    }
    *end = '\0';
    *length = (size_t)(end - text);
    return text;
}

// Moves a quoted cell's content to its start, and returns the end of that. `*at` goes past the
// quote.
static char *unquote(char **at) {
    char *to = *at, *from = to + 1;
    for (; *from && (*from != '"' || from[1] == '"'); from++) {
        from += *from == '"';
        *to++ = *from;
    }
    *at = from + (*from == '"');
    return to;
}

void ListCell_split(const char *line, char separator, GString *storage, GPtrArray *cells) {
    g_ptr_array_set_size(cells, 0);
    char *at = g_string_assign(storage, line)->str;
    for (bool more = true; more; at++) {
        while (*at == ' ')
            at++;
        char *cell = at, *to = *at == '"' ? unquote(&at) : at;
        char *end = strchrnul(at, separator);
        more = *end != '\0';
        memmove(to, at, (size_t)(end - at));
        size_t length = (size_t)(to - cell + end - at);
        g_ptr_array_add(cells, ListCell_trim(cell, &length));
        at = end;
    }
}

static bool is_in(const char *word, const char *const *words) {
    while (*words && g_ascii_strcasecmp(word, *words) != 0)
        words++;
    return *words;
}

// Tells example.com from report.pdf and J.Smith.
static bool has_known_ending(const char *host) {
    static const char *const unregistered[] = {"localhost", "local",   "internal", "lan",
                                               "test",      "example", NULL};
    const char *dot = strrchr(host, '.');
    if (!dot)
        return strcmp(host, "localhost") == 0;
    const char *before = memrchr(host, '.', (size_t)(dot - host));
    int rules = PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE;
    return g_ascii_isdigit(dot[1]) || is_in(dot + 1, unregistered) ||
           psl_is_public_suffix2(psl_builtin(), dot + 1, rules) ||
           psl_is_public_suffix2(psl_builtin(), before ? before + 1 : host, rules);
}

// The URL standard lets nearly anything be a host. A list has prose in it, and asks for more.
static bool is_plausible(GString *clean, bool had_scheme) {
    Url url = Url_split(clean->str, clean->len);
    char *host = clean->str + url.host, *end = clean->str + url.host_end;
    if (*host == '[')
        return true;
    for (const char *at = host; at < end; at++)
        if (!g_ascii_isalnum(*at) && *at != '.' && *at != '-' && *at != '_')
            return false;
    if (had_scheme || url.host_end < url.path)
        return true;
    *end = '\0';
    bool known = has_known_ending(host) || (g_str_has_prefix(host, "www.") && host[4]);
    *end = '/';
    return known;
}

// Without the brackets or quotes of mail, code and word processors, or a comment. NULL if it has
// none.
static char *unwrap(const char *cell) {
    static const char *const pairs[][2] = {{"<", ">"}, {"'", "'"}, {"“", "”"}, {"‘", "’"}};
    for (size_t i = 0; !g_ascii_isalnum(*cell) && i < G_N_ELEMENTS(pairs); i++) {
        if (!g_str_has_prefix(cell, pairs[i][0]))
            continue;
        const char *inside = cell + strlen(pairs[i][0]);
        if (g_str_has_suffix(inside, pairs[i][1]))
            return g_strndup(inside, strlen(inside) - strlen(pairs[i][1]));
    }
    const char *comment = strstr(cell, " #");
    return comment ? g_strchomp(g_strndup(cell, (size_t)(comment - cell))) : NULL;
}

static bool has_second_url(const char *after_space) {
    for (const char *at = after_space; at; at = strchr(at + 1, ' '))
        if (Url_has_scheme(at + 1, strnlen(at + 1, 8)) || g_str_has_prefix(at + 1, "www."))
            return true;
    return false;
}

CellKind ListCell_read(const char *cell, CellUrl *url) {
    g_autofree char *unwrapped = unwrap(cell);
    const char *text = unwrapped ? unwrapped : cell, *space = strchr(text, ' ');
    bool has_scheme = Url_has_scheme(text, strlen(text));
    g_clear_pointer(&url->credentials, g_free);
    url->has_space = space;
    if ((!has_scheme && (space || !strpbrk(text, ".:/"))) || strpbrk(text, "\t\r\n") ||
        has_second_url(space))
        return CELL_TEXT;

    bool is_url = Url_from_user(text, g_string_truncate(url->clean, 0), &url->credentials) &&
                  is_plausible(url->clean, has_scheme);
    if ((is_url || has_scheme) && (!g_utf8_validate(text, -1, NULL) || strstr(text, "\uFFFD")))
        return CELL_BROKEN_URL;
    return !is_url ? CELL_TEXT : has_scheme ? CELL_URL : CELL_BARE_URL;
}

CellKind ListCell_read_line(const char *line, CellUrl *url) {
    const char *gap = line + strcspn(line, " \t\"");
    if (*gap && (*gap != ' ' || gap[strspn(gap, " ")] != '#'))
        return CELL_TEXT;
    // Otherwise "http://example.com,ann@example.org" would be a user at example.org.
    const char *slashes = strstr(line, "//"), *host = slashes ? slashes + 2 : line;
    const char *after_host = host + strcspn(host, "/?#,;");
    return *after_host == ',' || *after_host == ';' ? CELL_TEXT : ListCell_read(line, url);
}

TitleRank ListCell_rank_title(const char *cell) {
    static const char *const urls[] = {"url", "urls", "uri", NULL};
    static const char *const links[] = {"url", "uri", "link", "href", "website", NULL};
    static const char *const synonyms[] = {"links", "address", "loc", "homepage", NULL};
    static const char *const vague[] = {"page", "pages", "site", "domain", "address", NULL};
    const char *word = cell + strlen(cell); // the last, also of productUrl
    while (word > cell && g_ascii_isalpha(word[-1]) &&
           !(g_ascii_isupper(*word) && g_ascii_islower(word[-1])))
        word--;
    if (is_in(cell, urls))
        return TITLE_URL;
    if (is_in(cell, links) || is_in(cell, synonyms))
        return TITLE_SYNONYM;
    return is_in(word, links) ? TITLE_QUALIFIED : is_in(word, vague) ? TITLE_VAGUE : TITLE_OTHER;
}
