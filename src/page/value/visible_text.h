// An element's text as a reader sees it. Any thread.
#pragma once

#include <glib.h>
#include <libxml/tree.h>

// Appends the text inside an element or a document: without scripts and styles, with blocks and
// lines apart, and with white space collapsed and trimmed.
void VisibleText_append(const xmlNode *root, GString *out);

// Appends any text with its white space collapsed and trimmed.
void VisibleText_append_collapsed(const char *text, GString *out);
