// Real feeds and sitemaps hold bare ampersands and HTML's names for characters. libxml2 refuses
// both, or drops them without a word if the text names a DTD. Any thread.
#pragma once

#include <glib.h>

// Rewrites each ampersand that XML cannot read as one that it can: `&eacute;` as that character,
// and any other as itself. Lines keep their numbers. Points `text` at the result, and returns the
// string that holds it, or NULL if nothing changed.
GString *Xml_mend_ampersands(const char **text, size_t *length);
