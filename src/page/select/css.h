// Translates CSS selectors to XPath, with the extra functions of xpath_functions.h. Any thread.
#pragma once

#include "page/select/cursor.h"

typedef enum {
    CSS_FOR_XML = 1 << 0,  // the case of names and values always counts
    CSS_RELATIVE = 1 << 1, // to an item, which can match too, instead of to the page
} CssFlags;

// Reads to the end of the cursor's text, and returns a new string.
char *Css_to_xpath(Cursor cursor, unsigned flags);
