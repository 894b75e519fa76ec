// Reads a sitemap, a sitemap index, a plain-text sitemap, an RSS or Atom feed, or the Sitemap lines
// of a robots.txt, gzipped or not. It loads no entity and touches no file or network. Any thread.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The protocol's limit, after decompression.
enum { SITEMAP_MOST_BYTES = 50 * 1024 * 1024 };

typedef void (*SitemapVisitor)(const char *clean_url, size_t length, bool is_sitemap,
                               void *context);

// `url` is the clean URL that the body came from. False if it is none of those, or malformed;
// the URLs before the fault have then been visited.
bool Sitemap_read(const char *url, const char *body, size_t length, SitemapVisitor visit,
                  void *context, GError **error);
