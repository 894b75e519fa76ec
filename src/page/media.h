// What kind of document a response is. Servers often leave the type out or get it wrong, so the
// start of the body has a say. Any thread.
#pragma once

#include "page/reader.h"

typedef enum {
    MEDIA_HTML,
    MEDIA_HTML_AS_TEXT, // selectors read it, but a browser shows its source: no links, no title
    MEDIA_XML,
    MEDIA_JSON,
    MEDIA_TEXT,
    MEDIA_BINARY,
} Media;

Media Media_of(const Page *page);
