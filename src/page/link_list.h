// Gathers a page's links, each URL once, in the order they are first added. It belongs to one
// thread, and is reused from page to page.
#pragma once

#include "page/document.h"
#include "page/select/match.h"

typedef struct LinkList LinkList;

LinkList *LinkList_new(void);
void LinkList_free(LinkList *list);

// Empties the list for the page that `document` has open.
void LinkList_begin(LinkList *list, Document *document);

// Adds all that the page's outline lists. Its assets get no kinds.
void LinkList_add_outline(LinkList *list, unsigned kinds);

// Adds the links that the matches of a selector stand for.
void LinkList_add_matches(LinkList *list, const MatchList *matches, unsigned kinds);

// Sets the findings' links, without those that have no kind unless `others`. False if the links
// came to more than MAX_YIELD_BYTES.
bool LinkList_finish(LinkList *list, bool others, PageFindings *findings, GError **error);
