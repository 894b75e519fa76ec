// Turns one response into its title, links and data. A reader belongs to one thread, and all that
// it returns lasts until its next call. No I/O.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// What to take from pages, as the user wrote it. Lists hold strings; any member may be NULL.
typedef struct {
    const GPtrArray *fields; // NAME[:TYPE][[]]=SELECTOR
    const char *each;
    const GPtrArray *follow;
    const GPtrArray *detail;
    const char *require;
} Recipe;

typedef struct {
    const char *url;          // clean: where the body came from
    const char *content_type; // the whole header, or NULL
    const char *body;         // decompressed
    size_t length;
} Page;

typedef enum {
    READ_LINKS = 1 << 0,   // every link; with `follow` or `detail` selectors, only their matches
    READ_OTHERS = 1 << 1,  // also assets and the links that those selectors leave out
    READ_FIELDS = 1 << 2,  // data
    READ_REQUIRE = 1 << 3, // `lacks_required`
    READ_DIGEST = 1 << 4,  // `digest`
} ReadFlags;

typedef enum { LINK_FOLLOW = 1 << 0, LINK_DETAIL = 1 << 1 } LinkKinds; // neither: READ_OTHERS

typedef struct {
    const char *url; // clean, ending in NUL
    uint32_t length;
    unsigned kinds;
    uint64_t hash; // Hash_bytes of the URL
} PageLink;

typedef struct {
    const char *title;     // or NULL
    const char *data;      // JSON: an object, or with `each` an array of them; NULL without fields
    const PageLink *links; // each URL once, in the page's order
    size_t link_count;
    bool nofollow;       // a robots meta tag says so; the links are listed all the same
    bool lacks_required; // an HTML page without a match for `require`
    uint64_t digest;     // of the visible text, or of the bytes of what is not HTML
} PageFindings;

typedef struct PageReader PageReader;

// Compiles a recipe, which it does not keep. An error names the field or option, and the fault.
PageReader *PageReader_new(const Recipe *recipe, GError **error);
void PageReader_free(PageReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PageReader, PageReader_free)

// False if the page is past a limit, or is malformed XML or JSON that a selector had to read.
bool PageReader_read(PageReader *reader, const Page *page, unsigned flags, PageFindings *findings,
                     GError **error);

// The recipe's selectors are numbered: fields, each, follow, detail.
size_t PageReader_selector_count(const PageReader *reader);
typedef struct {
    const char *label; // "field price", "--follow a.next"
    const char *hint;  // the likely cause of never matching, or NULL
    bool tried;        // on any page that this reader has read
    bool matched;
} SelectorReport;
SelectorReport PageReader_report(const PageReader *reader, size_t selector);

// Whether a Content-Type (NULL if absent) is HTML, XML, JSON or text. Any thread.
bool Page_type_is_text(const char *content_type);

// The NAME of a field's specification, as a new string. Any thread.
char *Field_name(const char *specification);
