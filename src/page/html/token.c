#include "page/html/token.h"

Slice Token_attribute(const Token *token, const char *name, Arena *arena) {
    size_t length = strlen(name);
    Attribute attribute;
    for (Slice rest = Token_attributes(token); Attributes_next(&rest, &attribute);) {
        if (Slice_length(attribute.name) == length && Slice_starts_with(attribute.name, name))
            return arena ? Attribute_value(&attribute, arena) : attribute.value;
    }
    return (Slice){NULL, NULL};
}
