// The tree construction dispatcher when the current node is SVG or MathML, and the rules for
// tokens in foreign content.
#include "page/html/tree/builder.h"

#include "page/html/foreign.h"

static bool is_for_html(const Builder *builder, const Token *token) {
    const Open *current = builder->stack.current;
    if (token->type == TOKEN_TEXT)
        return current->traits & (IS_HTML_POINT | IS_TEXT_POINT);
    if (token->type != TOKEN_START)
        return false;
    if (current->traits & IS_TEXT_POINT)
        return token->tag != TAG_MGLYPH && token->tag != TAG_MALIGNMARK;
    return current->traits & IS_HTML_POINT ||
           (token->tag == TAG_SVG && current->space == NAMESPACE_MATHML &&
            current->name == &builder->names->tags[TAG_ANNOTATION_XML]);
}

bool Builder_foreign_content(Builder *builder, const Token *token) {
    Stack *stack = &builder->stack;
    if (is_for_html(builder, token))
        return false;
    if (Foreign_ends_at(token)) {
        while (stack->current->space != NAMESPACE_HTML &&
               !(stack->current->traits & (IS_HTML_POINT | IS_TEXT_POINT)))
            Stack_pop(stack);
        return false;
    }
    switch (token->type) {
    case TOKEN_TEXT:
        Builder_insert_text(builder, Token_replace_nul(token, "\xEF\xBF\xBD", builder->arena));
        builder->frameset_ok = builder->frameset_ok && Token_is_blank(token);
        return true;
    case TOKEN_COMMENT:
        Builder_insert_comment(builder, token, NULL);
        return true;
    case TOKEN_START:
        Builder_insert_foreign(builder, token, stack->current->space);
        return true;
    case TOKEN_END: {
        uint32_t place = Builder_name(builder, token)->topmost[1];
        return place > stack->current->html && Stack_pop_from(stack, place);
    }
    default:
        return true;
    }
}
