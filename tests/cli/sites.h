// Sites that several of these tests crawl.
#pragma once

#include "support/process.h"
#include "support/site.h"

#include <signal.h>

#define LIST "<meta charset=utf-8><title>你好</title><ul><li>one</li><li>二</li><li>three</li></ul>"

// Pages /1 to /COUNT, in which /N links to /2N and /2N+1, and back to /1. Each has the title N, and
// a paragraph of `padding` bytes that compress badly.
typedef struct {
    unsigned count;
    size_t padding;
} Tree;

// A route's handler, with a Tree as its context.
void Tree_serve(SiteCall *call);
// That there is one record of each page, as one unbroken crawl from /1 gives it.
void Tree_assert_crawled(const Tree *tree, const cJSON *records);

// A number in what `ctl status` says of c.crawl.
int Crawl_status(const char *key);
// The records that c.crawl holds now.
cJSON *Crawl_export(void);
// That neither what the process said, nor c.crawl, nor the file "log" holds the secret.
void Crawl_assert_keeps_no(const char *secret, const Process *crawl);
