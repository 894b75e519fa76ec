// The adoption agency algorithm, which untangles misnested formatting such as <b><p></b></p>.
#include "page/html/tree/builder.h"

enum { OUTER_LOOPS = 8, MOST_COPIED = 3 };

static void move(Builder *builder, xmlNode *node, Place place) {
    Dom_detach(&builder->dom, node);
    Dom_insert(place, node);
}

// The inner loop: wraps the furthest block in copies of the formatting elements below it, down to
// `outer`, and drops the other entries. Returns the outermost wrapper, and sets the innermost.
static xmlNode *wrap_block(Builder *builder, const Open *outer, Open *block, xmlNode **innermost) {
    xmlNode *wrapped = block->node;
    for (Open *open = block - 1; open > outer; open--) {
        Formatting *entry = Formatting_find_element(builder, open->node);
        if (entry && block - open > MOST_COPIED) {
            Formatting_remove(builder, entry);
            entry = NULL;
        }
        open->node = entry ? Formatting_renew(builder, entry) : NULL;
        if (!entry)
            continue;
        if (!*innermost)
            *innermost = open->node;
        move(builder, wrapped, (Place){open->node, NULL});
        wrapped = open->node;
    }
    return wrapped;
}

static void move_to_bookmark(Formatting *entry, const Formatting *bookmark) {
    Formatting moved = *entry;
    for (; entry < bookmark; entry++)
        entry[0] = entry[1];
    *entry = moved;
}

// Moves the formatting element at `place` to just inside the furthest block.
static void adopt(Builder *builder, uint32_t place) {
    Stack *stack = &builder->stack;
    uint32_t depth = stack->depth;
    Open *outer = &stack->entries[place], *block = outer + 1;
    while (!(block->traits & IS_SPECIAL))
        block++;

    // With these popped, the current node is the common ancestor.
    Stack_pop_from(stack, place);
    xmlNode *bookmark = NULL;
    xmlNode *wrapped = wrap_block(builder, outer, block, &bookmark);
    move(builder, wrapped, Builder_place(builder));

    Formatting *entry = Formatting_find_element(builder, outer->node);
    Open inner = *outer;
    inner.node = Formatting_renew(builder, entry);
    Dom_move_children(&builder->dom, block->node, inner.node);
    Dom_insert((Place){block->node, NULL}, inner.node);
    if (bookmark)
        move_to_bookmark(entry, Formatting_find_element(builder, bookmark));

    memmove(outer, outer + 1, (size_t)(block - outer) * sizeof *outer);
    *block = inner;
    Stack_restore(stack, depth);
}

void Formatting_close(Builder *builder, const Token *token) {
    Stack *stack = &builder->stack;
    if (stack->current->tag == token->tag) {
        Formatting *entry = Formatting_find_element(builder, stack->current->node);
        if (!entry || entry == Formatting_find(builder, token->tag)) {
            if (entry)
                Formatting_remove(builder, entry);
            Stack_pop(stack);
            return;
        }
    }
    for (int loop = 0; loop < OUTER_LOOPS; loop++) {
        Formatting *entry = Formatting_find(builder, token->tag);
        if (!entry) {
            Body_other_end_tag(builder, token);
            return;
        }
        uint32_t place = Stack_place_of(entry->node);
        if (place && place < stack->current->scope)
            return;
        bool tangled = place && place < stack->current->special;
        bool affordable = stack->depth - place <= STACK_REACH &&
                          stack->current->level <= HTML_MAX_DEPTH && builder->copy_allowance > 0;
        if (!tangled || !affordable) {
            if (place && !tangled)
                Stack_pop_from(stack, place);
            Formatting_remove(builder, entry);
            return;
        }
        adopt(builder, place);
    }
}
