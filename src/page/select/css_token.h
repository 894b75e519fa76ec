// CSS's names, strings and An+B formulas, and their spelling in XPath. Any thread.
#pragma once

#include "page/select/cursor.h"

bool Css_at_name(const Cursor *cursor);

// Each returns a new string with its escapes decoded, or fails with NULL. A name may start with a
// digit, which CSS forbids and users write all the same.
char *Css_read_name(Cursor *cursor);
char *Css_read_value(Cursor *cursor, char closer); // quoted, or bare up to `closer` or a space

bool Css_read_formula(Cursor *cursor, int *step, int *offset);

// As a new string, in quotes.
char *XPath_literal(const char *text);
