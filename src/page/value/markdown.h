// Elements as GitHub Flavored Markdown. One thread, the document's.
#pragma once

#include "page/document.h"

// Appends an element or a document. It stops short once `out` is past MAX_YIELD_BYTES.
void Markdown_append(Document *document, const xmlNode *root, GString *out);
