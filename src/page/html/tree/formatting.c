// The list of active formatting elements.
#include "page/html/tree/builder.h"

#include "base/hash.h"

enum {
    MOST_ALIKE = 3,   // the standard's Noah's Ark clause
    MOST_ACTIVE = 64, // after the last marker; this bounds every search of the list
    NODE_WEIGHT = 16,
};

static Formatting *list_end(const Builder *builder) {
    return builder->formatting + builder->formatting_count;
}

// The entry before `entry`, unless that is a marker or there is none.
static Formatting *previous(const Builder *builder, Formatting *entry) {
    return entry > builder->formatting && entry[-1].node ? entry - 1 : NULL;
}

static Formatting *last(const Builder *builder) {
    return builder->formatting_count ? previous(builder, list_end(builder)) : NULL;
}

static void append(Builder *builder, Formatting entry) {
    if (!builder->formatting || builder->formatting_count == builder->formatting_capacity)
        builder->formatting = Arena_grow(builder->arena, builder->formatting,
                                         &builder->formatting_capacity, sizeof entry);
    builder->formatting[builder->formatting_count++] = entry;
}

// Equal for equal attributes in any order. Names are interned, so their addresses stand for them.
static uint64_t digest_of(Formatting *entry) {
    if (entry->digest)
        return entry->digest;
    entry->digest = 1;
    for (const xmlAttr *each = entry->node->properties; each; each = each->next) {
        const char *value = (const char *)each->children->content;
        uint64_t pair[] = {(uintptr_t)each->name, Hash_bytes(value, strlen(value))};
        entry->digest += Hash_bytes(pair, sizeof pair);
    }
    return entry->digest;
}

void Formatting_push(Builder *builder, const Token *token, xmlNode *element) {
    Formatting added = {element, token->tag, NODE_WEIGHT, 0};
    added.weight += (size_t)(builder->source.start - token->text.start);
    for (const xmlAttr *each = element->properties; each; each = each->next)
        added.weight += (size_t)2 * NODE_WEIGHT;
    size_t active = 0, alike = 0;
    for (Formatting *entry = last(builder); entry; entry = previous(builder, entry)) {
        alike += entry->tag == added.tag && digest_of(entry) == digest_of(&added);
        if (++active == MOST_ACTIVE || alike == MOST_ALIKE) {
            Formatting_remove(builder, entry);
            break;
        }
    }
    append(builder, added);
}

void Formatting_push_marker(Builder *builder) {
    append(builder, (Formatting){0});
}

void Formatting_clear_to_marker(Builder *builder) {
    while (builder->formatting_count > 0 && builder->formatting[--builder->formatting_count].node)
        continue;
}

Formatting *Formatting_find(const Builder *builder, Tag tag) {
    Formatting *entry = last(builder);
    while (entry && entry->tag != tag)
        entry = previous(builder, entry);
    return entry;
}

Formatting *Formatting_find_element(const Builder *builder, const xmlNode *element) {
    Formatting *entry = last(builder);
    while (entry && entry->node != element)
        entry = previous(builder, entry);
    return entry;
}

void Formatting_remove(Builder *builder, Formatting *entry) {
    builder->formatting_count--;
    for (const Formatting *end = list_end(builder); entry < end; entry++)
        entry[0] = entry[1];
}

xmlNode *Formatting_renew(Builder *builder, Formatting *entry) {
    builder->copy_allowance -= MIN(entry->weight, builder->copy_allowance);
    entry->node = Dom_clone(&builder->dom, entry->node);
    return entry->node;
}

void Formatting_reopen(Builder *builder) {
    Formatting *entry = list_end(builder) - 1;
    while (previous(builder, entry) && !Stack_place_of(entry[-1].node))
        entry--;
    for (; entry < list_end(builder) && builder->copy_allowance > 0; entry++)
        Builder_open(builder, Formatting_renew(builder, entry), entry->tag);
    builder->formatting_count = (size_t)(entry - builder->formatting);
}
