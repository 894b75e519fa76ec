// Gathers a page's outline from the start tags that became elements of the document. The scan and
// the tree builder both report to one. All that it keeps is in the source or the arena.
#pragma once

#include "page/html/html.h"
#include "page/html/token.h"

typedef struct {
    Arena *arena;
    bool assets;
    HtmlOutline outline;
    HtmlLink *links;
    size_t link_capacity;
} Outliner;

// The traits of the HTML elements that Outliner_element must be shown.
ALWAYS_INLINE unsigned Outliner_wants(const Outliner *outliner) {
    return IS_OUTLINED | (outliner->assets ? IS_ASSET : 0);
}

void Outliner_element(Outliner *outliner, const Token *token);
void Outliner_svg_element(Outliner *outliner, const Token *token);
void Outliner_title(Outliner *outliner, const Token *text);
