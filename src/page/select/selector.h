// A selector in any of the four languages. It belongs to one thread.
#pragma once

#include "page/document.h"
#include "page/select/match.h"

typedef enum { LANGUAGE_CSS, LANGUAGE_XPATH, LANGUAGE_JSON, LANGUAGE_REGEX } Language;

typedef struct Selector Selector;

// `label` names it in its report and in the errors of its runs, and may be NULL.
Selector *Selector_new(const char *text, unsigned flags, const char *label, GError **error);
void Selector_free(Selector *selector);

Language Selector_language(const Selector *selector);
const char *Selector_xpath(const Selector *selector); // what CSS became for HTML; otherwise NULL
SelectorReport Selector_report(const Selector *selector);

// The matches in `item`, or in the page if that is NULL. They last until the next run.
const MatchList *Selector_run(Selector *selector, Document *document, const Match *item,
                              GError **error);

// Whether there is a match other than XPath's ways of saying no: false, 0, NaN or an empty string.
bool Selector_found(const Selector *selector);
