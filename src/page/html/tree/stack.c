#include "page/html/tree/stack.h"

void Stack_start(Stack *stack, xmlNode *document, Names *names, Arena *arena) {
    *stack = (Stack){.names = names, .arena = arena};
    stack->current = stack->entries = Arena_grow(arena, NULL, &stack->capacity, sizeof(Open));
    *stack->current = (Open){.node = document};
}

void Stack_restore(Stack *stack, uint32_t place) {
    for (const Open *entry = stack->current + 1; entry <= &stack->entries[place]; entry++) {
        if (entry->node) {
            stack->current[1] = *entry;
            Stack_link(stack);
        }
    }
}

void Stack_remove(Stack *stack, const xmlNode *element) {
    uint32_t place = Stack_place_of(element), depth = stack->depth;
    if (!place || depth - place > STACK_REACH)
        return;
    Stack_pop_from(stack, place);
    Open *removed = &stack->entries[place];
    removed->node = NULL;
    if (place < depth) // the element is still an ancestor of those above it
        removed[1].rise = (uint16_t)MIN(removed[1].rise + removed->rise, HTML_MAX_DEPTH);
    Stack_restore(stack, depth);
}

void Stack_pop_implied(Stack *stack, Tag except) {
    while (stack->current->traits & IS_IMPLIED_END && stack->current->tag != except)
        Stack_pop(stack);
}

uint32_t Stack_in_list_item_scope(const Stack *stack, Tag tag) {
    uint32_t place = Stack_in_scope(stack, tag);
    return place > Stack_find(stack, TAG_OL) && place > Stack_find(stack, TAG_UL) ? place : 0;
}

uint32_t Stack_in_table_scope(const Stack *stack, Tag tag) {
    uint32_t place = Stack_find(stack, tag);
    uint32_t boundary = MAX(Stack_find(stack, TAG_TABLE), Stack_find(stack, TAG_TEMPLATE));
    return place >= boundary ? place : 0;
}
