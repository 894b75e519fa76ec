// The stack of open elements. The standard asks its questions by walking down the stack; here each
// entry and each name remembers where such a walk would stop, so that none depends on the depth.
// Places count from 1, which is <html>; 0 holds the document and means "none".
#pragma once

#include "page/html/html.h"
#include "page/html/names.h"

// How far below the top an entry may be taken out, which costs a step for each entry above it.
enum { STACK_REACH = 128 };

typedef struct {
    xmlNode *node;
    Name *name;
    uint16_t traits;
    uint8_t tag;           // TAG_OTHER unless HTML
    uint8_t space;         // HtmlNamespace
    uint16_t rise;         // levels of the tree from the entry below: more than 1 after a removal
    uint8_t template_mode; // a template's entry in the stack of template insertion modes
    uint32_t level;        // in the tree, were it not flattened
    uint32_t same_name;    // the next entry below with this name
    // The nearest entry, from this one down, that is:
    uint32_t scope;
    uint32_t special;
    uint32_t list_barrier; // special, but not address, div or p
    uint32_t html;
} Open;

typedef struct {
    Open *entries;
    Open *current;
    uint32_t depth;
    size_t capacity;
    Names *names;
    Arena *arena;
} Stack;

void Stack_start(Stack *stack, xmlNode *document, Names *names, Arena *arena);

// 0 unless the element is open.
ALWAYS_INLINE uint32_t Stack_place_of(const xmlNode *element) {
    return GPOINTER_TO_UINT(element->_private);
}

// The last open HTML element with this tag.
ALWAYS_INLINE uint32_t Stack_find(const Stack *stack, Tag tag) {
    return stack->names->tags[tag].topmost[0];
}

// Opens the entry just above the top, of which all up to `rise` is filled in.
ALWAYS_INLINE void Stack_link(Stack *stack) {
    const Open *below = stack->current;
    Open *entry = ++stack->current;
    uint32_t place = ++stack->depth;
    bool foreign = entry->space != NAMESPACE_HTML, special = entry->traits & IS_SPECIAL;
    bool in_items = entry->tag == TAG_ADDRESS || entry->tag == TAG_DIV || entry->tag == TAG_P;
    entry->level = below->level + entry->rise;
    entry->same_name = entry->name->topmost[foreign];
    entry->name->topmost[foreign] = place;
    entry->scope = entry->traits & IS_SCOPE ? place : below->scope;
    entry->special = special ? place : below->special;
    entry->list_barrier = special && !in_items ? place : below->list_barrier;
    entry->html = foreign ? below->html : place;
    entry->node->_private = GUINT_TO_POINTER(place);
}

ALWAYS_INLINE void Stack_push(Stack *stack, xmlNode *element, Name *name, Tag tag,
                              unsigned traits) {
    if (G_UNLIKELY(stack->depth + 1 == stack->capacity)) {
        stack->entries = Arena_grow(stack->arena, stack->entries, &stack->capacity, sizeof(Open));
        stack->current = &stack->entries[stack->depth];
    }
    Open *entry = stack->current + 1;
    entry->node = element;
    entry->name = name;
    entry->traits = (uint16_t)traits;
    entry->tag = (uint8_t)tag;
    entry->space = (uint8_t)Html_namespace(element);
    entry->rise = 1;
    Stack_link(stack);
}

// The entry stays as it was until the next push.
ALWAYS_INLINE void Stack_pop(Stack *stack) {
    const Open *entry = stack->current--;
    stack->depth--;
    entry->name->topmost[entry->space != NAMESPACE_HTML] = entry->same_name;
    entry->node->_private = NULL;
}

// Pops the entry at `place` and all above it, which does the work of "generate implied end tags"
// too. False, with nothing popped, if the place is 0.
ALWAYS_INLINE bool Stack_pop_from(Stack *stack, uint32_t place) {
    while (place && stack->depth >= place)
        Stack_pop(stack);
    return place;
}

// Opens again the popped entries up to `place`, but for those whose node was set to NULL.
void Stack_restore(Stack *stack, uint32_t place);

// Does nothing if the element is not open, or is out of reach.
void Stack_remove(Stack *stack, const xmlNode *element);

// Pops the elements whose end tags are implied, but stops at `except`.
void Stack_pop_implied(Stack *stack, Tag except);

// The "has an element in ... scope" questions. They give its place, or 0.

ALWAYS_INLINE uint32_t Stack_in_scope(const Stack *stack, Tag tag) {
    uint32_t place = Stack_find(stack, tag);
    return place >= stack->current->scope ? place : 0;
}

ALWAYS_INLINE uint32_t Stack_in_button_scope(const Stack *stack, Tag tag) {
    uint32_t place = Stack_in_scope(stack, tag);
    return place > Stack_find(stack, TAG_BUTTON) ? place : 0;
}

uint32_t Stack_in_list_item_scope(const Stack *stack, Tag tag);
uint32_t Stack_in_table_scope(const Stack *stack, Tag tag);
