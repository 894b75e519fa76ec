// Reads pages that are written out in a test, as if served at PAGE_URL.
#pragma once

#include "page/reader.h"
#include "support/testing.h"

#define PAGE_URL "http://site.test/dir/page"
#define HTML "text/html"
#define XML "application/xml"
#define JSON "application/json"

// A Recipe whose lists are arrays that end at the first NULL.
typedef struct {
    const char *fields[6];
    const char *each;
    const char *follow[3], *detail[3];
    const char *require;
} Draft;

PageReader *Draft_compile(Draft draft, GError **error);

Page page_of(const char *content_type, const char *body);

// Fails the test unless the page can be read.
PageFindings read_page(PageReader *reader, const char *content_type, const char *body,
                       unsigned flags);

// The page's data, or the message of what went wrong. A new string.
char *data_of(Draft draft, const char *content_type, const char *body);

// The same for the value of one field: `field` is a specification without its name.
char *value_of(const char *field, const char *content_type, const char *body);

// In `wanted`, ' stands for " and ` for ', so that JSON needs no backslashes.
void assert_json(char *actual, const char *wanted, const char *subject); // frees `actual`

typedef struct {
    const char *field, *wanted;
} FieldCase;

void check_fields(const char *content_type, const char *body, const FieldCase *cases, size_t count);

#define CHECK_FIELDS(content_type, body, ...)                                                      \
    check_fields(content_type, body, (FieldCase[]){__VA_ARGS__},                                   \
                 sizeof((FieldCase[]){__VA_ARGS__}) / sizeof(FieldCase))

char *repeated(const char *before, const char *part, size_t count, const char *after);
