// Picks the links of a page or sitemap that join the crawl. A picker belongs to one thread.
#pragma once

#include "crawl/rules.h"
#include "crawl/scope.h"
#include "crawl/task.h"

typedef struct {
    Scope *scope;
    GArray *found; // Found, with each `url` an offset into `urls`
    GString *urls;
} LinkPicker;

void LinkPicker_init(LinkPicker *picker, Scope *scope);
void LinkPicker_clear(LinkPicker *picker);

// Both leave the links in the task's harvest.
void LinkPicker_from_page(LinkPicker *picker, const Rules *rules, const PageFindings *findings,
                          Task *task);
bool LinkPicker_from_sitemap(LinkPicker *picker, const Rules *rules, const Page *sitemap,
                             Task *task, GError **error);
