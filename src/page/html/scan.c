#include "page/html/scan.h"

#include "page/html/foreign.h"
#include "page/html/skim.h"
#include "page/html/tokenizer.h"

#include <pthread.h>

enum { FOREIGN_DEPTH = 64 };

typedef struct {
    Slice source;
    Outliner *outliner;
    size_t templates; // open ones
} Scan;

// The open elements of one <svg> or <math>.
typedef struct {
    HtmlNamespace space;
    size_t depth;
    struct {
        Slice name;
        unsigned traits;
    } open[FOREIGN_DEPTH];
} Island;

// Each of these returns false where only the tree builder can tell what comes next.

static bool open_foreign(Scan *scan, Island *island, const Token *token) {
    if (island->space == NAMESPACE_SVG && !scan->templates)
        Outliner_svg_element(scan->outliner, token);
    if (token->self_closing)
        return true;
    if (island->depth == FOREIGN_DEPTH)
        return false;
    island->open[island->depth].name = token->text;
    island->open[island->depth++].traits =
        Foreign_traits(island->space, token, scan->outliner->arena);
    return true;
}

static bool close_foreign(Island *island, Slice name) {
    while (island->depth > 0) {
        Slice open = island->open[--island->depth].name;
        if (Slice_length(open) != Slice_length(name))
            continue;
        if (memcmp(open.start, name.start, Slice_length(name)) == 0)
            return true;
        if (g_ascii_strncasecmp(open.start, name.start, Slice_length(name)) == 0)
            return false;
    }
    return false;
}

static bool scan_island(Scan *scan, const Token *root) {
    Island island;
    island.space = root->tag == TAG_SVG ? NAMESPACE_SVG : NAMESPACE_MATHML;
    island.depth = 0;
    bool sure = open_foreign(scan, &island, root);
    Token token;
    while (sure && island.depth > 0 && Tokenizer_next_tag(&scan->source, true, &token)) {
        unsigned traits = island.open[island.depth - 1].traits;
        if (token.type == TOKEN_END)
            sure = close_foreign(&island, token.text);
        else if (traits & (IS_HTML_POINT | IS_TEXT_POINT) || (traits && token.tag == TAG_SVG))
            sure = false;
        else
            sure = !Foreign_ends_at(&token) && open_foreign(scan, &island, &token);
    }
    return sure;
}

static bool scan_tag(Scan *scan, const Token *token) {
    if (token->type == TOKEN_END) {
        scan->templates -= token->tag == TAG_TEMPLATE && scan->templates;
        return true;
    }
    switch (token->tag) {
    case TAG_TEMPLATE:
        scan->templates++;
        return true;
    case TAG_SVG:
    case TAG_MATH:
        return scan_island(scan, token);
    case TAG_FRAMESET: // if it is honoured, most tags after it are ignored
        return false;
    case TAG_COL: // and likewise if this is first in a template
        return !scan->templates;
    case TAG_FRAME: // is nothing without a frameset
        return true;
    default:
        break;
    }
    if (!scan->templates && Tag_is(token->tag, Outliner_wants(scan->outliner)))
        Outliner_element(scan->outliner, token);
    if (Tag_is(token->tag, IS_RAW)) {
        Token text = Tokenizer_raw_text(&scan->source, token->tag);
        if (token->tag == TAG_TITLE && !scan->templates)
            Outliner_title(scan->outliner, &text);
    }
    return true;
}

// Without assets, and with them.
static Sought sought[2];

static unsigned start_tags_wanted(const Outliner *outliner) {
    return Outliner_wants(outliner) | IS_RAW | IS_CONTEXT;
}

static void fill_sought(void) {
    for (int assets = 0; assets < 2; assets++)
        Sought_add(&sought[assets], start_tags_wanted(&(Outliner){.assets = assets}), IS_CONTEXT);
}

bool Html_scan(Slice *source, Outliner *outliner) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_sought);
    Scan scan = {.source = *source, .outliner = outliner};
    bool sure = true;
    for (Token token; sure; sure = scan_tag(&scan, &token)) {
        scan.source.start = Html_skim(scan.source, &sought[outliner->assets]);
        if (!Tokenizer_next_tag(&scan.source, false, &token))
            break;
    }
    *source = scan.source;
    return sure;
}
