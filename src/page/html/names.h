// One record for each name of an element or attribute, so that names compare by address and can
// carry the tree builder's indexes. A table serves one parser, page after page.
#pragma once

#include "page/html/arena.h"
#include "page/html/tags.h"

// Whose attribute a name is. <html> and <body> gather theirs from any number of tags.
typedef enum { OWNER_ANY, OWNER_HTML, OWNER_BODY, OWNER_COUNT } Owner;

typedef struct {
    const char *text; // in lower case
    // The spellings with capitals in SVG and MathML, or NULL.
    const char *svg_element;
    const char *svg_attribute;
    const char *mathml_attribute;
    uint32_t topmost[2];           // where the last open HTML and foreign elements of this name are
    uint64_t used_by[OWNER_COUNT]; // the serial number of the last element with this attribute
} Name;

enum { NAME_CACHE_BITS = 9 };

typedef struct {
    Name tags[TAG_COUNT];
    struct {
        char key[BYTES];
        size_t length;
        Name *name;
    } cache[1 << NAME_CACHE_BITS];
    GHashTable *table;
    Arena arena;
    size_t weight; // about the bytes in use
    uint64_t serial;
} Names;

// Makes a table usable that is zeros, or was trimmed.
void Names_prepare(Names *names);
// Between pages: forgets the names if they have become many.
void Names_trim(Names *names);
void Names_free(Names *names);

Name *Names_intern(Names *names, Slice written);

// The record for a name as written in a source that ends at `source_end`.
ALWAYS_INLINE Name *Names_find(Names *names, Slice written, const char *source_end) {
    size_t length = Slice_length(written);
    if (length > BYTES)
        return Names_intern(names, written);
    Bytes key = Bytes_key(Bytes_load(written.start, source_end), length);
    size_t slot = Bytes_hash(key, NAME_CACHE_BITS) ^ length;
    if (G_UNLIKELY(!Bytes_equal(key, names->cache[slot].key) ||
                   names->cache[slot].length != length)) {
        memcpy(names->cache[slot].key, &key, BYTES);
        names->cache[slot].length = length;
        names->cache[slot].name = Names_intern(names, written);
    }
    return names->cache[slot].name;
}
