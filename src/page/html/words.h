// What a page says, for telling whether that has changed. Any thread.
#pragma once

#include <glib.h>

// Replaces `words` with the page's text as written, without tags, comments, scripts, styles,
// templates or white space. Its hash is stored, so what it gives must not change.
void Html_words(const char *text, size_t length, GString *words);
