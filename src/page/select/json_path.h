// JSON paths, in the common part of RFC 9535: names, indexes, slices, wildcards, descendants and
// filters of one comparison. A path belongs to one thread.
#pragma once

#include "page/select/cursor.h"
#include "page/select/match.h"

typedef struct JsonPath JsonPath;

// Reads from the "$" to the end of the cursor's text.
JsonPath *JsonPath_new(Cursor cursor);
void JsonPath_free(JsonPath *path);

// Adds what the path reaches from each of `roots` (JsonIds) in turn, each value once. If
// `filter_roots`, a filter that opens the path tests the roots, not their members.
void JsonPath_run(JsonPath *path, const Json *json, const GArray *roots, bool filter_roots,
                  MatchList *matches);
