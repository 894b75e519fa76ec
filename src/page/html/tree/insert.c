// Creating and inserting nodes.
#include "page/html/tree/builder.h"

#include "page/html/foreign.h"
#include "page/html/tokenizer.h"

ALWAYS_INLINE Place end_of(const Open *entry) {
    xmlNode *node = entry->node;
    return (Place){entry->tag == TAG_TEMPLATE ? Html_template_content(node) : node, NULL};
}

static Place foster_place(Builder *builder) {
    const Stack *stack = &builder->stack;
    uint32_t table = Stack_find(stack, TAG_TABLE), template = Stack_find(stack, TAG_TEMPLATE);
    builder->dom.reordered = true;
    if (template > table)
        return end_of(&stack->entries[template]);
    return (Place){stack->entries[table].node->parent, stack->entries[table].node};
}

Place Builder_place(Builder *builder) {
    const Open *current = builder->stack.current;
    if (G_UNLIKELY(builder->foster_parenting) && current->traits & IS_TABLE_FRAME)
        return foster_place(builder);
    return end_of(current);
}

// Past the greatest depth, an element or comment goes beside its parent instead of in it.
ALWAYS_INLINE Place flattened_place(Builder *builder) {
    Place place = Builder_place(builder);
    if (G_UNLIKELY(builder->stack.current->level > HTML_MAX_DEPTH) && !place.before &&
        place.parent->parent) {
        builder->dom.reordered = true;
        place.parent = place.parent->parent;
    }
    return place;
}

ALWAYS_INLINE const char *attribute_spelling(const Name *name, HtmlNamespace space) {
    const char *spelling = space == NAMESPACE_SVG      ? name->svg_attribute
                           : space == NAMESPACE_MATHML ? name->mathml_attribute
                                                       : NULL;
    return spelling ? spelling : name->text;
}

static void add_attributes(Builder *builder, const Token *token, Owner owner) {
    Attributed *to = &builder->owners[owner];
    Attribute attribute;
    for (Slice rest = Token_attributes(token); Attributes_next(&rest, &attribute);) {
        Name *name = Names_find(builder->names, attribute.name, rest.end);
        if (name->used_by[owner] == to->serial)
            continue;
        name->used_by[owner] = to->serial;
        const char *value =
            Arena_string(builder->arena, Attribute_value(&attribute, builder->arena));
        to->last = Dom_add_attribute(&builder->dom, to->element, to->last,
                                     attribute_spelling(name, Html_namespace(to->element)), value);
        if (builder->dom.nodes > HTML_MAX_NODES)
            return;
    }
}

ALWAYS_INLINE void give_attributes(Builder *builder, const Token *token, xmlNode *element,
                                   Owner owner) {
    builder->owners[owner] = (Attributed){element, NULL, ++builder->names->serial};
    if (*token->text.end != '>')
        add_attributes(builder, token, owner);
}

ALWAYS_INLINE void outline(Builder *builder, const Token *token) {
    if (Tag_is(token->tag, Outliner_wants(builder->outliner)) && !Builder_in_template(builder))
        Outliner_element(builder->outliner, token);
}

void Builder_merge_attributes(Builder *builder, const Token *token, Owner owner) {
    outline(builder, token);
    add_attributes(builder, token, owner);
}

void Builder_open(Builder *builder, xmlNode *element, Tag tag) {
    Dom_insert(flattened_place(builder), element);
    Stack_push(&builder->stack, element, &builder->names->tags[tag], tag, tag_infos[tag].traits);
}

xmlNode *Builder_insert(Builder *builder, const Token *token) {
    Tag tag = token->tag;
    Name *name = Builder_name(builder, token);
    xmlNode *element = Dom_element(&builder->dom, name->text, NAMESPACE_HTML);
    give_attributes(builder, token, element,
                    tag == TAG_HTML   ? OWNER_HTML
                    : tag == TAG_BODY ? OWNER_BODY
                                      : OWNER_ANY);
    outline(builder, token);
    Dom_insert(flattened_place(builder), element);
    Stack_push(&builder->stack, element, name, tag, tag_infos[tag].traits);
    return element;
}

xmlNode *Builder_insert_implied(Builder *builder, Tag tag) {
    static const char rest[] = ">";
    Token token = {.type = TOKEN_START, .tag = tag, .text = {rest, rest}, .source_end = rest + 1};
    return Builder_insert(builder, &token);
}

void Builder_insert_void(Builder *builder, const Token *token) {
    Builder_insert(builder, token);
    Stack_pop(&builder->stack);
}

void Builder_insert_foreign(Builder *builder, const Token *token, HtmlNamespace space) {
    Name *name = Builder_name(builder, token);
    bool svg = space == NAMESPACE_SVG;
    xmlNode *element = Dom_element(
        &builder->dom, svg && name->svg_element ? name->svg_element : name->text, space);
    give_attributes(builder, token, element, OWNER_ANY);
    if (svg && !Builder_in_template(builder))
        Outliner_svg_element(builder->outliner, token);
    Dom_insert(flattened_place(builder), element);
    if (!token->self_closing)
        Stack_push(&builder->stack, element, name, TAG_OTHER,
                   Foreign_traits(space, token, builder->arena));
}

void Builder_insert_raw(Builder *builder, const Token *token) {
    Builder_insert(builder, token);
    Token raw = Tokenizer_raw_text(&builder->source, token->tag);
    if (token->tag == TAG_TITLE && !Builder_in_template(builder))
        Outliner_title(builder->outliner, &raw);
    Slice text = Html_unescape(raw.text, raw.kind, builder->arena);
    if (token->tag == TAG_TEXTAREA && Slice_starts_with(text, "\n"))
        text.start++;
    if (token->tag == TAG_PLAINTEXT && text.start != text.end)
        Formatting_reconstruct(builder);
    Builder_insert_text(builder, text);
    Stack_pop(&builder->stack);
}

void Builder_insert_text(Builder *builder, Slice text) {
    if (text.start != text.end)
        Dom_insert_text(&builder->dom, Builder_place(builder), text);
}

void Builder_insert_comment(Builder *builder, const Token *token, xmlNode *parent) {
    Dom_insert_comment(&builder->dom, parent ? (Place){parent, NULL} : flattened_place(builder),
                       Html_unescape(token->text, token->kind, builder->arena));
}
