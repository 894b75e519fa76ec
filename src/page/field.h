// One value to take from pages: NAME[:TYPE][[]]=SELECTOR. A field belongs to one thread.
#pragma once

#include "page/select/selector.h"
#include "page/value/value.h"

typedef struct {
    char *name;
    ValueType type;
    bool many;
    Selector *selector;
    GString *key; // "name": in JSON
    GString *scratch;
} Field;

// `flags` are SelectorFlags; SELECT_FIRST_ONLY is dropped for a field that takes every match.
Field *Field_new(const char *specification, unsigned flags, GError **error);
void Field_free(Field *field);

// Appends the JSON value of the selector's `matches`. False once `out` is past MAX_YIELD_BYTES.
bool Field_append_value(Field *field, Document *document, const MatchList *matches, GString *out,
                        GError **error);
