// Trees and outlines as text, to compare. Each function returns a new string.
#pragma once

#include "page/html/html.h"

// In the format of html5lib's tree-construction tests.
char *dump_tree(const xmlDoc *document);

// Such as "title=T base=/b lang=en nofollow /link +/asset".
char *dump_outline(const HtmlOutline *outline);

// The expression's value as a string, or the string of each node that it selects, between spaces.
char *dump_xpath(xmlDoc *document, const char *expression);
