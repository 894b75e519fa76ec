// Serialises nodes as a browser's outerHTML does. libxml2's own writer follows HTML 4, and rewrites
// URLs. Any thread.
#pragma once

#include <glib.h>
#include <libxml/tree.h>

// Appends an element or a document with all that is in it, or the bare text of any other node.
void Markup_append(const xmlNode *node, GString *out);

void Markup_append_start_tag(const xmlNode *element, GString *out);
void Markup_append_end_tag(const xmlNode *element, GString *out); // nothing for a void element
