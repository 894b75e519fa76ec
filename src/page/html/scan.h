// Outlines a page from its tags alone.
//
// On nearly every page, a tag's meaning depends only on whether it is in a template, or in
// well-nested SVG or MathML, and the scan follows just that. It stops where the meaning could
// depend on the rest of the tree, so that what it reports is always what the tree builder would.
#pragma once

#include "page/html/outliner.h"

// True if it came to the end. Otherwise `source` is left after the tag that stopped it.
bool Html_scan(Slice *source, Outliner *outliner);
