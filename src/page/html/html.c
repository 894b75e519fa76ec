#include "page/html/html.h"

#include "base/error.h"
#include "page/html/scan.h"
#include "page/html/tokenizer.h"
#include "page/html/tree/builder.h"

struct HtmlParser {
    Arena arena;
    Names names;
};

HtmlParser *HtmlParser_new(void) {
    return g_new0(HtmlParser, 1);
}

void HtmlParser_free(HtmlParser *parser) {
    if (!parser)
        return;
    Arena_free(&parser->arena);
    Names_free(&parser->names);
    g_free(parser);
}

static Outliner start_page(HtmlParser *parser, bool assets) {
    Arena_reset(&parser->arena);
    Names_trim(&parser->names);
    return (Outliner){.arena = &parser->arena, .assets = assets};
}

void HtmlParser_scan(HtmlParser *parser, const char *text, size_t length, bool assets,
                     HtmlOutline *outline) {
    Outliner outliner = start_page(parser, assets);
    Slice source = Tokenizer_start(text, length);
    if (!Html_scan(&source, &outliner)) {
        outliner = start_page(parser, assets);
        source = Tokenizer_start(text, length);
        Builder_run(&source, &parser->names, &outliner);
        // Whatever lies past the node limit still gives its links.
        while (!Html_scan(&source, &outliner))
            continue;
    }
    *outline = outliner.outline;
}

xmlDoc *HtmlParser_parse(HtmlParser *parser, const char *text, size_t length, bool assets,
                         HtmlOutline *outline, GError **error) {
    Outliner outliner = start_page(parser, assets);
    Slice source = Tokenizer_start(text, length);
    xmlDoc *document = Builder_run(&source, &parser->names, &outliner);
    *outline = outliner.outline;
    if (!document)
        Error_set(error, ERROR_FAILURE, "the page has more than %d nodes", HTML_MAX_NODES);
    return document;
}
