// XML responses as trees that selectors can read without knowing about namespaces. Any thread.
#pragma once

#include <glib.h>
#include <libxml/tree.h>

// Readies libxml2, and keeps its messages on the calling thread off the terminal. The first call
// belongs on the main thread.
void Xml_silence(void);

// Parses UTF-8, strictly but for ampersands, and loads nothing that the text names. Free the tree
// with xmlFreeDoc.
xmlDoc *Xml_parse(const char *text, size_t length, GError **error);
