#include "page/html/outliner.h"

static Slice attribute(const Outliner *outliner, const Token *token, const char *name) {
    return Token_attribute(token, name, outliner->arena);
}

static void add_link(Outliner *outliner, Slice url, bool asset) {
    if (!url.start)
        return;
    HtmlOutline *outline = &outliner->outline;
    if (outline->link_count == outliner->link_capacity)
        outline->links = outliner->links = Arena_grow(outliner->arena, outliner->links,
                                                      &outliner->link_capacity, sizeof(HtmlLink));
    outliner->links[outline->link_count++] = (HtmlLink){url.start, Slice_length(url), asset};
}

// A browser loads nothing for an empty source, while an empty href is a link to the page itself.
static void add_source(Outliner *outliner, const Token *token, const char *name) {
    Slice url = attribute(outliner, token, name);
    if (url.start != url.end)
        add_link(outliner, url, Tag_is(token->tag, IS_ASSET));
}

static void keep_first(Outliner *outliner, const char **kept, Slice value) {
    if (!*kept && value.start)
        *kept = Arena_string(outliner->arena, value);
}

static bool parts_words(char byte) {
    return Byte_is_space(byte) || byte == ',';
}

// A word after "name: " is that name's value, as in "max-image-preview: none", and does not count.
static bool has_any_word(Slice list, const char *const *words) {
    for (bool is_value = false; list.start != list.end;) {
        Slice word = {list.start, list.start};
        while (word.end < list.end && !parts_words(*word.end))
            word.end++;
        for (const char *const *wanted = words; *wanted && !is_value; wanted++)
            if (Slice_is(word, *wanted))
                return true;
        if (word.start < word.end)
            is_value = word.end[-1] == ':';
        list.start = word.end + (word.end < list.end);
    }
    return false;
}

// The standard's "parse a srcset attribute", without judging the descriptors.
static void add_source_set(Outliner *outliner, Slice set) {
    while (set.start != set.end) {
        if (parts_words(*set.start)) {
            set.start++;
            continue;
        }
        Slice url = {set.start, Bytes_find(set.start, set.end, Bytes_are_spaces)};
        while (url.end[-1] == ',')
            url.end--;
        add_link(outliner, url, true);
        for (set.start = url.end; set.start < set.end && *set.start != ',';)
            set.start = *set.start == '(' ? Slice_find(set, ')') : set.start + 1;
    }
}

// The standard's "shared declarative refresh steps", as far as the URL.
static void add_refresh(Outliner *outliner, Slice content) {
    Slice url = Slice_skip_spaces(content);
    const char *time = url.start;
    while (url.start < url.end && (g_ascii_isdigit(*url.start) || *url.start == '.'))
        url.start++;
    if (url.start == time || url.start == url.end ||
        !(parts_words(*url.start) || *url.start == ';'))
        return;
    if (!Slice_take(&url, ';'))
        Slice_take(&url, ',');
    url = Slice_skip_spaces(url);
    if (Slice_starts_with(url, "url")) {
        Slice value = {url.start + strlen("url"), url.end};
        if (Slice_take(&value, '='))
            url = value;
    }
    if (Slice_take(&url, '"') || Slice_take(&url, '\''))
        url.end = Slice_find(url, url.start[-1]);
    if (url.start < url.end)
        add_link(outliner, url, false);
}

static void read_meta(Outliner *outliner, const Token *token) {
    static const char *const forbidding[] = {"nofollow", "none", NULL};
    Slice name = Slice_trim(attribute(outliner, token, "name"));
    bool for_robots = Slice_is(name, "robots") || Slice_is(name, "crawltop");
    bool refreshes = Slice_is(attribute(outliner, token, "http-equiv"), "refresh");
    if (!for_robots && !refreshes)
        return;
    Slice content = attribute(outliner, token, "content");
    outliner->outline.nofollow |= for_robots && has_any_word(content, forbidding);
    if (refreshes)
        add_refresh(outliner, content);
}

static void read_asset(Outliner *outliner, const Token *token) {
    static const char *const loaded[] = {"stylesheet",       "icon",
                                         "apple-touch-icon", "apple-touch-icon-precomposed",
                                         "mask-icon",        "modulepreload",
                                         "preload",          "prefetch",
                                         "manifest",         NULL};
    switch (token->tag) {
    case TAG_LINK:
        if (has_any_word(attribute(outliner, token, "rel"), loaded)) {
            add_source(outliner, token, "href");
            add_source_set(outliner, attribute(outliner, token, "imagesrcset"));
        }
        break;
    case TAG_OBJECT:
        add_source(outliner, token, "data");
        break;
    case TAG_VIDEO:
        add_source(outliner, token, "src");
        add_source(outliner, token, "poster");
        break;
    case TAG_IMAGE:
    case TAG_IMG:
    case TAG_SOURCE:
        add_source(outliner, token, "src");
        add_source_set(outliner, attribute(outliner, token, "srcset"));
        break;
    default:
        add_source(outliner, token, "src");
    }
}

void Outliner_element(Outliner *outliner, const Token *token) {
    switch (token->tag) {
    case TAG_A:
    case TAG_AREA:
        add_link(outliner, attribute(outliner, token, "href"), false);
        break;
    case TAG_FRAME:
    case TAG_IFRAME:
        add_source(outliner, token, "src");
        break;
    case TAG_BASE:
        keep_first(outliner, &outliner->outline.base, attribute(outliner, token, "href"));
        break;
    case TAG_HTML:
        keep_first(outliner, &outliner->outline.language, attribute(outliner, token, "lang"));
        break;
    case TAG_META:
        read_meta(outliner, token);
        break;
    default:
        read_asset(outliner, token);
    }
}

void Outliner_svg_element(Outliner *outliner, const Token *token) {
    if (token->tag != TAG_A)
        return;
    Slice url = attribute(outliner, token, "href");
    add_link(outliner, url.start ? url : attribute(outliner, token, "xlink:href"), false);
}

void Outliner_title(Outliner *outliner, const Token *text) {
    if (outliner->outline.title)
        return;
    Slice words = Slice_trim(Html_unescape(text->text, text->kind, outliner->arena));
    char *out = Arena_take(outliner->arena, Slice_length(words) + 1);
    outliner->outline.title = out;
    for (const char *at = words.start; at < words.end; at++) {
        if (!Byte_is_space(*at))
            *out++ = *at;
        else if (out[-1] != ' ')
            *out++ = ' ';
    }
    *out = '\0';
}
