// XML responses as trees that selectors can read without knowing about namespaces. Any thread.
#pragma once

#include <glib.h>
#include <libxml/tree.h>
#include <libxml/xmlerror.h>

// What a parser's `serror` is given.
#if LIBXML_VERSION >= 21200
typedef const xmlError XmlFault;
#else
typedef xmlError XmlFault;
#endif

// Readies libxml2, and keeps its messages on the calling thread off the terminal. The first call
// belongs on the main thread.
void Xml_silence(void);

// Steps past the white space and byte-order marks that real files start with, which XML forbids.
// Returns how many lines that was.
int Xml_skip_blank_start(const char **text, size_t *length);

// Parses UTF-8, strictly but for ampersands, and loads nothing that the text names. Free the tree
// with xmlFreeDoc.
xmlDoc *Xml_parse(const char *text, size_t length, GError **error);
