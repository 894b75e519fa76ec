// The simple selectors of CSS, which hold no other selector, as XPath. Any thread.
#pragma once

#include "page/select/cursor.h"

// Reads a name, with an optional `prefix|`, and returns a new node test for an element or, after
// an @, an attribute. The test may end in a predicate.
char *Css_read_node_test(Cursor *cursor, bool xml);

// Each appends one predicate, in its brackets. The cursor is after the opening ".", "#" or "[".
bool Css_read_class(Cursor *cursor, GString *out);
bool Css_read_id(Cursor *cursor, GString *out);
bool Css_read_attribute(Cursor *cursor, bool xml, GString *out);

// The cursor is after the pseudo-class's name, which is in lower case; `colon` is where it began.
bool Css_read_pseudo_class(Cursor *cursor, const char *name, const char *colon, GString *out);
