// Finds the charset that a response says it has. NULL where it names no known one. Any thread.
#pragma once

#include "page/charset.h"
#include "page/html/bytes.h"

// From a Content-Type, whether a header's or a meta tag's.
const Charset *Charset_in_content_type(Slice content_type);

const Charset *Charset_in_markup(Slice body, Markup markup);
