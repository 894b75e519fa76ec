// The playground's view of a page: indented lines around what is marked. It belongs to one thread.
#pragma once

#include "page/preview.h"
#include "page/select/selector.h"

typedef struct Excerpt Excerpt;

Excerpt *Excerpt_new(void);
void Excerpt_free(Excerpt *excerpt);

// Starts on the page that `document` has open, with nothing marked.
void Excerpt_begin(Excerpt *excerpt, Document *document);

// False if the match has no place in the page, such as a count.
bool Excerpt_mark(Excerpt *excerpt, const Match *match);

// Sets the result's lines: in the form that the marks are in, or else that `language` reads.
void Excerpt_finish(Excerpt *excerpt, Language language, PreviewResult *result);
