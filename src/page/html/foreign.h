// What the standard says of tags in SVG and MathML, for the scan and the tree builder alike.
#pragma once

#include "page/html/html.h"
#include "page/html/token.h"

// The TagTraits of the element that a start tag makes in SVG or MathML.
unsigned Foreign_traits(HtmlNamespace space, const Token *token, Arena *arena);

// Whether a start or end tag closes the SVG or MathML that it is in.
bool Foreign_ends_at(const Token *token);
