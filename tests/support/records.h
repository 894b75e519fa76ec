// crawltop's output as cJSON, which lasts until the test ends (see lab.h). A fault fails the test.
#pragma once

#include "support/lab.h"

#include <cJSON.h>

// One JSON value.
cJSON *Records_parse(const char *json);
// JSON Lines, as an array.
cJSON *Records_parse_lines(const char *text);
// A file of JSON, or of JSON Lines if it ends in .jsonl.
cJSON *Records_read(const char *path);

// The one record whose `url` has this path and query, or is this URL.
cJSON *Records_find(const cJSON *records, const char *url);
// The paths of the records' URLs, parted by spaces: in their order, or sorted.
const char *Records_paths(const cJSON *records);
const char *Records_sorted_paths(const cJSON *records);
// How many records have this value at `path`: Records_count(records, "outcome", "'ok'").
size_t Records_count(const cJSON *records, const char *path, const char *json);

// What is at a path of names and indexes, such as "0.data.names.1"; "" is the whole. Or NULL.
cJSON *Records_at(const cJSON *json, const char *path);
const char *Records_text(const cJSON *json, const char *path);
double Records_number(const cJSON *json, const char *path);

// `expected` is JSON, with ' for ": assert_json(record, "data", "{'a': [1, null]}").
// Several paths, parted by spaces, make an array: assert_json(record, "status reason", "[200,
// null]").
#define assert_json(json, paths, expected) Records_expect(json, paths, expected, __FILE__, __LINE__)
void Records_expect(const cJSON *json, const char *paths, const char *expected, const char *file,
                    int line);
